import json
import tomllib

import pytest

from radar_hooks.handover.board import edit
from radar_hooks.handover.board.parse import Board
from radar_hooks.handover.merging import driver
from radar_hooks.vault import create
from radar_hooks.vault.markdown import entries, merge_marks
from radar_hooks.vault.markdown.note import Note


def merge(path, base, one, other, shared=""):
    sides = [text.encode() for text in (base, one, other)]
    return driver.merge(path, *sides, lambda claim: bool(shared) and claim.startswith(shared))


def merged(path, base, one, other, shared=""):
    result = merge(path, base, one, other, shared)
    assert not result.conflict, result.data.decode()
    assert merge(path, base, other, one, shared) == result
    return result.data.decode()


def entry(id, text, minute=0, section=False):
    first = entries.first_line(f"2026-05-14 09:{minute:02} UTC, codex @ nas", id, section)
    return f"\n{first}\n\n{text}\n"


def board(open="", doing="", done="", waiting="Waiting"):
    return f"## Open\n\n{open}\n## {waiting}\n\n\n## Doing\n\n{doing}\n## Done\n\n{done}"


def card(*details, title="Mount", id="3fa9c0", box=" "):
    return f"- [{box}] {title} ^{id}\n" + "".join(f"\t{line}\n" for line in details)


EARLY = "claimed-by:: nas (codex) 2026-05-14T09:00:00Z"
LATE = "claimed-by:: laptop (codex) 2026-05-14T10:00:00Z"


def test_entries_stand_by_time_and_share_a_new_heading():
    late, early = entry("a", "Late", 9, section=True), entry("b", "Early", 1, section=True)
    result = merged("a.md", "Top\n", f"Top\n\n## Log\n{late}", f"Top\n\n## Log\n{early}")
    assert result == f"Top\n\n## Log\n{early}{late}"


def test_an_edit_beside_a_new_entry_is_no_conflict():
    assert merged("a.md", "Old\n", "New\n", "Old\n" + entry("a", "x")) == "New\n" + entry("a", "x")


def test_an_entry_with_one_id_from_two_machines_stands_once():
    one, other = "Top\n" + entry("a", "Same", 1), "Top\n" + entry("a", "Same", 2)
    assert merged("a.md", "Top\n", one, other) == one


@pytest.mark.parametrize(
    "path, form",
    [
        ("a.md", "Top\n\nThe port is {}.\n"),
        ("a.md", "---\nstatus: s{}\n---\n"),
        ("board.md", board(card(title="Port {}"))),
        ("board.md", board(card("finding:: port {}"))),
        (".radar/vault.toml", "claim_hours = {}\n"),
        (".radar/setters/a.json", "damaged {}\n"),
        ("a.canvas", '{{"port": {}}}\n'),
    ],
)
def test_a_real_conflict_keeps_both_sides_between_marks(path, form):
    base, ours, theirs = (form.format(port) for port in (80, 82, 81))
    result = merge(path, base, ours, theirs)
    assert result.conflict
    assert merge_marks.sides(result.data.decode()) == (ours, theirs)


def test_one_key_added_in_two_places_is_a_conflict_that_git_would_not_see():
    form = "---\n{}a: 1\nb: 2\nc: 3\n{}---\n"
    ours, theirs = form.format("status: x\n", ""), form.format("", "status: y\n")
    result = merge("a.md", form.format("", ""), ours, theirs)
    assert result.conflict
    assert merge_marks.sides(result.data.decode()) == (ours, theirs)


def test_what_is_no_text_is_left_alone():
    result = driver.merge("a.md", b"", b"\xff\xfe\x01", b"b", lambda _: False)
    assert result.conflict
    assert result.data == b"\xff\xfe\x01"


def test_a_side_that_changed_only_the_encoding_keeps_that():
    ours = "Größe\r\n".encode("utf-8-sig")
    theirs = "Größe\n\nÜbrig\n".encode("cp1252")
    result = driver.merge("a.md", "Größe\n".encode("cp1252"), ours, theirs, lambda _: False)
    assert result.data == "Größe\r\n\r\nÜbrig\r\n".encode("utf-8-sig")


@pytest.mark.parametrize(
    "path, base, other",
    [
        ("a.md", "Key hunter22 here\n", "Key hunter22 here\n" + entry("a", "hunter22 works")),
        ("a.md", "Key hunter22 here\n", "The key hunter22 is here\n"),
        ("a.md", "hunter22\n", "Key: hunter22\n"),
        ("board.md", board(card("finding:: hunter22")), board("", card("finding:: hunter22"))),
        (".radar/review/1.json", '{"reason": "hunter22"}', '{"reason": "hunter22", "a": 1}'),
    ],
)
def test_redacted_text_does_not_come_back(path, base, other):
    result = merged(path, base, base.replace("hunter22", "[secret]"), other)
    assert result.strip() == other.replace("hunter22", "[secret]").strip()


def test_redacted_text_is_not_between_the_marks_either():
    result = merge("a.md", "a hunter22\n\nb\n", "a [secret]\n\nc\n", "a hunter22\n\nd hunter22\n")
    assert result.conflict
    assert b"hunter22" not in result.data


def test_two_notes_with_one_name_lose_neither():
    one = "---\ntitle: One\ntags: [a]\n---\n# Monday\n\n```\nfirst\n```\n"
    other = "---\ntitle: Two\ntags: [b]\nscope: project\n---\n# Monday\n\n```\nsecond\n```\n"
    result = Note("a.md", merged("a.md", "", one, other).encode())
    assert result.body == "# Monday\n\n```\nfirst\n```\n\n```\nsecond\n```\n"
    assert result.header.values == {"title": "One", "tags": ["a", "b"], "scope": "project"}
    assert "# title: Two" in result.text


