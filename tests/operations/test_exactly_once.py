"""Requests whose answer is lost: the operation runs, and then its caller is told of a failure."""

import dataclasses
from pathlib import Path

import pytest
from click.testing import CliRunner
from support.machine import snapshot

from radar_hooks.core.actor import Actor
from radar_hooks.core.errors import Crashed, NotWritten, RadarError, Refused
from radar_hooks.core.settings import config
from radar_hooks.core.store import kinds, local, receipts
from radar_hooks.faces.cli.shared import output
from radar_hooks.faces.cli.write import append
from radar_hooks.knowledge.notes.read import read
from radar_hooks.operations import applied, registry
from radar_hooks.operations.delivery import attempts, outbox, sending
from radar_hooks.operations.perform import perform
from radar_hooks.operations.request import Request
from radar_hooks.vault import create
from radar_hooks.vault.context import Context
from radar_hooks.vault.writing import write

AGENT = Actor("agent", "alpha")
NAS = "infra/nas-export.md"


class Agent:
    def __init__(self, vault, monkeypatch):
        self.vault = vault
        self.monkeypatch = monkeypatch
        self.context = Context.of(vault, AGENT)

    def do(self, operation, **arguments):
        return perform(self.context, registry.find(operation), **arguments)

    def lose(self, operation, **arguments):
        def cut_off(*_):
            raise Crashed("the process died")

        with (
            self.monkeypatch.context() as patch,
            pytest.raises(RadarError, match="the process died"),
        ):
            patch.setattr(receipts, "record", cut_off)
            self.do(operation, **arguments)

    def count(self, text):
        return sum(path.read_text().count(text) for path in self.vault.rglob("*.md"))


@pytest.fixture
def caller(vault, tmp_path, monkeypatch, no_waiting):
    for variable in local.FOLDER_VARIABLES:
        monkeypatch.setenv(variable, str(tmp_path / variable))
    monkeypatch.setenv("RADAR_IN_PROCESS", "1")
    create.prepare(str(vault), False, False)
    return Agent(vault, monkeypatch)


@pytest.mark.parametrize("answer_kept", [True, False])
def test_a_retry_of_any_operation_succeeds_and_changes_nothing(
    caller, vault, monkeypatch, answer_kept
):
    if not answer_kept:  # as after a kill between the write and its record
        keep = applied._keep
        monkeypatch.setattr(
            applied, "_keep", lambda path, record: "result" in record or keep(path, record)
        )
    (vault / "plan.md").write_text("---\ntype: draft\n---\nOld.\n")
    sha = read(Context.of(vault), "plan")["sha256"]
    card = caller.do("board_add", title="First", finding="x", done_when="y")["id"]
    requests = [
        ("board_add", {"title": "Second", "finding": "x", "done_when": "y"}),
        ("board_claim", {"id": card}),
        ("board_note", {"id": card, "text": "Half way"}),
        ("board_release", {"id": card}),
        ("board_done", {"id": card, "result": "Fine"}),
        ("board_move", {"id": card, "lane": "open"}),
        ("add", {"title": "New", "text": "Text", "kind": "dated"}),
        ("append", {"note": NAS, "text": "Entry"}),
        ("correct", {"note": NAS, "reason": "Wrong"}),
        ("set", {"note": NAS, "key": "owner", "value": "ops"}),
        ("revise", {"note": "plan", "text": "New.", "expect_sha": sha}),
        ("supersede", {"old": "drucker", "by": "api", "reason": "Newer"}),
        ("conflict", {"a": "sicherung", "b": "upgrade", "reason": "Which?"}),
        ("capture", {"title": "Article", "text": "Words"}),
        (
            "checkpoint",
            {"project": {"id": "example.org/shop", "name": "shop"}, "text": "Half done"},
        ),
        ("move", {"note": NAS, "destination": "archive/"}),
    ]
    for operation, arguments in requests:
        before = snapshot(vault)
        caller.lose(operation, **arguments)
        after = snapshot(vault)
        assert after != before, operation
        result = caller.do(operation, **arguments)
        assert not result.get("changed"), operation
        assert snapshot(vault) == after, operation


@pytest.mark.parametrize("record_kept", [True, False])
@pytest.mark.parametrize("spelling", [NAS, "nas-export", "archive/nas-export.md"])
def test_a_retry_follows_a_moved_note_and_a_repeat_is_new(caller, spelling, record_kept):
    caller.lose("correct", note=NAS, reason="Outdated")
    if not record_kept:  # as after a kill between the write and its record
        (record,) = Path(kinds.APPLIED.folder()).glob("*/*-correct.json")
        record.write_text("{}")
    caller.do("move", note=NAS, destination="archive/")
    assert caller.do("correct", note=spelling, reason="Outdated")["path"] == "archive/nas-export.md"
    assert caller.count("Outdated") == 1
    caller.do("correct", note="nas-export", reason="Outdated")
    assert caller.count("Outdated") == 2


