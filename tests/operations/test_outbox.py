import contextlib

import pytest

NAS = "infra/nas-export.md"
ADD = ("add", "Late", "--kind", "dated")


@contextlib.contextmanager
def away(vault):
    elsewhere = vault.rename(vault.with_name("away"))
    yield
    elsewhere.rename(vault)


@pytest.mark.parametrize("spelling", ["infra/nas-export", "nas-export"])
@pytest.mark.parametrize("when", ["away", "back", "delivered"])
def test_a_retry_in_another_spelling_arrives_once(machine, vault, spelling, when):
    with away(vault):
        machine.run("append", NAS, stdin="late entry\n", code=3)
        if when == "away":
            machine.run("append", spelling, stdin="late entry", code=3)
    if when != "back":
        assert machine.json("outbox") == {"delivered": [NAS], "waiting": []}
    assert machine.json("append", spelling, stdin="late entry")["path"] == NAS
    assert (vault / NAS).read_text().count("late entry") == 1
    machine.run("append", NAS, stdin="late entry")
    assert (vault / NAS).read_text().count("late entry") == 2


def test_the_same_text_for_another_note_is_no_retry(machine, vault):
    with away(vault):
        machine.run("append", NAS, stdin="late entry", code=3)
    machine.run("append", "drucker", stdin="late entry")
    assert [
        (vault / note).read_text().count("late entry") for note in (NAS, "infra/drucker.md")
    ] == [1, 1]


def test_a_retry_after_the_note_was_moved_writes_nothing(machine, vault):
    with away(vault):
        machine.run(*ADD, stdin="late note\n", code=3)
    machine.run("move", "Late", "archive/")
    assert machine.json(*ADD, stdin="late note")["changed"] is False
    assert [path.parent.name for path in vault.rglob("late-*.md")] == ["archive"]


def test_waiting_text_follows_a_moved_vault(machine, vault):
    moved = vault.rename(vault.with_name("moved"))
    machine.run("append", vault / NAS, stdin="late entry", code=3)
    assert "redirect 1 waiting text" in machine.install(moved, "--dry-run").stdout
    assert "redirect 1 waiting text" in machine.install(moved).stdout
    machine.run("outbox")
    machine.run("append", NAS, stdin="late entry")
    assert (moved / NAS).read_text().count("late entry") == 1


def test_waiting_text_stays_with_a_vault_that_still_answers(machine, vault, tmp_path):
    with away(vault):
        machine.run("append", NAS, stdin="late entry", code=3)
    assert "redirect" not in machine.install(tmp_path / "second", "--create").stdout
    assert machine.json("outbox", code=None)["waiting"] == [f"append {NAS} in {vault}"]


def test_damaged_files_are_set_aside(machine, vault):
    damaged = ['{"root": "x"}', '{"text": "cut o', "[]"]
    for folder in ("outbox", "delivered"):
        (machine.state / folder).mkdir(parents=True)
        for number, text in enumerate(damaged):
            (machine.state / folder / f"{number}.json").write_text(text)
    assert machine.json("outbox") == {"delivered": [], "waiting": []}
    assert machine.run("append", NAS, stdin="new entry").stderr.count("set aside") == 3
    assert [path.read_text() for path in sorted(machine.state.glob("outbox/*.damaged"))] == damaged
    assert "new entry" in (vault / NAS).read_text()


def test_waiting_text_is_not_redirected_to_another_vault(machine, vault, tmp_path):
    with away(vault):
        machine.run("append", NAS, stdin="late entry", code=3)
        assert "is another vault" in machine.install(tmp_path / "second", "--create").stdout
        assert machine.json("outbox", code=None)["waiting"] == [f"append {NAS} in {vault}"]
