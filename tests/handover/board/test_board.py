import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from support.claims import race, writer
from support.machine import CLI, write_notes

from radar_hooks.core.decoding import decode
from radar_hooks.core.errors import Refused
from radar_hooks.handover.board import add, claim, done, move, overview, release
from radar_hooks.handover.board.parse import Board
from radar_hooks.vault.context import Context

PLUGIN = """---

kanban-plugin: basic

---

## Zu erledigen

- [ ] Eins #for/alpha ^k7f3
    Details, siehe HEAD
    ```
    ## no lane
    - no card
    ```
- [ ] Zwei
- [ ] Zwei


## In Arbeit (3)



## Fertig

**Fertiggestellt**
- [x] Drei


***

## Archiv

- [x] Vier

%% kanban:settings
```
{"kanban-plugin":"basic"}
```
%%"""
BY_HAND = (
    "# Plan\n\nSome prose.\n\n## Ideas\n* one\n  more\n\nBetween.\n\n* two\n"
    "## Later\nOnly prose.\n## Last\n1. three"
)
LOOSE = (
    "Offen\n-----\n\n  - [ ] Eins\n    mehr\n  - [ ] Zwei\nDer Treiber fehlt.\n\n"
    "In Arbeit\n---------\n"
    "Erledigt\n--------\n\n### Mai\n\n- Alt\n"
)
STEPS = st.lists(
    st.tuples(st.sampled_from(["add", "claim", "release", "done", "move"]), st.integers(0, 99)),
    max_size=8,
)


def foreign(raw):
    board = Board(raw)
    in_cards = {number for card in board.cards for number in range(card.start, card.end)}
    outside = [
        line.strip()
        for number, line in enumerate(board.lines)
        if number not in in_cards and line.strip()
    ]
    return outside, Counter(
        line.strip() for card in board.cards for line in card.lines[1:] if "::" not in line
    )


def take_step(folder, verb, card_id, lane):
    """Do one operation, and check that it has its effect, or is refused for a known reason."""

    def shown():
        (card,) = [card for card in overview.load(who.vault).cards if card.id == card_id]
        return card

    who = writer(folder)
    before = shown()
    if verb == "claim" and (before.is_done or before.claims):
        with pytest.raises(Refused, match=r"is done|is claimed"):
            claim.claim(who, card_id)
    elif verb == "claim":
        claim.claim(who, card_id)
        assert [holder.machine for holder in shown().claims] == ["alpha"]
        assert shown().lane.role == "doing"
    elif verb == "release" and (before.is_done or not before.claims):
        with pytest.raises(Refused, match=r"is done|is not claimed"):
            release.release(who, card_id)
    elif verb == "release":
        release.release(who, card_id)
        assert shown().claims == []
    elif verb == "done":
        done.done(who, card_id, "fine ^z")
        assert shown().is_done
        assert shown().details("result")[-1] == "fine `^z`"
    else:
        move.move(who, card_id, lane)
        assert shown().lane.name == lane


