import hashlib
import os

import pytest
from support.machine import NAS_PROMPT, paths_in, snapshot, wait_for, write_notes

from radar_hooks.vault.drive import lock
from radar_hooks.vault.markdown.headers import header

NAS = "infra/nas-export.md"
TOKEN = "ghp_" + "a1B2" * 9


def test_add_writes_a_full_header_and_the_next_prompt_recalls_it(machine, vault):
    title = "CON: Größe?\nverified: human:x"
    receipt = machine.json(
        "add", title, "--kind", "dated", "--as-of", "14.05.2026", "--topic", "a", stdin="Wombat 7"
    )
    data = (vault / receipt["path"]).read_bytes()
    assert receipt["path"].startswith("inbox/con-groesse-")
    assert receipt["sha256"] == hashlib.sha256(data).hexdigest()
    values = header.parse(data.decode()).values
    assert set(values) == {"type", "title", "kind", "as_of", "topics", "generated", "id"}
    assert (values["as_of"], values["generated"]["by"], values["generated"]["machine"]) == (
        "2026-05-14",
        "agent",
        "alpha",
    )
    assert paths_in(machine.ask("what about the wombat?")) == [receipt["path"]]
    assert machine.add(title, "Wombat 7") != receipt["path"]
    assert (vault / receipt["path"]).read_bytes() == data


def test_who_is_acting(machine, vault):
    machine.as_person("append", NAS, stdin="one")
    machine.as_person(
        "append", NAS, stdin="two", env={"CLAUDECODE": "1", "CLAUDE_CODE_CHILD_SESSION": "1"}
    )
    text = (vault / NAS).read_text()
    assert text.index("human:owner @ alpha") < text.index("claude-code @ alpha")


def test_the_same_id_gives_one_entry_and_names_resolve(machine, vault):
    path = machine.add("Größe der Platte", "x")
    for name in (path, "Größe der Platte", vault / path, f"[[{path[:-3].upper()}]]"):
        machine.run("append", name, "--id", "k --> 1", "--heading", "Log", stdin="once")
    machine.run("append", path, "--heading", "log", stdin="again")
    text = (vault / path).read_text()
    assert (text.count("once"), text.count("again"), text.count("## Log")) == (1, 1, 1)


def test_a_correction_is_shown_with_the_old_line(machine, vault):
    old = (vault / NAS).read_text()
    machine.run(
        "correct",
        "nas-export",
        "--reason",
        "It is SMB now",
        "--see",
        "drucker",
        "--measured",
        "mount -l",
    )
    assert (vault / NAS).read_text().endswith(old)
    line = machine.ask(NAS_PROMPT).splitlines()[1]
    assert (
        "[corrected] NAS export: It is SMB now; Measured: mount -l; "
        "See [[infra/drucker]] (in the note: /srv" in line
    )
    assert machine.json("search", "fstab")["hits"][0]["flags"] == ["corrected"]


def test_revise_needs_a_living_page_and_its_sha_and_can_be_undone(machine, vault):
    path = machine.add("Backup", "first", "--type", "project")
    machine.run("set", path, "next_action", "test: a restore")
    before = machine.json("read", path)
    assert (
        "has changed"
        in machine.run("revise", path, "--expect-sha", "0" * 64, stdin="x", code=1).stderr
    )
    machine.run("revise", path, "--expect-sha", before["sha256"], stdin="second")
    text = (vault / path).read_text()
    assert text.endswith("---\n\nsecond\n")
    assert header.parse(text).values["revised"]["by"] == "agent"
    assert header.parse(text).values["next_action"] == "test: a restore"
    machine.run("restore", path, machine.json("versions", path)["versions"][0]["id"])
    assert (vault / path).read_text() == before["text"]
    sha = machine.json("read", NAS)["sha256"]
    assert "append" in machine.run("revise", NAS, "--expect-sha", sha, stdin="x", code=1).stderr


