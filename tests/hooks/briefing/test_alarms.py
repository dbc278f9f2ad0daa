"""What has failed, is unfinished or is set to no effect reaches the briefing and the person."""

import errno
import json
import time

import pytest
from support import tools
from support.machine import context_of, write_notes

from radar_hooks.core.errors import BadIndex, Unreachable
from radar_hooks.core.settings import config
from radar_hooks.core.store import kinds, local
from radar_hooks.faces.cli.setup import background
from radar_hooks.hooks.briefing import session_start
from radar_hooks.knowledge.catalog import index
from radar_hooks.runtime import spawn
from radar_hooks.setup.doctor.vault import check_vault
from radar_hooks.vault import marker
from radar_hooks.vault.context import Context

COPY = "infra/drucker.sync-conflict-20260514-090000-ABCDEFG.md"


@pytest.fixture
def root(vault, tmp_path, monkeypatch):
    tools.in_process(vault, tmp_path, monkeypatch)
    monkeypatch.setattr(spawn, "background", lambda *arguments: None)
    index.index(Context.of(vault))
    return str(vault)


def told():
    """Return the briefing's message for the person, all of which the agent gets too."""
    event = {"source": "startup", "cwd": "", "conversation": ""}
    job = {"host": "claude", "kind": "start", "probe": False, "deadline": time.time() + 30}
    result = session_start.handle(Context.load(), event, job, lambda draft: None)
    assert all(line in result["context"] for line in result["message"].splitlines())
    return result["message"]


def advice(root):
    return " ".join(check["detail"] for check in check_vault(Context.load()) if check["fix"])


def test_a_conflict_copy_is_named_while_it_holds_text_of_its_own(root, vault):
    write_notes(vault, {COPY: (vault / "infra/drucker.md").read_text()})
    index.index(Context.of(root))
    assert told() == ""
    write_notes(vault, {COPY: "The toner is in the cupboard.\n"})
    index.index(Context.of(root))
    assert COPY in told()
    (vault / COPY).unlink()
    assert told() == ""


def test_a_full_home_folder_is_reported(root, monkeypatch):
    def full(*arguments, **options):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(local, "write_bytes", full)
    assert "No space left" in told()


@pytest.mark.parametrize("kind", ["index", "checkpoint", "outbox", "grants"])
def test_a_failed_job_is_reported_until_it_succeeds(root, kind):
    def fail():
        raise BadIndex("the quota is used up")

    local.write_bytes(kinds.OUTBOX.path("vault", "text", "note"), b"")
    background._attempt(kind, kind, root, fail)
    assert "quota" in told() and "quota" in advice(root)
    background._attempt(kind, kind, root, lambda: None)
    assert told() == ""


def test_a_drive_that_is_back_leaves_no_alarm(root):
    def fail():
        raise Unreachable("it is not mounted")

    background._attempt("refresh", "index", root, fail)
    assert told() == ""


def test_misspelt_settings_and_idle_patterns_are_reported(root, vault):
    write_notes(vault, {marker.MARKER: 'ignore = ["privat/"]\nlangauge = "de"\n'})
    config.save({**config.stored(), "share_chats": True})
    index.index(Context.of(root))
    for said in (told(), advice(root)):
        assert "privat/" in said and "`language` meant" in said and "`share_chat` meant" in said


def test_a_note_that_was_never_downloaded_is_reported(root, vault):
    (vault / "infra/drucker.md").rename(vault / "infra/.drucker.md.icloud")
    write_notes(vault, {".new.md.icloud": ""})
    index.index(Context.of(root))
    assert "new.md" in told() and "drucker" not in told()


def test_a_session_takes_the_folder_grant_back_once_notes_are_ignored(machine, vault):
    def rules():
        return json.loads(machine.settings.read_text())["permissions"]["allow"]

    before = rules()
    write_notes(vault, {marker.MARKER: 'ignore = ["dev/"]\n'})
    machine.briefing()
    machine.settle()
    assert rules() == [rule for rule in before if not rule.startswith("Read(")] != before


def test_a_trap_comes_again_after_compaction(machine, vault):
    error = "error: upload to depot refused: quota ledger locked"
    machine.add("Uploads are refused", f"```\n{error}\n```\n\nRun `depot unlock` first.\n")

    def fail():
        call = {"tool_name": "Bash", "tool_input": {"command": "./publish.sh"}}
        output = f"Exit code 1\n{error}"
        return context_of(machine.hook("PostToolUseFailure", session_id="a", error=output, **call))

    assert "depot unlock" in fail()
    assert "depot unlock" not in fail()
    machine.hook("PreCompact", session_id="a", trigger="auto")
    assert "depot unlock" in fail()
