"""`ignore` holds for every name that an agent gives, however the pattern or the name is spelled."""

import json
import os
import time

import pytest
from support import tools
from support.machine import snapshot, write_notes

from radar_hooks.core.actor import Actor
from radar_hooks.core.errors import Refused
from radar_hooks.knowledge.notes.mute import muted_notes
from radar_hooks.knowledge.notes.past.versions import list_versions
from radar_hooks.knowledge.notes.read import read
from radar_hooks.knowledge.review.stale import uses
from radar_hooks.knowledge.sources import pin
from radar_hooks.operations import registry
from radar_hooks.operations.delivery import routing, sending
from radar_hooks.operations.request import Request
from radar_hooks.vault import marker, reports
from radar_hooks.vault.context import Context
from radar_hooks.vault.files import ignoring, listing
from radar_hooks.vault.names import lookup
from radar_hooks.vault.writing.writer import Writer

AGENT = Actor("claude-code", "alpha")
PERSON = Actor("human:owner", "alpha")
DIARY = "private/diary.md"
OPEN = "infra/drucker.md"
CITED = [{"id": "", "resource": f"{DIARY}#Leaving"}]
CALLS = [
    ("append", {"note": DIARY, "text": "more"}),
    ("correct", {"note": DIARY, "reason": "wrong", "heading": "none such"}),
    ("correct", {"note": OPEN, "reason": "wrong", "see": DIARY}),
    ("set", {"note": DIARY, "key": "next_action", "value": "none"}),
    ("revise", {"note": DIARY, "text": "new", "expect_sha": "0" * 64}),
    ("restore", {"note": DIARY, "version": "0" * 12}),
    ("recheck", {"note": DIARY}),
    ("mute", {"note": DIARY}),
    ("supersede", {"old": DIARY, "by": OPEN, "reason": "newer"}),
    ("supersede", {"old": OPEN, "by": DIARY, "reason": "newer"}),
    ("conflict", {"a": OPEN, "b": DIARY, "reason": "they differ"}),
    ("add", {"title": "Plans", "text": "text", "kind": "durable", "cites": CITED}),
    ("move", {"note": DIARY, "destination": "inbox"}),
    ("move", {"note": OPEN, "destination": "private"}),
    ("move", {"note": OPEN, "destination": DIARY}),
    ("move_notes", {"notes": [OPEN], "destinations": ["private/new/"]}),
    ("move_notes", {"notes": [DIARY], "destinations": ["inbox"]}),
]


def ignore(vault, *patterns):
    write_notes(vault, {marker.MARKER: f"format = 1\nignore = {json.dumps(patterns)}\n"})
    return marker.reach(str(vault))


@pytest.fixture
def root(vault, tmp_path, monkeypatch):
    tools.in_process(vault, tmp_path, monkeypatch)
    write_notes(vault, {DIARY: "# Diary\n\nwombat\n\n## Leaving\n\nSoon.\n"})
    return ignore(vault, "private/").root


def notes_in(vault):
    return {path: data for path, data in snapshot(vault).items() if not path.startswith(".")}


def send(root, actor, name, arguments, service=""):
    request = Request(root, registry.find(name), arguments, actor)
    return sending.send(Context.of(root, actor, service=service), request)


@pytest.mark.parametrize(("name", "arguments"), CALLS)
def test_no_operation_takes_an_ignored_note_from_an_agent(root, vault, name, arguments):
    before = notes_in(vault)
    with pytest.raises(Refused, match="`ignore`"):
        send(root, AGENT, name, arguments)
    assert notes_in(vault) == before


@pytest.mark.parametrize("look", [read, list_versions, uses])
def test_looking_is_for_people_and_does_not_tell_what_exists(root, vault, look):
    (vault / "link.md").symlink_to(vault / DIARY)
    for name in (DIARY, "PRIVATE/Diary", f"[[{DIARY}]]", f"{root}/{DIARY}", "link", "private/none"):
        with pytest.raises(lookup.Ignored):
            look(Context.of(root), name)
    assert look(Context.of(root, PERSON), DIARY)["path"] == DIARY


def test_a_person_writes_to_an_ignored_note_without_the_service(root, vault, monkeypatch):
    monkeypatch.setattr(routing, "route_to", lambda context: routing.Route("http://unused", "id"))
    monkeypatch.setattr(sending, "_to_service", lambda context, request, route: {"by": "service"})
    send(root, PERSON, "append", {"note": DIARY, "text": "a quiet day"}, "http://unused")
    assert "a quiet day" in (vault / DIARY).read_text()
    assert send(root, PERSON, "append", {"note": OPEN, "text": "toner"}, "http://unused") == {
        "by": "service"
    }


def test_an_ignored_note_is_never_a_candidate_and_hides_no_other(root, vault):
    with pytest.raises(Refused) as refusal:
        read(Context.of(root), "Diary")
    assert "private/" not in str(refusal.value)
    ignore(vault, "/*.md")
    assert read(Context.of(root), "drucker")["path"] == OPEN


def test_an_agent_neither_sees_nor_unmutes_an_ignored_note(root):
    send(root, PERSON, "mute", {"note": DIARY})
    assert muted_notes(Context.of(root)) == {"muted": []}
    with pytest.raises(Refused):
        send(root, AGENT, "unmute", {"note": "diary"})
    assert muted_notes(Context.of(root, PERSON)) == {"muted": [DIARY]}


def test_lines_of_an_ignored_note_cannot_be_cited(root):
    with pytest.raises(lookup.Ignored):
        pin.prepare(Context.of("").but(folder=root), [f"{DIARY}:3"])


def test_a_report_from_before_the_patterns_is_kept_from_agents(root, vault):
    def publish(reached):
        reports.publish(
            Writer(Context.of(reached.root, AGENT), time.time(), "id"),
            "reports/page.md",
            "Page",
            ["text"],
        )

    publish(ignore(vault))
    reached = ignore(vault, "private/")
    with pytest.raises(Refused, match="before `ignore` or a scope changed"):
        read(Context.of(root), "reports/page.md")
    publish(reached)
    assert "text" in read(Context.of(root), "reports/page.md")["text"]


@pytest.mark.parametrize(
    "pattern", ["./private/", "./private", "ROOT/private", "private\\", ".\\Private\\diary.md"]
)
def test_a_path_works_as_a_pattern_however_it_is_spelled(root, vault, pattern):
    reached = ignore(vault, pattern.replace("ROOT", root))
    found = listing.scan(reached)
    assert DIARY not in found.notes and OPEN in found.notes
    assert ignoring.unmatched(reached, found.ignored) == []


def test_only_patterns_that_cover_nothing_are_named(root, vault):
    write_notes(vault, {"scan.pdf": "x", ".trash/old.md": "x"})
    fitting = ["private/", DIARY, "*.pdf", ".trash/", "!infra/", "# a remark"]
    reached = ignore(vault, *fitting, "privat/", "/mnt/elsewhere/dev")
    unmatched = ignoring.unmatched(reached, listing.scan(reached).ignored)
    assert unmatched == ["privat/", "/mnt/elsewhere/dev"]


def test_no_exception_opens_a_note_inside_an_ignored_folder(root, vault):
    copy = "private.sync-conflict-20260514-090000-ABCDEFG"
    os.rename(vault / "private", vault / copy)
    reached = ignore(vault, "private/", "!diary.md")
    assert not listing.look(reached, [f"{copy}/diary.md"]).notes