@settings(max_examples=60)
@example(PLUGIN, "\n", "utf-8", [("claim", 1), ("release", 1), ("move", 1), ("done", 1)])
@given(
    st.sampled_from([PLUGIN, BY_HAND, LOOSE]),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["utf-8", "utf-16"]),
    STEPS,
)
def test_any_commands_keep_every_card_once_and_all_foreign_text(
    no_waiting, text, newline, encoding, steps
):
    with tempfile.TemporaryDirectory() as name:
        folder = write_notes(
            Path(name),
            {".radar/vault.toml": "", "board.md": text.replace("\n", newline).encode(encoding)},
        )
        cards = [card.id for card in Board(text).cards]
        for verb, number in steps:
            lanes = overview.cards(Context.of(name))["lanes"]
            if verb == "add":
                cards.append(
                    add.add(writer(folder), "## x\n- y ^k7f3", "see HEAD^2", "%% kanban:settings")[
                        "id"
                    ]
                )
            else:
                lane = lanes[number // 7 % len(lanes)]
                take_step(folder, verb, cards[number % len(cards)], lane)
        raw = decode((folder / "board.md").read_bytes()).raw
    assert sorted(card.id for card in Board(raw).cards) == sorted(cards)
    (before, details), (after, kept) = foreign(text), foreign(raw)
    assert [line for line in after if line not in ("## Doing", "## Done")] == before
    assert kept == details
    assert "\n" not in raw.replace(newline, "")
    assert "HEAD^2\n" not in raw


def test_a_move_changes_no_other_byte(machine, vault):
    write_notes(vault, {"board.md": PLUGIN})
    card = PLUGIN[PLUGIN.index("- [ ] Eins") : PLUGIN.index("- [ ] Zwei")]
    machine.run("board", "move", "k7f3", "in arbeit")
    assert (vault / "board.md").read_text() == PLUGIN.replace(card, "").replace(
        "(3)\n\n", f"(3)\n\n{card}"
    )
    assert "board add" in machine.run("append", "board", stdin="- [ ] x", code=1).stderr
    assert "In Arbeit (1)" in machine.as_person("board", "list")


def test_a_card_goes_from_one_machine_to_another(machine, second_machine, vault):
    card = machine.json(
        "board",
        "add",
        "Repair",
        "--finding",
        "old fstab",
        "--done-when",
        "it mounts",
        "--for",
        "beta",
    )["id"]
    assert card not in machine.briefing()
    assert (
        f"{card} [open] Repair; finding: old fstab; done when: it mounts"
        in second_machine.briefing()
    )
    assert "meant for beta" in machine.run("board", "claim", card, code=1).stderr
    second_machine.run("board", "claim", card)
    assert f"{card} [claimed here" in second_machine.briefing()
    for verb in ("claim", "release", "done"):
        assert "claimed by beta" in machine.run("board", verb, card, code=1).stderr
    machine.run("board", "claim", card, "--take-over", "--any-machine")
    machine.run("board", "done", card, stdin="Mounted by UUID")
    (done,) = second_machine.json("board", "list")["cards"]
    assert [done[key] for key in ("lane", "for", "claimed_by", "result")] == [
        "Done",
        "beta",
        "alpha",
        "Mounted by UUID",
    ]
    assert (
        f"**Complete**\n- [x] Repair #for/beta ^{card}\n\tfinding:: old fstab\n"
        in (vault / "board.md").read_text()
    )


def test_old_and_double_claims_are_shown_and_left_alone(machine, vault):
    board = "## Doing\n- [ ] One ^a1\n\tclaimed-by:: {} (agent) 2020-01-01T00:00:00Z\n"
    copy = "board.sync-conflict-20260818-173636-D4LGQYW.md"
    write_notes(vault, {"board.md": board.format("alpha"), copy: board.format("beta")})
    listed = machine.json("board", "list")
    assert listed["cards"][0]["old_claim"]
    assert "double claim: a1 is claimed by alpha and beta" in listed["problems"]


@pytest.mark.slow
def test_of_simultaneous_claims_one_wins(tmp_path, drives):
    (tmp_path / "share").mkdir()
    assert (
        race(tmp_path / "share", [drives.mount(tmp_path / "share").path for _ in range(2)], 6, 4)
        == 4
    )


def board_in(folder, text):
    write_notes(folder, {".radar/vault.toml": "", "board.md": text})
    return [card.id for card in Board(text).cards]


def test_a_loosely_written_board_works_as_it_is(tmp_path):
    one, two, _ = board_in(tmp_path, LOOSE)
    assert [
        (card["lane"], card["title"], card["done"])
        for card in overview.cards(Context.of(tmp_path))["cards"]
    ] == [
        ("Offen", "Eins", False),
        ("Offen", "Zwei", False),
        ("Mai", "Alt", True),
    ]
    add.add(writer(tmp_path), "Drei", "f", "d")
    move.move(writer(tmp_path), two, "In Arbeit")
    move.move(writer(tmp_path), one, "In Arbeit")
    text = (tmp_path / "board.md").read_text()
    assert text.startswith("Offen\n-----\n\n  - [ ] Drei ^")
    assert "\n      finding:: f\n" in text
    assert (
        "In Arbeit\n---------\n- [ ] Zwei\nDer Treiber fehlt.\n- [ ] Eins\n  mehr\n\nErledigt\n"
        in text
    )


def test_a_title_is_no_lane_and_a_rule_makes_none():
    board = Board("# Todo\n## Ideas\n- One\nmore\n---\n## Open\n")
    assert [(lane.name, lane.role) for lane in board.lanes] == [
        ("Todo", ""),
        ("Ideas", ""),
        ("Open", "open"),
    ]


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_reopened_card_starts_afresh(tmp_path, by_hand):
    (card,) = board_in(tmp_path, "## Open\n- [ ] One\n## Done\n")
    claim.claim(writer(tmp_path), card)
    done.done(writer(tmp_path), card, "first")
    assert done.done(writer(tmp_path), card, "second")["result"] == "second"
    if by_hand:
        text = (
            (tmp_path / "board.md").read_text().replace("## Done", "## Next").replace("[x]", "[ ]")
        )
        board_in(tmp_path, text + "## Done\n")
    else:
        move.move(writer(tmp_path), card, "open")
    (shown,) = overview.cards(Context.of(tmp_path))["cards"]
    assert (shown["done"], shown["claimed_by"], shown["result"]) == (False, None, "")
    assert claim.claim(writer(tmp_path, "beta"), card)["claimed_by"] == "beta"
    with pytest.raises(Refused, match="claimed by beta"):
        move.move(writer(tmp_path), card, "done")
    finished = move.move(writer(tmp_path), card, "done", take_over=True)
    assert (finished["done"], finished["result"]) == (True, "")
    assert "earlier-result:: second" in (tmp_path / "board.md").read_text()


CLAIMED = "- [ ] One ^a1\n\tclaimed-by:: {} (agent) 2026-01-01T00:00:00Z\n"
BASE = "||||||| base\n- [ ] Old ^c3\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("base", ["", BASE])
def test_both_sides_of_a_merge_are_listed(tmp_path, base, newline):
    ours, theirs = CLAIMED.format("alpha"), CLAIMED.format("beta") + "## Later\n- [ ] Two ^b2\n"
    text = f"## Doing\n<<<<<<< HEAD\n{ours}{base}=======\n{theirs}>>>>>>> 1a2b3c\n"
    board_in(tmp_path, text.replace("\n", newline))
    listed = overview.cards(Context.of(tmp_path))
    assert [(card["id"], card["claimed_by"]) for card in listed["cards"]] == [
        ("a1", "alpha"),
        ("b2", None),
    ]
    assert listed["lanes"] == ["Doing", "Later"]
    assert "merge marks from line 2" in listed["problems"][0]
    assert listed["problems"][1:] == ["double claim: a1 is claimed by alpha and beta"]


@pytest.mark.parametrize(
    "marks", [f"<<<<<<< HEAD\na\n{BASE}=======\nb\n>>>>>>> x\n", ">>>>>>> left over\n"]
)
@pytest.mark.parametrize(
    "before", ["kanban-plugin: basic", "- [ ] Zwei", "- [x] Vier", '{"kanban-plugin"']
)
def test_no_action_changes_a_board_with_merge_marks_anywhere(tmp_path, before, marks):
    text = PLUGIN.replace(before, marks + before, 1)
    board_in(tmp_path, text)
    calls = [(add.add, "New", "found", "done"), (move.move, "k7f3", "Fertig")]
    calls += [(action, "k7f3") for action in (claim.claim, release.release, done.done)]
    for action, *arguments in calls:
        with pytest.raises(Refused, match="merge marks"):
            action(writer(tmp_path), *arguments)
    assert (tmp_path / "board.md").read_text() == text
    assert "merge marks" in overview.cards(Context.of(tmp_path))["problems"][0]


PIECES = [
    *(
        "## Open\n",
        "## Done\n",
        "### May\n",
        "**Complete**\n",
        "\n",
        "prose\n",
        "---\n",
        "```\n",
        "\t```\n",
    ),
    *("%%\n", "- [x] Shut %% ^d4\n"),
    *(
        "- [ ] Twin\n",
        "- [x] Twin\n",
        f"- [x] Twin ^{Board(chr(10).join(['# A', '- Twin'])).cards[0].id}\n",
    ),
    *(
        "- [x] Old ^a1\n- [x] Older ^b2\n",
        "- [ ] Again ^a1\n",
        "  - [ ] Inner\n",
        "\tresult:: fine\n",
    ),
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=14), st.sampled_from(["\n", "\r\n"]))
def test_the_live_cards_are_those_of_the_whole_board(pieces, newline):
    text = "".join(["## Open\n", *pieces]).replace("\n", newline)
    whole, live = Board(text), Board(text, live=True)
    expected = [
        (card.id, card.lane.name, card.lane.role, card.lines)
        for card in whole.cards
        if not card.is_done
    ]
    assert [
        (card.id, card.lane.name, card.lane.role, card.lines) for card in live.cards
    ] == expected


