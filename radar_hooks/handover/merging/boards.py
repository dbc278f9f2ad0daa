"""Merge a board. Cards that travelled are lifted out, the rest is merged, and they are put back."""

import difflib
import hashlib
import itertools
from collections import Counter
from typing import TypeVar

from radar_hooks.handover.board import edit, roles
from radar_hooks.handover.board.card import Card, Lane
from radar_hooks.handover.board.parse import Board
from radar_hooks.handover.merging import cards, choices, lines
from radar_hooks.handover.merging.cards import IsShared, LaneKey, Placed, Version
from radar_hooks.handover.merging.choices import Conflict

T = TypeVar("T")
CardKey = tuple[tuple[str, str], int]

_ID_LENGTH = 6


class _Side:
    def __init__(self, text: str, base: "_Side | None" = None) -> None:
        self.board = Board(text)
        self.lanes: dict[LaneKey, Lane] = _lanes(self.board, list(base.lanes) if base else [])
        lane_keys = {id(lane): key for key, lane in self.lanes.items()}
        keys = choices.numbered(map(_identity, self.board.cards))
        self.cards = {
            key: Version(lane_keys[id(card.lane)], card)
            for key, card in zip(keys, self.board.cards, strict=True)
        }

    def order(self, lane: LaneKey) -> list[CardKey]:
        return [key for key, version in self.cards.items() if version.lane == lane]

    def unmoved(self, base: "_Side") -> set[CardKey]:
        return {key for lane in base.lanes for key in _common(base.order(lane), self.order(lane))}

    def frame(self, staying: dict[CardKey, Placed]) -> list[str]:
        """Return the board's lines with only these cards, each as one piece."""
        found = list(self.board.lines)
        for key, (_, card) in reversed(self.cards.items()):
            found[card.start : card.end] = ["".join(staying[key].lines)] if key in staying else []
        return found


def _identity(card: Card) -> tuple[str, str]:
    """Two machines may draw one id. Their cards still differ in who added them."""
    added = card.detail("added-by")
    return card.id[:_ID_LENGTH] if added else card.id, added


def _lanes(board: Board, known: list[LaneKey]) -> dict[LaneKey, Lane]:
    """A lane that was renamed keeps the key that it has among the `known` ones."""
    names = [
        lane.role if lane.role and board.lane_for(lane.role) is lane else f"# {lane.name}"
        for lane in board.lanes
    ]
    keys = choices.numbered(names)
    for tag, start, end, first, last in difflib.SequenceMatcher(None, known, keys).get_opcodes():
        is_renamed = tag == "replace" and end - start == last - first
        if is_renamed and not {*known[start:end]} & {*keys} and not {*keys[first:last]} & {*known}:
            keys[first:last] = known[start:end]
    return dict(zip(keys, board.lanes, strict=True))


def _common(one: list[T], other: list[T]) -> list[T]:
    matches = difflib.SequenceMatcher(None, one, other, autojunk=False).get_matching_blocks()
    return [item for match in matches for item in one[match.a : match.a + match.size]]


def merge(base: str, one: str, other: str, newline: str, is_shared: IsShared) -> str:
    old = _Side(base)
    first, second = _Side(one, old), _Side(other, old)
    merged = _with_own_ids(_cards(old, first, second, is_shared), first, second)
    unmoved = [first.unmoved(old), second.unmoved(old)]
    staying = {key: card for key, card in merged.items() if key in unmoved[0] and key in unmoved[1]}
    frames = [side.frame(staying) for side in (old, first, second)]
    if not base:
        frames[0] = _first_frame(frames[1], frames[2])
    text = "".join(lines.merge(frames[0], frames[1], frames[2], newline))

    for lane in dict.fromkeys(card.lane for card in merged.values()):
        # A card stands where the side that moved it has put it.
        orders = [
            [key for key in side.order(lane) if key in staying or key not in kept]
            for side, kept in zip((first, second), unmoved, strict=True)
        ]
        order = choices.woven(choices.woven(*orders), first.order(lane) + second.order(lane))
        order = [key for key in dict.fromkeys(order) if key in merged and merged[key].lane == lane]
        text = _filled(text, old, lane, [(merged[key], key in staying) for key in order], newline)
    if len(Board(text).cards) != len(merged):
        raise Conflict
    return text


def _cards(old: _Side, first: _Side, second: _Side, is_shared: IsShared) -> dict[CardKey, Placed]:
    merged = {}
    for key in first.cards | second.cards:
        base = old.cards.get(key)
        sides = [side.cards[key] for side in (first, second) if key in side.cards]
        changed = [side for side in sides if not base or side.words != base.words]
        if len(changed) == 2 and changed[0].words != changed[1].words:
            merged[key] = cards.merge(base, changed[0], changed[1], is_shared)
        elif changed:  # a change outlives a removal
            merged[key] = changed[0].placed
        elif base and len(sides) == 2:
            merged[key] = choices.pick(base.placed, sides[0].placed, sides[1].placed)
    return merged


def _with_own_ids(merged: dict[CardKey, Placed], *sides: _Side) -> dict[CardKey, Placed]:
    """Of two cards that were given one id, the later gets two more characters."""
    doubles = {
        name
        for side in sides
        for name, count in Counter(card.id for card in side.board.cards).items()
        if count > 1
    }
    taken = set()
    for key in sorted(merged, key=lambda key: (choices.latest_stamp(key[0][1]), key)):
        lane, (title, *details) = merged[key]
        words, caret, name = title.rstrip().rpartition(" ^")
        if caret and name == key[0][0] and name in taken and name not in doubles:
            more = hashlib.sha256(key[0][1].encode(errors="replace")).hexdigest()[:2]
            title = f"{words}{caret}{name}{more}{title[len(title.rstrip()) :]}"
            merged[key] = Placed(lane, [title, *details])
        taken.add(name)
    return merged


def _first_frame(one: list[str], other: list[str]) -> list[str]:
    """Stand in for the base of a board that both sides made. Our empty one gives way to any."""
    for frame in (one, other):
        for language in ("en", "de"):
            blank = Board(edit.blank(language))
            if "".join(frame).split() == "".join(blank.lines[blank.first :]).split():
                return frame
    return _common(one, other)


def _filled(
    text: str, old: _Side, key: LaneKey, wanted: list[tuple[Placed, bool]], newline: str
) -> str:
    """Put a lane's cards in, around those that are there."""
    place = 0
    for is_there, run in itertools.groupby(wanted, key=lambda pair: pair[1]):
        waiting = [card.lines for card, _ in run]
        if is_there:
            place += len(waiting)
            continue
        while waiting:
            board = Board(text)
            lane = _lanes(board, list(old.lanes)).get(key)
            if lane and lane.cards:
                count = len(waiting)
                text = edit.put_many(board, lane, place, waiting, newline)
            else:
                lane = lane or board.lane_for(roles.OPEN)  # the other side may have removed it
                if not lane:
                    raise Conflict
                count = 1
                text = edit.put(board, lane, edit.unindented(waiting[0]), newline)
            place += count
            del waiting[:count]
    return text
