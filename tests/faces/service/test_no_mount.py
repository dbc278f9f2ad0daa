"""A machine without the vault's folder, from `login` to `logout`, against the real service."""

import subprocess

import pytest
from support.machine import write_notes
from support.service import Service

QUESTION = "when does the zebrafish backup run?"


@pytest.fixture
def service(machine):
    started = Service(machine)
    yield started
    started.kill()


@pytest.fixture
def laptop(new_machine, service):
    made = new_machine("laptop", "laptop")
    made.run("login", service.url, stdin=service.token("laptop"))
    made.allow_time()
    assert "read-only copy" in made.run("install", "--host", "claude", "--dry-run").stdout
    made.run("install", "--host", "claude")
    return made


def holding(top, word):
    return [path for path in top.rglob("*") if path.is_file() and word in path.read_bytes()]


def test_it_recalls_and_writes_also_while_the_service_is_away(machine, service, laptop, vault):
    path = laptop.add("Zebrafish backup", "The zebrafish backup runs at three every night.")
    assert (vault / path).exists() and "at three" in laptop.ask(QUESTION)
    card = machine.json("board", "add", "Feed", "--finding", "hungry", "--done-when", "fed")["id"]
    laptop.run("sync")
    assert card in laptop.run("board", "list").stdout
    assert "read-only copy" in laptop.as_person("confirm", path, code=1)
    laptop.run("doctor")

    service.kill()
    assert "outbox" in laptop.run("append", path, stdin="It needs a wombat.", code=3).stderr
    assert "cannot reach the service" in laptop.run("board", "claim", card, code=3).stderr
    laptop.run("sync", code=3)
    assert "at three" in laptop.ask(QUESTION) and "copy of the vault is" in laptop.briefing()
    assert "wombat" not in laptop.run("read", path).stdout

    service.start()
    laptop.briefing()
    laptop.settle()
    assert (vault / path).read_text().count("wombat") == 1
    assert "wombat" in laptop.run("read", path).stdout
    laptop.run("board", "claim", card)
    machine.run("board", "claim", card, code=1)
    laptop.run("uninstall")
    assert not holding(laptop.home, b"every night")


def test_a_redaction_arrives_and_a_revoked_token_gets_nothing(machine, laptop):
    path = machine.add("Zebrafish backup", "The zebrafish backup runs at three, as quokkapass.")
    laptop.run("sync")
    assert "quokkapass" in laptop.ask(QUESTION)
    machine.as_person("redact", path, stdin="quokkapass")
    laptop.run("sync")
    assert not holding(laptop.home, b"quokkapass") and "at three" in laptop.ask(QUESTION)

    machine.run("token", "revoke", "laptop")
    machine.add("Later", "The numbat came later.")
    assert "revoked" in laptop.run("sync", code=3).stderr
    assert "revoked" in laptop.briefing() and "copy: " in laptop.failed_checks()
    assert not holding(laptop.home, b"numbat")
    laptop.run("logout")
    assert not holding(laptop.home, b"runs at three")


def test_a_note_that_becomes_ignored_leaves_every_local_file(machine, laptop, vault):
    machine.add("Zebrafish backup", "The zebrafish backup runs at three, says quokkapass.")
    laptop.run("sync")
    assert "quokkapass" in laptop.ask(QUESTION) and holding(laptop.cache, b"quokkapass")
    (vault / ".radar/vault.toml").write_text('format = 2\nignore = ["inbox/"]\n')
    laptop.run("sync")
    assert not holding(laptop.home, b"quokkapass") and not laptop.search("zebrafish")


def test_a_title_leads_to_a_scoped_note_only_from_its_project(laptop, vault):
    note = vault / "clients/rates.md"
    note.parent.mkdir()
    note.write_text("---\nproject: warehouse\nscope: project\n---\n# Day rate\n\nIt is 950.\n")
    for project, code in (("website", 1), ("warehouse", 0)):
        laptop.project = laptop.home / project
        subprocess.run(["git", "init", "-q", laptop.project], check=True)
        for name in ("Day rate", "rates"):
            done = laptop.run("append", name, stdin=f"From {project} by {name}.", code=code)
            assert ("clients/" in done.stdout + done.stderr) == (project == "warehouse")
    assert note.read_text().count("From warehouse") == 2 and "website" not in note.read_text()


def test_an_ignored_source_is_unchecked_and_a_deleted_one_is_gone(machine, laptop, vault):
    write_notes(
        vault, dict.fromkeys(["diary/day.md", "diary/old.md", "plan.md"], "# A\n\nWombat\n")
    )
    for source in ("diary/day", "diary/old", "plan"):
        header = f"---\nsources:\n  - resource: /{source}.md\n---\n"
        write_notes(vault, {f"from {source.replace('/', ' ')}.md": f"{header}It rests on that.\n"})
    write_notes(vault, {".radar/vault.toml": 'format = 2\nignore = ["diary/"]\n'})
    (vault / "diary/old.md").unlink()
    (vault / "plan.md").unlink()
    laptop.run("sync")
    stale = laptop.json("stale", code=None)
    assert [(item["source"], item["change"]) for item in stale["items"]] == [("plan.md", "is gone")]
    assert sorted(item["source"] for item in stale["unchecked"]) == ["diary/day.md", "diary/old.md"]
    assert not holding(laptop.home, b"Wombat")


def test_a_link_to_the_copy_is_not_written_to(machine, laptop):
    (copy,) = (laptop.state / "radar-service-copies").iterdir()
    link = laptop.home / "notes"
    link.symlink_to(copy)
    before = sorted(copy.rglob("*"))
    by_link = {"RADAR_VAULT": str(link)}
    adding = machine.run("add", "Lost", "--kind", "dated", stdin="Text.", env=by_link, code=1)
    assert "read-only copy" in adding.stderr
    for folder in (link, link / "dev"):
        done = laptop.run("install", "--vault", folder, "--host", "claude", code=1)
        assert "read-only copy" in done.stderr
    machine.run("doctor", env=by_link, code=None)
    assert sorted(copy.rglob("*")) == before