def test_the_same_reason_for_another_note_is_no_retry(caller):
    caller.lose("correct", note=NAS, reason="Outdated")
    caller.do("correct", note="drucker", reason="Outdated")
    assert caller.count("Outdated") == 2


def test_a_value_that_was_replaced_since_can_be_set_again(caller):
    caller.lose("set", note=NAS, key="owner", value="first")
    caller.do("set", note="nas-export", key="owner", value="second")
    caller.do("set", note=NAS, key="owner", value="first")
    assert caller.count("owner: first") == 1


def test_a_claim_after_an_unanswered_claim_and_a_release_is_meant_anew(caller):
    card = caller.do("board_add", title="First", finding="x", done_when="y")["id"]
    caller.lose("board_claim", id=card)
    caller.do("board_release", id=f"^{card}")
    assert caller.do("board_claim", id=card)["changed"]


def test_a_bug_on_the_way_leaves_the_text_in_the_outbox(caller, monkeypatch):
    monkeypatch.setattr(sending, "send", lambda *_, **__: 1 / 0)
    with pytest.raises(NotWritten, match="ZeroDivisionError"):
        caller.do("append", note=NAS, text="Precious")
    assert [entry["arguments"]["text"] for entry in outbox.waiting()] == ["Precious"]


def test_a_new_name_that_looks_like_a_secret_is_refused(caller):
    with pytest.raises(Refused, match="looks like a secret"):
        caller.do("move", note=NAS, destination="password: hunter2Xy9!kq")


def test_a_retry_leaves_a_later_edit_alone_and_says_so(caller, vault):
    caller.lose("set", note=NAS, key="owner", value="first")
    (vault / NAS).write_text((vault / NAS).read_text().replace("first", "edited"))
    assert (
        "nothing was changed now"
        in caller.do("set", note=NAS, key="owner", value="first")["warnings"][0]
    )
    assert caller.count("owner: edited") == 1


def test_a_claim_that_is_still_running_is_not_another_sessions_retry(caller):
    card = caller.do("board_add", title="First", finding="x", done_when="y")["id"]
    first = Request(caller.context.root, registry.find("board_claim"), {"id": card}, AGENT)
    with attempts.tracked(caller.context, first):
        sending.send(caller.context, first, answer_awaited=True)
        with pytest.raises(Refused, match="is claimed by"):
            caller.do("board_claim", id=card)


def test_a_redaction_empties_the_kept_answers(caller, tmp_path, vault):
    caller.do("board_add", title="Key hunter2x", finding="x", done_when="y")
    records = tmp_path / "XDG_STATE_HOME" / "radar-hooks" / "applied"
    assert b"hunter2x" in b"".join(snapshot(records).values())
    person = caller.context.but(actor=Actor("human:owner", "alpha"))
    perform(person, registry.find("redact"), note="board", texts=["hunter2x"])
    assert b"hunter2x" not in b"".join(snapshot(records).values())


def test_only_operations_with_free_text_name_the_override(caller):
    secret = "password: hunter2Xy9!kq"
    with pytest.raises(Refused, match="--allow-secret"):
        caller.do("conflict", a="api", b="drucker", reason=secret)
    for operation, arguments in [
        ("move", {"note": NAS, "destination": secret}),
        ("board_move", {"id": "abc", "lane": secret}),
        ("restore", {"note": NAS, "version": secret}),
        ("recheck", {"note": secret}),
    ]:
        with pytest.raises(Refused) as refusal:
            caller.do(operation, **arguments)
        assert "--allow-secret" not in str(refusal.value)


def test_a_warning_of_the_write_routine_reaches_the_caller(caller, monkeypatch):
    rewrite = write.rewrite

    def rescuing(*args, **options):
        return dataclasses.replace(rewrite(*args, **options), warnings=["text was rescued"])

    monkeypatch.setattr(write, "rewrite", rescuing)
    assert caller.do("board_add", title="First", finding="x", done_when="y")["warnings"] == [
        "text was rescued"
    ]


def test_a_command_has_answered_only_once_it_has_printed(caller, vault, monkeypatch):
    config.save({"vault": str(vault), "machine": "alpha"})

    def run():
        return CliRunner().invoke(append.command, [NAS], input="Wombat").exit_code

    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(output, "report", interrupt)
        assert run() != 0
    assert (vault / NAS).read_text().count("Wombat") == 1
    assert run() == 0
    assert (vault / NAS).read_text().count("Wombat") == 1
    assert run() == 0
    assert (vault / NAS).read_text().count("Wombat") == 2