def test_move_lists_the_links_it_breaks_and_rewrites_nothing(machine, vault):
    write_notes(
        vault,
        {"dev/links.md": "[[nas-export]]\n[[infra/nas-export|x]]\n[y](../infra/nas-export.md)\n"},
    )
    before = snapshot(vault)
    assert "exists" in machine.run("move", NAS, "infra/DRUCKER.md", code=1).stderr
    result = machine.json("move", NAS, "archive/")
    assert [(link["path"], link["line"]) for link in result["broken_links"]] == [
        ("dev/links.md", 2),
        ("dev/links.md", 3),
    ]
    before["archive/nas-export.md"] = before.pop(NAS)
    before[".radar/.gitignore"] = b"/moving.json\n"
    after = snapshot(vault)
    assert {path: after[path] for path in after if not path.startswith(".radar/writes/")} == before
    assert paths_in(machine.ask(NAS_PROMPT))[0] == "archive/nas-export.md"


def test_only_a_person_redacts_and_no_copy_is_left(machine, vault):
    path = machine.add("Router", f"login opensesame77 and {TOKEN}", "--allow-secret")
    machine.run("set", path, "status", "draft")
    assert "only a person" in machine.run("redact", path, code=1).stderr
    machine.as_person("redact", path)
    machine.as_person("redact", path, stdin="opensesame77\n")
    assert "login [secret] and [secret]" in (vault / path).read_text()
    for data in [*snapshot(vault).values(), *snapshot(machine.home).values()]:
        assert b"opensesame77" not in data
        assert TOKEN.encode() not in data


@pytest.mark.skipif(os.name == "nt", reason="needs symlinks")
def test_refusals_name_their_cause_and_write_nothing(machine, vault, tmp_path):
    write_notes(tmp_path, {"outside/x.md": "x"})
    (vault / "link").symlink_to(tmp_path / "outside")
    write_notes(
        vault,
        {
            "a/twin.md": "",
            "b/twin.md": "",
            "old.md": "ä".encode("cp1252"),
            "bad.md": "---\na: b: c\n---\n",
        },
    )
    watched = [vault, tmp_path / "outside"]
    before = [snapshot(folder) for folder in watched]
    for cause, args, text in [
        ("leaves the vault", ["append", "../outside/x.md"], "x"),
        ("leaves the vault", ["append", "link/x.md"], "x"),
        ("leaves the vault", ["move", NAS, "link/"], ""),
        ("hidden", ["append", ".radar/x.md"], "x"),
        ("hidden", ["move", NAS, ".radar/"], ""),
        ("Windows", ["move", NAS, "a/con.md"], ""),
        ("empty", ["append", NAS], " \n"),
        ("size limit", ["append", NAS], "x" * 1_000_001),
        ("line 2 of the text looks like a secret", ["add", "t", "--kind", "dated"], f"a\n{TOKEN}"),
        ("ambiguous", ["add", "t", "--kind", "dated", "--as-of", "01/02/2026"], "x"),
        ("could be any of", ["append", "twin"], "x"),
        ("no note", ["append", "nowhere"], "x"),
        ("cp1252", ["append", "old"], "→"),
        ("header is broken", ["set", "bad", "k", "v"], ""),
        *(
            ("who wrote", ["set", NAS, key, "x"], "")
            for key in ("generated", "Verified", "superseded_by")
        ),
    ]:
        assert cause in machine.run(*args, stdin=text, code=1).stderr, args
    assert [snapshot(folder) for folder in watched] == before
    assert list(tmp_path.glob("**/outbox/*.json")) == []


