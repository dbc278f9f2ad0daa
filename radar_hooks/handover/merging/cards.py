"""Merge one card that both sides have changed."""

from collections.abc import Callable
from typing import NamedTuple

from radar_hooks.handover.board import roles
from radar_hooks.handover.board.card import LOST_CLAIM, SIGNED_KEYS, Card, detail_key
from radar_hooks.handover.merging import choices
from radar_hooks.handover.merging.choices import Conflict

LaneKey = tuple[str, int]
IsShared = Callable[[str], bool]  # whether other machines can have seen this claim

_ADDED_KEYS = (*SIGNED_KEYS, LOST_CLAIM, "note", "result")  # a card may have any number of these
_ROLES = (roles.OPEN, "", roles.DOING, roles.DONE, roles.ARCHIVE)


class Placed(NamedTuple):
    lane: LaneKey
    lines: list[str]


class Version(NamedTuple):
    lane: LaneKey
    card: Card

    @property
    def placed(self) -> Placed:
        return Placed(self.lane, self.card.lines)

    @property
    def words(self) -> tuple[LaneKey, list[str]]:
        """They stay the same when the Kanban plugin only indents the card anew."""
        return self.lane, "".join(self.card.lines).split()[1:]


def merge(base: Version | None, one: Version, other: Version, is_shared: IsShared) -> Placed:
    old = base.card if base else None

    def new_claims(side: Version) -> list[str]:
        rival = other if side is one else one
        known = rival.card.details("claimed-by") + (old.details("claimed-by") if old else [])
        return [claim for claim in side.card.details("claimed-by") if claim not in known]

    def has_finished(side: Version) -> bool:
        return side.card.is_done and not (old and old.is_done)

    def weight(side: Version) -> tuple[object, ...]:
        claims = new_claims(side)
        has_moved = not base or side.lane != base.lane
        # Whoever has pushed a claim was told that it holds. Otherwise the earlier one stands.
        is_contested = bool(new_claims(one) and new_claims(other))
        return (
            not has_finished(side),
            not claims,
            not (is_contested and is_shared(claims[0])),
            [choices.latest_stamp(claim) for claim in claims],
            not has_moved,
            -_ROLES.index(side.card.lane.role),
        )

    winner, loser = sorted([one, other], key=weight)
    details = _details(old, winner.card, loser.card)
    if new_claims(winner) or has_finished(winner):
        details = [_as_lost(line, new_claims(loser)) for line in details]
    standing = new_claims(winner)
    details = [line for line in details if not _says(line, LOST_CLAIM, standing)]
    repeats = {line for line in details if detail_key(line) == LOST_CLAIM}
    details = [line for line, count in choices.numbered(details) if not (count and line in repeats)]
    return Placed(winner.lane, [_title(old, winner.card, loser.card), *details])


def _says(line: str, key: str, values: list[str]) -> bool:
    return detail_key(line) == key and line.partition("::")[2].strip() in values


def _as_lost(line: str, claims: list[str]) -> str:
    if not _says(line, "claimed-by", claims):
        return line
    key, colons, rest = line.partition("::")
    return key[: -len("claimed-by")] + LOST_CLAIM + colons + rest


def _title(old: Card | None, winner: Card, loser: Card) -> str:
    def words(card: Card | None) -> str:
        return card.head["text"].removesuffix(f"^{card.own_id}").rstrip() if card else ""

    if choices.clash(words(old), words(winner), words(loser)):
        raise Conflict
    text = choices.pick(words(old), words(winner), words(loser))
    own_id = choices.pick(old.own_id if old else "", winner.own_id, loser.own_id)
    if own_id:
        text = f"{text} ^{own_id}"
    line = winner.lines[0]
    head = winner.head
    start = line[: head.start("text")]
    if old and head["box"] and loser.head["box"] and winner.lane.name == loser.lane.name:
        box = choices.pick(old.head["box"], head["box"], loser.head["box"])
        start = start[: head.start("box")] + box + start[head.end("box") :]
    return f"{start}{text}{line[head.end('text') :]}"


def _details(old: Card | None, winner: Card, loser: Card) -> list[str]:
    def by_words(card: Card | None) -> dict[tuple[str, int], str]:
        lines = card.lines[1:] if card else []
        return dict(zip(choices.numbered(line.strip() for line in lines), lines, strict=True))

    base, one, other = by_words(old), by_words(winner), by_words(loser)
    prose = [{key for key, line in side.items() if _is_prose(line)} for side in (base, one, other)]
    is_rewritten_twice = prose[0] - prose[1] - prose[2]
    if is_rewritten_twice and prose[1] - prose[0] - prose[2] and prose[2] - prose[0] - prose[1]:
        raise Conflict
    shifted = {key: winner.margin + line.removeprefix(loser.margin) for key, line in other.items()}
    written = shifted | one
    merged = [written[key] for key in choices.members(list(base), list(one), list(other))]
    notes = iter(sorted((line for line in merged if _is_dated_note(line)), key=_date))
    return [next(notes) if _is_dated_note(line) else line for line in merged]


def _is_prose(line: str) -> bool:
    return bool(line.strip()) and detail_key(line).removeprefix("earlier-") not in _ADDED_KEYS


def _is_dated_note(line: str) -> bool:
    return detail_key(line) == "note" and bool(_date(line))


def _date(note: str) -> str:
    signature, _, _ = note.partition("::")[2].partition(": ")
    return choices.latest_stamp(signature)
