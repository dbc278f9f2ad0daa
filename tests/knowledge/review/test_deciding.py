"""What a decision does to rival items, to sections, and to a note that is due."""

import random
import uuid

import pytest
from support.machine import write_notes

from radar_hooks.core.actor import Actor
from radar_hooks.core.errors import Refused
from radar_hooks.knowledge.catalog import facts
from radar_hooks.knowledge.notes.correct import correct
from radar_hooks.knowledge.review import history, queue
from radar_hooks.knowledge.review.conflict import conflict
from radar_hooks.knowledge.review.decide import decide
from radar_hooks.knowledge.review.supersede import supersede
from radar_hooks.knowledge.review.undo import undo
from radar_hooks.vault.context import Context
from radar_hooks.vault.copies import versions
from radar_hooks.vault.markdown import comments
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.writing.writer import Writer

SERVER = (
    "# Server\n\n## Prometheus\nPrometheus listens on port 9090.\n\n"
    "## Grafana\nGrafana listens on port 3000.\n\n## Backups\n\nThey run at night.\n"
)


@pytest.fixture
def root(tmp_path):
    notes = {".radar/vault.toml": "format = 1\n", "server.md": SERVER}
    for name, port in zip("abc", (3000, 3001, 3002), strict=True):
        notes[f"{name}.md"] = f"# Grafana port\n\nGrafana listens on port {port}.\n"
    return write_notes(tmp_path / "vault", notes)


def writer(root):
    return Writer(Context.of(root, Actor("human:owner", "alpha")), 1_800_000_000, uuid.uuid4().hex)


def waiting(root):
    return sorted(sorted(item["notes"]) for item in queue.pending(Context.of(root))["items"])


def facts_of(root, path):
    return facts.read(Note(path, (root / path).read_bytes()))


@pytest.mark.parametrize("loser", ["a.md", "server.md"])
def test_the_winner_takes_the_losers_place_until_that_is_undone(root, loser):
    first = conflict(writer(root), loser, "b.md", "Which?")["id"]
    second = conflict(writer(root), loser, "c.md", "Which?")["id"]
    before = waiting(root)
    decide(writer(root), first, True, keep="b.md")
    assert waiting(root) == [["b.md", "c.md"]]
    with pytest.raises(Refused, match="has lost"):
        decide(writer(root), second, True, keep=loser)
    undo(writer(root), first)
    assert waiting(root) == before


def test_of_two_proposals_the_second_turns_to_the_winner(root):
    first = supersede(writer(root), "a.md", "b.md", "Moved")["id"]
    supersede(writer(root), "a.md", "c.md", "Moved")
    decide(writer(root), first, True)
    (item,) = queue.pending(Context.of(root))["items"]
    assert (item["kind"], item["notes"]) == ("supersede", ["b.md", "c.md"])
    for operation in (supersede, conflict):
        with pytest.raises(Refused, match="itself superseded"):
            operation(writer(root), "c.md", "a.md", "Back again")


@pytest.mark.parametrize("since", ["", "\nA later line.\n"])
def test_only_the_contradicted_section_is_corrected(root, since):
    item = conflict(writer(root), "server.md", "b.md", "Which?")["id"]
    assert decide(writer(root), item, True, keep="b.md")["section"] == "Server > Grafana"
    found = facts_of(root, "server.md")
    assert len(found["_corrected_sections"]) == 1
    assert not found.keys() & {"deprecated", "corrected"}
    assert history.decided(Context.of(root))["decisions"][0]["kept"] == "b.md"
    with open(root / "server.md", "a") as file:
        file.write(since)
    undo(writer(root), item)
    expected = SERVER.replace("## Grafana\n", "## Grafana\n\n") + since if since else SERVER
    assert (root / "server.md").read_text() == expected


@pytest.mark.parametrize(
    ("choice", "fact"),
    [({"heading": "Backups"}, "_corrected_sections"), ({"whole": True}, "deprecated")],
)
def test_an_unclear_section_is_asked_for(root, choice, fact):
    write_notes(root, {"d.md": "We copy everything over lunch.\n"})
    item = conflict(writer(root), "server.md", "d.md", "When?")["id"]
    with pytest.raises(Refused, match="several sections"):
        decide(writer(root), item, True, keep="d.md")
    assert (root / "server.md").read_text() == SERVER
    decide(writer(root), item, True, keep="d.md", **choice)
    assert fact in facts_of(root, "server.md")


@pytest.mark.parametrize("body", ["It costs 5 euros.\n", ""])
def test_a_due_note_can_be_declared_untrue(root, body):
    text = f"---\nstale_after: 2020-01-01\n---\n{body}"
    write_notes(root, {"old.md": text})
    (item,) = queue.pending(Context.of(root))["items"]
    result = decide(writer(root), item["id"], False, reason="It is free.")
    assert facts_of(root, "old.md")["corrected"] == "This no longer holds. It is free."
    assert waiting(root) == []
    undo(writer(root), result["decision"])
    assert (root / "old.md").read_text() == text
    assert waiting(root) == [["old.md"]]


def test_correcting_bare_properties_keeps_a_version(root):
    write_notes(root, {"bare.md": "---\nyear: 1974\n---\n"})
    correct(writer(root), "bare.md", "It was 1975")
    (kept,) = versions.history(Context.of(root).vault, "bare.md")
    assert (root / kept.path).read_text() == "---\nyear: 1974\n---\n"


@pytest.mark.parametrize(
    "reason",
    ["Write %%i here", "a %%b%% c", "Open <!-- and --> close", r"C:\%%i x", ">5 GB", "```sh is it"],
)
def test_a_reason_stays_whole(root, reason):
    correct(writer(root), "a.md", reason, measured=reason)
    found = facts_of(root, "a.md")["corrected"]
    assert found.replace("`", "").count(reason.replace("`", "")) == 2
    assert "port 3000" in comments.strip((root / "a.md").read_text())


def test_no_line_hides_anything_once_it_is_text():
    generator = random.Random(1)
    pieces = ["%%", "%", "<!--", "-->", "`", "``", "\\", " ", "i"]
    for _ in range(3000):
        line = "x " + "".join(generator.choices(pieces, k=8))
        shown = comments.as_text(line)
        assert comments.strip(shown) == shown, line
        assert [c for c in shown if c not in "` "] == [c for c in line if c not in "` "]