@pytest.mark.parametrize("shared, winner", [("", "nas"), ("laptop", "laptop")])
def test_a_pushed_claim_stands_and_otherwise_the_earlier(shared, winner):
    sides = (board(card()), board("", card(EARLY)), board("", card(LATE)))
    (found,) = Board(merged("board.md", *sides, shared)).cards
    assert [claim.machine for claim in found.claims] == [winner]
    assert {one.machine for one in found.signatures("lost-claim")} == {"nas", "laptop"} - {winner}
    (warning,) = merge("board.md", *sides, shared).warnings
    assert f"{winner} keeps 3fa9c0" in warning


def test_a_finished_card_ends_the_other_claim():
    finished = card(LATE, "done-by:: laptop (codex) 2026-05-14T11:00:00Z", box="x")
    sides = (board(card()), board("", card(EARLY)), board(done=finished))
    (found,) = Board(merged("board.md", *sides)).cards
    assert (found.lane.name, found.head["box"]) == ("Done", "x")
    assert [one.machine for one in found.signatures("lost-claim")] == ["nas"]


def test_two_cards_with_one_id_are_told_apart_and_keep_their_later_changes():
    first = card("added-by:: nas (codex) 2026-05-14T09:00:00Z")
    second = card("added-by:: laptop (codex) 2026-05-14T10:00:00Z", title="Other")
    both = merged("board.md", board(), board(first), board(second))
    rebased = merged("board.md", board(second), both, board("", f"{second}\t{LATE}\n"))
    found = {one.title: one for one in Board(rebased).cards}
    assert found["Mount"].id == "3fa9c0" != found["Other"].id
    assert (bool(found["Mount"].claims), bool(found["Other"].claims)) == (False, True)


def test_a_persons_order_a_renamed_lane_and_a_removal_are_kept():
    a, b, c, d = (card(title=name, id=name) for name in "abcd")
    by_hand = board(c + a, waiting="Blocked")
    moved = board(a + b + c).replace("## Waiting\n\n", f"## Waiting\n\n{d}")
    result = merged("board.md", board(a + b + c), by_hand, moved)
    assert result == by_hand.replace("## Blocked\n\n", f"## Blocked\n\n{d}")


def test_a_change_outlives_the_removal_of_its_card():
    noted = board(card("note:: still needed"))
    assert merged("board.md", board(card()), board(), noted) == noted


def test_two_new_boards_in_two_languages_become_one():
    one = edit.blank("en").replace("## Open\n\n", "## Open\n\n" + card(id="a"))
    other = edit.blank("de").replace("## Offen\n\n", "## Offen\n\n" + card(id="b"))
    result = Board(merged("board.md", "", one, other))
    assert [len(lane.cards) for lane in result.lanes] == [2, 0, 0]


def test_settings_merge_by_key_and_both_ignore_lists_hold():
    one = create.MARKER_TEXT.replace("[]", '["diary"]').replace('"en"', '"de"') + "[t]\nx = 1\n"
    other = create.MARKER_TEXT.replace("[]", '[\n  "büro",\n]') + "claim_hours = 3\n"
    result = tomllib.loads(merged("notes/.radar/vault.toml", "", one, other))
    assert sorted(result["ignore"]) == ["büro", "diary"]
    assert (result["language"], result["claim_hours"], result["t"]) == ("de", 3, {"x": 1})


def test_lists_signs_and_pages():
    assert merged(".radar/muted.txt", "a\nb\n", "b\nc\n", "a\nb\nd\n") == "b\nd\nc\n"
    assert merged(".radar/redacted", "", "one", "other") not in ("one", "other")
    page = "---\nradar_report: generated\n---\n{}\n"
    sides = [page.format(f"2026-05-{day}") for day in (11, 12, 13)]
    assert merged("reports/janitor.md", *sides) == sides[2]


def test_a_decision_stands_over_an_open_item_and_two_opposite_ones_wait():
    path = ".radar/review/0a1b2c3d.json"
    raised = {"state": "open", "reason": "Mine"}
    accepted = {"state": "accepted", "retired": 0}
    result = json.loads(merged(path, "", json.dumps(raised), json.dumps(accepted)))
    assert result == {**accepted, "overruled": [raised]}
    assert merge(path, "", json.dumps(accepted), json.dumps({**accepted, "retired": 1})).conflict


def test_a_setter_stays_with_its_value():
    early = {"by": "human:a", "at": "2026-05-14T09:00:00Z", "value": "x"}
    late = {"by": "codex", "at": "2026-05-14T10:00:00Z", "value": "y"}
    one, other = json.dumps({"status": early, "type": early}), json.dumps({"status": late})
    assert json.loads(merged(".radar/setters/a.json", "", one, other)) == {
        "status": late,
        "type": early,
    }


def test_a_mask_typed_by_hand_removes_nothing_else():
    base = "Key: in the safe\n\nThe will is in the safe.\n"
    one = base.replace("Key: in the safe", "Key: [secret]")
    assert merged("a.md", base, one, base + entry("a", "x")) == one + entry("a", "x")


def test_a_bug_still_leaves_both_sides_in_the_file(monkeypatch, fresh_machine):
    monkeypatch.setattr(driver.notes, "prose", None)
    result = merge("a.md", "", "Ours\n", "Theirs\n")
    assert result.conflict
    assert merge_marks.sides(result.data.decode()) == ("Ours\n", "Theirs\n")