def test_done_cards_are_not_parsed_for_the_live_ones():
    done = "".join(f"- [x] Card ^{number}\n\tresult:: fine\n" for number in range(500))
    live = Board(f"## Open\n- [ ] One\n## Done\n{done}", live=True)
    assert len(live.lines) < 10
    assert len(live.passed_over) == 500


def test_a_card_for_an_unknown_machine_names_the_nearest(tmp_path):
    board_in(tmp_path, "## Open\n" + CLAIMED.format("nas"))
    write_notes(tmp_path, {".radar/machines/laptop.json": "{}"})
    for machine in ("Laptop", "nas", "alpha", ""):
        assert add.add(writer(tmp_path), "Card", "found", "done", machine)["warnings"] == []
    for _ in range(2):  # the first mistake does not make the name known
        added = add.add(writer(tmp_path), "Card", "found", "done", "labtop")
        assert added["for"] == "labtop"
        assert added["warnings"][0].endswith("the nearest is laptop")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
@pytest.mark.slow
def test_done_waits_for_a_slow_pipe_and_needs_no_stdin(machine, vault):
    write_notes(vault, {"board.md": "## Open\n- [ ] One ^a1\n- [ ] Two ^b2\n"})
    script = '(sleep 3; echo late) | "$0" board done a1 && "$0" board done b2 <&-'
    subprocess.run(["sh", "-c", script, CLI], env=machine.env, check=True)
    assert [
        (card["done"], card["result"]) for card in overview.cards(Context.of(vault))["cards"]
    ] == [
        (True, "late"),
        (True, ""),
    ]


