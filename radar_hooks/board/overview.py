"""The board as it stands."""

import posixpath
import time
from collections import Counter
from typing import Any

from radar_hooks.base import local, secrets
from radar_hooks.base.decoding import decode
from radar_hooks.base.errors import RadarError, Refused, Unreachable
from radar_hooks.board import parse
from radar_hooks.board.parse import Board, Card
from radar_hooks.markdown import dates, merge_marks
from radar_hooks.vault import listing, marker, names, placeholders
from radar_hooks.vault.marker import Vault

Json = dict[str, Any]


def path_of(vault: Vault) -> str:
    return names.confined(vault, vault.settings["board"])


def load(vault: Vault, path: str = "", live: bool = False) -> Board:
    """A board that nobody has started yet is empty. With `live`, it has only the cards that are not done."""
    path = path or path_of(vault)
    try:
        text = decode(local.read_bytes(vault.path(path))).text
    except FileNotFoundError:
        refuse_if_evicted(vault, path)
        return Board("")
    except ValueError as error:
        raise Refused(f"cannot read the board: {error}", "Save it as UTF-8 text.") from error
    merge_line = merge_marks.first_line(text)
    if not merge_line:
        return Board(text, live)
    ours, theirs = merge_marks.sides(text)
    board = Board(ours, live)
    board.merge_line = merge_line
    board.other_side = Board(theirs, live)
    board.cards = _of_both_sides(board, board.other_side)
    return board


def refuse_if_evicted(vault: Vault, path: str) -> None:
    if listing.is_evicted(vault.path(path)):
        raise Unreachable(f"cannot read the board {path}: {placeholders.REASON}", placeholders.FIX)


def _of_both_sides(ours: Board, theirs: Board) -> list[Card]:
    """Every card of either side. One that either side has claimed does not pass for free."""
    claimed = {card.id: card for card in theirs.cards if card.claims}
    cards = []
    for card in ours.cards:
        if card.claims or card.is_done:
            cards.append(card)
        else:
            cards.append(claimed.get(card.id, card))
    known = {card.id for card in ours.cards}.union(ours.passed_over)
    return cards + [card for card in theirs.cards if card.id not in known]


def describe(card: Card, vault: Vault, now: float) -> Json:
    machine, actor, since = card.claims[0] if card.claims else (None, None, "")
    age = now - (dates.moment(since) or now)
    texts = {
        key.replace("-", "_"): secrets.mask(card.detail(key))
        for key in ("finding", "done-when", "project")
    }
    texts["result"] = (
        "" if card.reopened_by_hand else secrets.mask("".join(card.details("result")[-1:]))
    )
    return {
        "id": card.id,
        "lane": card.lane.name,
        "title": secrets.mask(card.title),
        "for": card.machine or None,
        "claimed_by": machine,
        "claimed_as": actor,
        "claimed_at": since or None,
        "old_claim": not card.is_done and age > vault.settings["claim_hours"] * 3600,
        "done": card.is_done,
        **texts,
    }


def problems(vault: Vault, board: Board) -> list[str]:
    """What a sync tool or a merge can leave behind, since no lock reaches across one."""
    found = []
    versions = [board]
    if board.other_side:
        found.append(
            f"the board has merge marks from line {board.merge_line}; a person must resolve them"
        )
        versions.append(board.other_side)
    counts = Counter([card.id for card in board.cards] + board.passed_over)
    found += [
        f"the card {name} stands on the board {count} times"
        for name, count in counts.items()
        if count > 1
    ]
    for path in listing.copies_of(vault, path_of(vault)):
        if listing.is_conflict_copy(path):
            found.append(f"{posixpath.basename(path)} is a sync-conflict copy of the board")
        try:
            versions.append(load(vault, path))
        except (OSError, RadarError):
            found.append(f"{posixpath.basename(path)} could not be read, and may hold claims")
    return found + _double_claims(board, versions)


def _double_claims(board: Board, versions: list[Board]) -> list[str]:
    claims: dict[str, set[str]] = {card.id: set() for card in board.cards if not card.is_done}
    for version in versions:
        for card in version.cards:
            if card.id in claims:
                claims[card.id].update(claim[0] for claim in card.claims)
    doubles = {name: sorted(machines) for name, machines in claims.items() if len(machines) > 1}
    return [
        f"double claim: {name} is claimed by {' and '.join(by)}" for name, by in doubles.items()
    ]


def cards(root: str) -> Json:
    vault = marker.reach(root)
    board = load(vault)
    lanes = [lane.name for lane in board.lanes if lane.role != parse.ARCHIVE]
    if board.other_side:
        theirs = [lane.name for lane in board.other_side.lanes if lane.role != parse.ARCHIVE]
        lanes = list(dict.fromkeys(lanes + theirs))
    return {
        "cards": [
            describe(card, vault, time.time())
            for card in board.cards
            if card.lane.role != parse.ARCHIVE
        ],
        "lanes": lanes,
        "problems": problems(vault, board),
    }
