"""A vault that commit 668ff30 has used for everything opens whole, with its config and outbox."""

import os

import pytest
from support.machine import CLI, InProcessMachine, snapshot, write_notes

from contract import outside, record_used, stored, tour
from contract.promises import released
from radar_hooks.core.store import kinds, survey

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the release was recorded on POSIX")
REPLACED = ("seen/1-cards.json", "snapshots/1.0", "remotes/1.json", "helper/lock", "compacted-1")


@pytest.fixture
def vault(tmp_path):
    return tmp_path / "vault"


@pytest.fixture
def upgraded(tmp_path, vault):
    machine = outside.new_machine(tmp_path / "home", "alpha", CLI, InProcessMachine)
    del machine.env["RADAR_MACHINE"]  # the stored config names it
    tour.make_repository(machine.project)
    stored.unpack(machine, vault, "used")
    yield machine
    machine.settle()


def files_with(folder, text):
    return [name for name, data in snapshot(folder).items() if text.encode() in data]


def test_it_gives_the_answers_that_the_release_gave(upgraded, vault):
    before = snapshot(vault)
    assert b"format = 1" in before[".radar/vault.toml"]
    assert record_used.answers(upgraded) == released("used_answers")
    assert upgraded.json("config")["recall"] == "eager"
    imported = upgraded.json("import")
    assert (imported["items"], imported["unchanged"]) == ([], 1)
    after = snapshot(vault)
    assert [name for name in before if name.endswith(".md") and after[name] != before[name]] == []


def test_what_the_release_stored_and_nothing_reads_now_is_removed(upgraded, monkeypatch):
    write_notes(upgraded.state, dict.fromkeys(REPLACED, "{}"))
    write_notes(upgraded.cache, {"continuity-2-0123456789abcdef.sqlite": "It quotes a note."})
    upgraded.run("index")
    monkeypatch.setattr(os, "environ", upgraded.env)
    found = list(survey.on_machine())
    assert kinds.OUTBOX in [file.kind for file in found]
    assert [file.path for file in found if file.is_outdated or not file.kind] == []


def test_the_first_writes_deliver_the_outbox_and_lose_nothing(upgraded, vault):
    result = upgraded.json("outbox")
    assert (len(result["delivered"]), result["waiting"]) == (2, [])
    notes = b"".join(path.read_bytes() for path in vault.rglob("*.md")).decode()
    assert [notes.count(text) for text in record_used.WAITING] == [1, 1]

    upgraded.run("janitor")
    for text in (record_used.RESCUED, record_used.OVERWRITTEN):
        assert files_with(vault / ".radar/versions", text), text
    repeated = upgraded.json("append", "infra/nas.md", "--id", "remount", stdin="Remounted.")
    assert not repeated["changed"]
    (version,) = upgraded.json("versions", "plans/backup.md")["versions"]
    upgraded.run("restore", "plans/backup.md", version["id"])
    assert "Restic runs every night." in (vault / "plans/backup.md").read_text()
    (accepted,) = [one for one in released("used_answers")["decided"] if one[1] == "supersede"]
    upgraded.as_person("review", "undo", accepted[0])
    assert "superseded_by" not in (vault / "infra/smb.md").read_text()