def test_comments_on_the_board_are_kept_but_not_shown(tmp_path):
    hidden = "%%\n- [ ] hidden card\n## hidden lane\n%%\n"
    card = "- [ ] One %%hidden%% ^a1\n\tfinding:: seen <!-- hidden\n\tresult:: hidden -->\n"
    stray = "- [ ] Two ^b2\n\tfinding:: 100%% hidden\n\tdone-when:: seen\n"
    board_in(tmp_path, f"## Open\n{card}{stray}\n{hidden}\n## Doing\n")
    claim.claim(writer(tmp_path), "b2")
    add.add(writer(tmp_path), "Three", "printf %%s and `%%d`", "done")
    listed = overview.cards(Context.of(tmp_path))
    one, three, two = listed["cards"]
    assert "hidden" not in str(listed)
    assert (one["title"], one["finding"]) == ("One", "seen")
    assert (two["claimed_by"], two["done_when"], three["finding"]) == (
        "alpha",
        "seen",
        "printf `%%`s and `%%d`",
    )
    assert (tmp_path / "board.md").read_text().count("hidden") == 6


@pytest.mark.parametrize(
    "act",
    [
        lambda who, seen: move.move(who, "a1", "Done", expect_version=seen),
        lambda who, seen: done.done(who, "a1", expect_version=seen),
        lambda who, seen: release.release(who, "a1", expect_version=seen),
    ],
)
def test_only_a_change_to_the_card_itself_stops_whoever_expects_its_version(tmp_path, act):
    text = "## Open\n- [ ] Other\n## Doing\n- [ ] Mount ^a1\n\tclaimed-by:: alpha\n## Done\n"
    write_notes(tmp_path, {".radar/vault.toml": "", "board.md": text})
    seen = overview.cards(Context.of(tmp_path))["cards"][1]["version"]
    for changed in (text.replace("alpha", "alpha (codex)"), text.replace("## Doing\n", "")):
        write_notes(tmp_path, {"board.md": changed})
        with pytest.raises(Refused, match="has changed since it was shown"):
            act(writer(tmp_path), seen)
        assert (tmp_path / "board.md").read_text() == changed
    saved_by_plugin = text.replace("Other", "Another").replace("\t", "    ").replace("\n", "\r\n")
    write_notes(tmp_path, {"board.md": saved_by_plugin.encode()})
    assert act(writer(tmp_path), seen)["changed"]
