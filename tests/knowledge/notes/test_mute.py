import time
import unicodedata
from dataclasses import replace

import pytest
from support.machine import NAS_PROMPT, NOTES, paths_in, write_notes

from radar_hooks.core.actor import Actor
from radar_hooks.core.errors import Refused
from radar_hooks.knowledge.notes.moves.move import move
from radar_hooks.knowledge.notes.mute import mute, unmute, worth_muting
from radar_hooks.setup.doctor.vault import check_vault
from radar_hooks.vault import muted
from radar_hooks.vault.context import Context
from radar_hooks.vault.writing.writer import Writer

NAS = "infra/nas-export.md"


@pytest.fixture
def writer(vault):
    write_notes(vault, {".radar/vault.toml": "format = 1\n"})
    return Writer(Context.of(vault, Actor("agent", "alpha")), time.time(), "one")


def test_muting_can_be_repeated_and_undone(writer, vault):
    assert mute(writer, "nas-export") == {"path": NAS, "muted": True, "changed": True}
    assert not mute(writer, NAS)["changed"]
    mute(writer, "api")
    assert unmute(writer, NAS) == {"path": NAS, "muted": False, "changed": True}
    assert not unmute(writer, NAS)["changed"]
    assert muted.listed(writer.vault) == ["dev/api.md"]
    assert worth_muting(Context.of(vault), [NAS, "dev/api.md", "gone.md"]) == [NAS]
    assert (vault / NAS).read_text() == NOTES[NAS]
    for operation in (mute, unmute):
        with pytest.raises(Refused, match="no note"):
            operation(writer, "nothing")


def test_it_follows_a_move_and_does_not_pass_to_another_note(writer, vault):
    mute(writer, NAS)
    move(writer, NAS, "storage/export.md")
    assert muted.listed(writer.vault) == ["storage/export.md"]
    (vault / "storage/export.md").unlink()
    move(replace(writer, id="two"), "api", "storage/export.md")
    assert muted.listed(writer.vault) == []


def test_doctor_names_a_muted_note_that_is_gone_and_it_can_be_unmuted(writer, vault):
    mute(writer, NAS)
    (vault / NAS).unlink()
    (check,) = [one for one in check_vault(Context.of(vault)) if one["name"] == "muted"]
    assert f"no longer a note {NAS}" in check["detail"]
    assert unmute(writer, "nas-export")["changed"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_list_may_be_saved_by_any_editor(writer, vault, encoding):
    write_notes(vault, {muted.FILE: "büro.md\r\n\r\nb.md".encode(encoding)})
    assert muted.paths(writer.vault) == {"b.md", "büro.md", unicodedata.normalize("NFD", "büro.md")}


def test_doctor_names_a_list_that_is_no_text(writer, vault):
    write_notes(vault, {muted.FILE: b"\x89PNG\0\0\x01\x81\0"})
    (check,) = [one for one in check_vault(Context.of(vault)) if one["name"] == "muted"]
    assert not check["ok"] and "muted.txt" in check["detail"]


def test_a_muted_note_stays_out_of_the_hook_only(machine, vault):
    machine.run("mute", "nas-export")
    assert machine.json("mute") == {"muted": [NAS]}
    assert machine.ask(NAS_PROMPT) == ""
    found = machine.json("search", NAS_PROMPT, "--explain")
    assert found["hits"][0]["path"] == NAS
    assert "muted" in found["explain"]["gate"]["why"]
    machine.run("mute", "--undo", NAS)
    assert paths_in(machine.ask(NAS_PROMPT)) == [NAS]
    assert machine.json("stats")["spoke"] == 1
    write_notes(vault, {muted.FILE: "\n".join(NOTES)})
    checks = {check["name"]: check for check in machine.json("doctor", code=None)["checks"]}
    assert checks["claude recall"]["ok"]


def test_only_a_person_mutes_a_standing_rule(writer, vault):
    write_notes(vault, {"rule.md": "---\nwhen: always\n---\nCommit messages are in German.\n"})
    with pytest.raises(Refused, match="standing rule"):
        mute(writer, "rule")
    person = Writer(Context.of(vault, Actor("human:owner", "alpha")), time.time(), "two")
    assert mute(person, "rule")["changed"]
