import contextlib
import tempfile
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.claims import race, writer
from support.machine import write_notes

from radar_hooks.base.decoding import decode
from radar_hooks.base.errors import Refused
from radar_hooks.board import actions, overview
from radar_hooks.board.kanban import Board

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
    "# Plan\n\nSome prose.\n\n## Ideas\n* one\n  more\n\nBetween.\n\n* two\n## Later\nOnly prose.\n## Last\n1. three"
)
LOOSE = (
    "Offen\n-----\n\n  - [ ] Eins\n    mehr\n  - [ ] Zwei\nDer Treiber fehlt.\n\nIn Arbeit\n---------\n"
    "Erledigt\n--------\n\n### Mai\n\n- Alt\n"
)
STEPS = st.lists(
    st.tuples(st.sampled_from(["add", "claim", "release", "done", "move"]), st.integers(0, 99)), max_size=8
)


def foreign(raw):
    board = Board(raw)
    in_cards = {number for card in board.cards for number in range(card.start, card.end)}
    outside = [line.strip() for number, line in enumerate(board.lines) if number not in in_cards and line.strip()]
    return outside, Counter(line.strip() for card in board.cards for line in card.lines[1:] if "::" not in line)


@settings(max_examples=60)
@given(
    st.sampled_from([PLUGIN, BY_HAND, LOOSE]),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["utf-8", "utf-16"]),
    STEPS,
)
def test_any_commands_keep_every_card_once_and_all_foreign_text(text, newline, encoding, steps):
    with tempfile.TemporaryDirectory() as name:
        folder = write_notes(
            Path(name), {".radar/vault.toml": "", "board.md": text.replace("\n", newline).encode(encoding)}
        )
        cards = [card.id for card in Board(text).cards]
        for verb, number in steps:
            lanes = overview.cards(name)["lanes"]
            if verb == "add":
                cards.append(actions.add(writer(folder), "## x\n- y ^k7f3", "see HEAD^2", "%% kanban:settings")["id"])
            else:
                with contextlib.suppress(Refused):
                    more = {"move": [lanes[number // 7 % len(lanes)]], "done": ["fine ^z"]}.get(verb, [])
                    getattr(actions, verb)(writer(folder), cards[number % len(cards)], *more)
        raw = decode((folder / "board.md").read_bytes()).raw
    assert sorted(card.id for card in Board(raw).cards) == sorted(cards)
    (before, details), (after, kept) = foreign(text), foreign(raw)
    assert [line for line in after if line not in ("## Doing", "## Done")] == before and kept == details
    assert "\n" not in raw.replace(newline, "") and "HEAD^2\n" not in raw


def test_a_move_changes_no_other_byte(machine, vault):
    write_notes(vault, {"board.md": PLUGIN})
    card = PLUGIN[PLUGIN.index("- [ ] Eins") : PLUGIN.index("- [ ] Zwei")]
    machine.run("board", "move", "k7f3", "in arbeit")
    assert (vault / "board.md").read_text() == PLUGIN.replace(card, "").replace("(3)\n\n", f"(3)\n\n{card}")
    assert "board add" in machine.run("append", "board", stdin="- [ ] x", code=1).stderr
    assert "In Arbeit (1)" in machine.as_person("board", "list")


def test_a_card_goes_from_one_machine_to_another(machine, other, vault):
    card = machine.json(
        "board", "add", "Repair", "--finding", "old fstab", "--done-when", "it mounts", "--for", "beta"
    )["id"]
    assert card not in machine.briefing()
    assert f"{card} [open] Repair; finding: old fstab; done when: it mounts" in other.briefing()
    assert "meant for beta" in machine.run("board", "claim", card, code=1).stderr
    other.run("board", "claim", card)
    assert f"{card} [claimed here" in other.briefing()
    for verb in ("claim", "release", "done"):
        assert "claimed by beta" in machine.run("board", verb, card, code=1).stderr
    machine.run("board", "claim", card, "--take-over", "--any-machine")
    machine.run("board", "done", card, stdin="Mounted by UUID")
    (done,) = other.json("board", "list")["cards"]
    assert [done[key] for key in ("lane", "for", "claimed_by", "result")] == [
        "Done",
        "beta",
        "alpha",
        "Mounted by UUID",
    ]
    assert f"**Complete**\n- [x] Repair #for/beta ^{card}\n\tfinding:: old fstab\n" in (vault / "board.md").read_text()


def test_old_and_double_claims_are_shown_and_left_alone(machine, vault):
    board = "## Doing\n- [ ] One ^a1\n\tclaimed-by:: {} (agent) 2020-01-01T00:00:00Z\n"
    copy = "board.sync-conflict-20260818-173636-D4LGQYW.md"
    write_notes(vault, {"board.md": board.format("alpha"), copy: board.format("beta")})
    listed = machine.json("board", "list")
    assert listed["cards"][0]["old_claim"] and "double claim: a1 is claimed by alpha and beta" in listed["problems"]


def test_of_simultaneous_claims_one_wins(tmp_path, drives):
    (tmp_path / "share").mkdir()
    assert race(tmp_path / "share", [drives.mount(tmp_path / "share").path for _ in range(2)], 6, 4) == 4


def board_in(folder, text):
    write_notes(folder, {".radar/vault.toml": "", "board.md": text})
    return [card.id for card in Board(text).cards]


def test_a_loosely_written_board_works_as_it_is(tmp_path):
    one, two, _ = board_in(tmp_path, LOOSE)
    assert [(card["lane"], card["title"], card["done"]) for card in overview.cards(str(tmp_path))["cards"]] == [
        ("Offen", "Eins", False),
        ("Offen", "Zwei", False),
        ("Mai", "Alt", True),
    ]
    actions.add(writer(tmp_path), "Drei", "f", "d")
    actions.move(writer(tmp_path), two, "In Arbeit")
    actions.move(writer(tmp_path), one, "In Arbeit")
    text = (tmp_path / "board.md").read_text()
    assert text.startswith("Offen\n-----\n\n  - [ ] Drei ^") and "\n      finding:: f\n" in text
    assert "In Arbeit\n---------\n- [ ] Zwei\nDer Treiber fehlt.\n- [ ] Eins\n  mehr\n\nErledigt\n" in text


def test_a_title_is_no_lane_and_a_rule_makes_none():
    board = Board("# Todo\n## Ideas\n- One\nmore\n---\n## Open\n")
    assert [(lane.name, lane.role) for lane in board.lanes] == [("Todo", ""), ("Ideas", ""), ("Open", "open")]


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_reopened_card_starts_afresh(tmp_path, by_hand):
    (card,) = board_in(tmp_path, "## Open\n- [ ] One\n## Done\n")
    actions.claim(writer(tmp_path), card)
    actions.done(writer(tmp_path), card, "first")
    assert actions.done(writer(tmp_path), card, "second")["result"] == "second"
    if by_hand:
        text = (tmp_path / "board.md").read_text().replace("## Done", "## Next").replace("[x]", "[ ]")
        board_in(tmp_path, text + "## Done\n")
    else:
        actions.move(writer(tmp_path), card, "open")
    (shown,) = overview.cards(str(tmp_path))["cards"]
    assert (shown["done"], shown["claimed_by"], shown["result"]) == (False, None, "")
    assert actions.claim(writer(tmp_path, "beta"), card)["claimed_by"] == "beta"
    with pytest.raises(Refused, match="claimed by beta"):
        actions.move(writer(tmp_path), card, "done")
    finished = actions.move(writer(tmp_path), card, "done", take_over=True)
    assert (finished["done"], finished["result"]) == (True, "")
    assert "earlier-result:: second" in (tmp_path / "board.md").read_text()