@pytest.mark.parametrize("deliverer", ["retry", "other write", "session"])
def test_the_outbox_delivers_exactly_once(machine, vault, deliverer):
    away = vault.rename(vault.with_name("away"))
    for _ in range(2):
        assert "not written yet" in machine.run("append", NAS, stdin="late entry", code=3).stderr
        assert (
            "not written yet"
            in machine.run("add", "Late", "--kind", "dated", stdin="late note", code=3).stderr
        )
    assert "not written yet" not in machine.run("correct", NAS, "--reason", "x", code=3).stderr
    assert not vault.exists()
    away.rename(vault)
    machine.ask(NAS_PROMPT)
    assert "outbox: 2 texts" in machine.failed_checks()
    if deliverer == "other write":
        machine.run("append", "drucker", stdin="x")
    if deliverer == "session":
        machine.briefing()
        wait_for(lambda: not list(machine.state.glob("outbox/*")))
    assert ("late entry" in (vault / NAS).read_text()) == (deliverer != "retry")
    machine.run("append", NAS, stdin="late entry")
    machine.run("add", "Late", "--kind", "dated", stdin="late note")
    assert (vault / NAS).read_text().count("late entry") == len(list(vault.glob("inbox/*"))) == 1
    machine.run("append", NAS, stdin="late entry")
    assert (vault / NAS).read_text().count("late entry") == 2


def test_late_text_whose_note_is_gone_becomes_a_note(machine, vault):
    away = vault.rename(vault.with_name("away"))
    machine.run("append", NAS, stdin="late entry", code=3)
    away.rename(vault)
    (vault / NAS).unlink()
    (path,) = machine.json("outbox")["delivered"]
    assert "late entry" in (vault / path).read_text()


@pytest.mark.parametrize("fault", ["stall", "full"])
@pytest.mark.slow
def test_a_stalled_or_full_drive_loses_nothing(fresh_machine, vault, drives, fault):
    drive = drives.mount(vault)
    fresh_machine.install(drive.path)
    drive.set(fault)
    assert "not written yet" in fresh_machine.run("append", NAS, stdin="late entry", code=3).stderr
    drive.set(fault, False)
    fresh_machine.run("outbox")
    assert (vault / NAS).read_text().count("late entry") == 1


def test_doctor_reports_a_stuck_lock_and_unlock_clears_it(machine, vault, no_waiting):
    (vault / f".radar/locks/.{lock.file_key(NAS)}.lock/other-1-0.0").mkdir(parents=True)
    assert "1 stuck lock" in machine.failed_checks()
    assert machine.json("unlock") == {"cleared": 1}
    assert not list(vault.glob(".radar/locks/*"))


def test_revising_what_read_gave_keeps_the_correction_and_the_real_values(machine, vault):
    path = machine.add("Backup", f"port 8080 {TOKEN}", "--type", "project", "--allow-secret")
    machine.run("correct", path, "--reason", "It is 9090")
    before = machine.json("read", path)
    revise = ["revise", path, "--expect-sha", before["sha256"], "--allow-secret"]
    assert (
        "real value"
        in machine.run(*revise, stdin=before["text"].replace(TOKEN, "[secret]"), code=1).stderr
    )
    machine.run(*revise, stdin=before["text"] + "more\n")
    assert (vault / path).read_text().count("kind: durable") == 1
    assert machine.json("search", "8080")["hits"][0]["flags"] == ["corrected"]


def test_set_writes_values_as_they_were_meant(machine, vault):
    write_notes(vault, {"n.md": "---\n# mine\n---\nx\n"})
    for key, value in {
        "aliases": "[[Foo]], [[Bar]]",
        "done": "true",
        "version": "1.10",
        "type": "decision",
    }.items():
        machine.run("set", "n", key, value)
    expected = (
        '---\n# mine\naliases: ["[[Foo]]", "[[Bar]]"]\n'
        'done: true\nversion: "1.10"\ntype: decision\n---\nx\n'
    )
    assert (vault / "n.md").read_text() == expected
    assert "no date" in machine.run("set", "n", "stale_after", "2026-99-99Tfoo", code=1).stderr
    assert "only a person" in machine.run("set", "n", "type", "draft", code=1).stderr
