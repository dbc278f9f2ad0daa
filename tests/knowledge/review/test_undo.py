"""A decision keeps its reason, and a person can take it back."""

import json
import uuid

import pytest
from support.machine import write_notes

from radar_hooks.core.actor import Actor
from radar_hooks.core.errors import Refused
from radar_hooks.knowledge.catalog import index
from radar_hooks.knowledge.review import history, queue
from radar_hooks.knowledge.review.conflict import conflict
from radar_hooks.knowledge.review.decide import decide
from radar_hooks.knowledge.review.supersede import supersede
from radar_hooks.knowledge.review.undo import undo
from radar_hooks.vault import marker
from radar_hooks.vault.context import Context
from radar_hooks.vault.writing.writer import Writer

TEXT = "The plan costs 20 euros.\n"


@pytest.fixture
def root(tmp_path):
    notes = {".radar/vault.toml": "format = 1\n", "a.md": TEXT, "b.md": "Now 25.\n"}
    return write_notes(tmp_path / "vault", notes)


def writer(root, name="human:owner"):
    return Writer(Context.of(root, Actor(name, "alpha")), 1_800_000_000, uuid.uuid4().hex)


def waiting(root):
    return [item["id"] for item in queue.pending(Context.of(root))["items"]]


def accepted(root, **options):
    item = supersede(writer(root, "claude"), "a.md", "b.md", "dearer")["id"]
    return decide(writer(root), item, True, **options)["decision"]


@pytest.mark.parametrize(
    "before",
    [
        TEXT.encode(),
        b"---\ntitle: A # mine\nstatus: draft\n---\n# A\n",
        b"---\ntitle: A\n---\n\n# A\n",
        b"---\nstatus: deprecated\n---\n# A\n",
        b"---\r\nstatus: running\r\ntags:\r\n  - x\r\n---\r\n\r\nGr\xfc\xdfe aus K\xf6ln\r\n",
        "---\ntitle: Größe\n---\nText".encode("utf-16"),
    ],
)
def test_undoing_a_supersession_gives_back_the_note_and_the_item(root, before):
    (root / "a.md").write_bytes(before)
    decision = accepted(root, reason="Checked the invoice")
    assert (root / "a.md").read_bytes() != before
    assert waiting(root) == []
    reopened = undo(writer(root), decision)["id"]
    assert (root / "a.md").read_bytes() == before
    assert waiting(root) == [reopened]
    assert supersede(writer(root, "claude"), "a.md", "b.md", "again")["id"] == reopened
    with pytest.raises(Refused, match="no decision"):
        undo(writer(root), decision)


def test_what_was_written_since_stays(root):
    (root / "a.md").write_text("---\nstatus: draft\n---\n" + TEXT)
    decision = accepted(root)
    edited = (root / "a.md").read_text().replace("> dearer\n", "> dearer\n> Ask sales.\n")
    (root / "a.md").write_text(edited.replace("---\n", "---\nowner: me\n", 1) + "Later.\n")
    undo(writer(root), decision)
    text = (root / "a.md").read_text()
    assert text == f"---\nowner: me\nstatus: draft\n---\n\n> Ask sales.\n\n{TEXT}Later.\n"


@pytest.mark.parametrize("pointer", ["Voir [[b]]", "See [b](b.md)"])
def test_our_link_goes_however_it_was_worded_and_a_persons_link_stays(root, pointer):
    decision = accepted(root)
    marked = (root / "a.md").read_text()
    assert "> See [[b]]\n" in marked
    (root / "a.md").write_text(marked.replace("See [[b]]", f"{pointer}\n> See [[sales]]"))
    undo(writer(root), decision)
    assert (root / "a.md").read_text().lstrip() == f"> See [[sales]]\n\n{TEXT}"


def test_a_conflict_that_an_older_release_decided_is_undone(root):
    item = conflict(writer(root, "claude"), "a.md", "b.md", "20 or 25")["id"]
    decide(writer(root), item, True, keep="a.md")
    file = root / f".radar/review/{item}.json"
    record = json.loads(file.read_text())
    known = ("id", "kind", "state", "notes", "note_ids", "reason", "raised", "decided", "marks")
    file.write_text(json.dumps({key: record[key] for key in known}))
    undo(writer(root), item)
    assert (root / "b.md").read_text() == "Now 25.\n"


def test_a_supersession_stays_while_another_decision_made_it_too(root):
    item = conflict(writer(root, "claude"), "a.md", "b.md", "dearer")["id"]
    decide(writer(root), item, True, keep="b.md")
    second = accepted(root)
    assert second in undo(writer(root), item)["warnings"][0]
    assert "superseded_by" in (root / "a.md").read_text()
    undo(writer(root), second)
    assert (root / "a.md").read_text() == TEXT


def test_a_conflict_rests_while_a_proposal_has_settled_it(root):
    item = conflict(writer(root, "claude"), "a.md", "b.md", "20 or 25")["id"]
    decision = accepted(root)
    assert waiting(root) == []
    undo(writer(root), decision)
    assert item in waiting(root)


@pytest.mark.parametrize("keep", ["a.md", "b.md"])
def test_a_proposal_rests_while_a_conflict_has_settled_it(root, keep):
    proposal = supersede(writer(root, "claude"), "a.md", "b.md", "dearer")["id"]
    item = conflict(writer(root, "claude"), "a.md", "b.md", "20 or 25")["id"]
    decide(writer(root), item, True, keep=keep)
    assert waiting(root) == []
    undo(writer(root), item)
    assert proposal in waiting(root)


def test_a_check_is_undone_unless_the_note_has_changed(root):
    before = "---\nkind: dated\nas_of: 2016-05-14\n---\n" + TEXT
    (root / "a.md").write_text(before)
    (item,) = waiting(root)
    check = decide(writer(root), item, True, reason="Asked them")["decision"]
    (listed,) = history.recent(index.note_set(marker.reach(str(root))))
    assert (listed["id"], listed["decision_reason"]) == (check, "Asked them")
    assert undo(writer(root), check)["id"] == item
    assert (root / "a.md").read_text() == before
    check = decide(writer(root), item, True)["decision"]
    (root / "a.md").write_text((root / "a.md").read_text() + "Later.\n")
    with pytest.raises(Refused, match="has changed"):
        undo(writer(root), check)


def test_the_command_line_shows_the_reason_and_lets_only_a_person_undo(machine):
    item = machine.json("conflict", "api", "upgrade", "--reason", "x")["id"]
    machine.as_person("review", "reject", item, "--reason", "Two systems")
    assert ": Two systems" in machine.run("review", "decided").stdout
    again = machine.run("conflict", "api", "upgrade", "--reason", "y", code=1)
    assert "Two systems" in again.stderr
    assert "only a person" in machine.run("review", "undo", item, code=1).stderr
    assert "Open again" in machine.as_person("review", "undo", item)
    assert "conflicted" in machine.json("search", "Grafana")["hits"][0]["flags"]
