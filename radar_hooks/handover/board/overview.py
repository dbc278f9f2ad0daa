"""The board as it stands."""

import os
import posixpath
import re
import time
from collections import Counter
from typing import TypedDict

from radar_hooks.core.decoding import decode
from radar_hooks.core.errors import RadarError, Refused, Unreachable
from radar_hooks.core.secrets import secrets
from radar_hooks.core.store import inputs, local
from radar_hooks.core.texts import at_desk
from radar_hooks.handover.board import contest, roles
from radar_hooks.handover.board.card import Card
from radar_hooks.handover.board.parse import Board
from radar_hooks.vault import scope
from radar_hooks.vault.context import Context
from radar_hooks.vault.files import reading
from radar_hooks.vault.markdown import dates, merge_marks
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.traces import placeholders

_HOUR = 3600
_SIGNED_NOTE = re.compile(r"([\w.-]{1,60}) \(([\w.:-]{1,80})\) (\d{4}-[\d:TZ-]{5,15}): (.*)")
_Addressee = TypedDict("_Addressee", {"for": str | None})  # a class cannot have a field `for`


class ProgressNote(TypedDict):
    """A note that was typed by hand has only its text."""

    at: str
    machine: str
    by: str
    text: str


class CardView(_Addressee):
    id: str
    version: str
    lane: str
    title: str
    claimed_by: str | None
    claimed_as: str | None
    claimed_at: str | None
    old_claim: bool
    done: bool
    finding: str
    done_when: str
    project: str
    result: str
    notes: list[ProgressNote]  # oldest first


class BoardView(TypedDict):
    cards: list[CardView]
    lanes: list[str]
    problems: list[str]


def path_of(vault: Vault) -> str:
    path = vault.settings["board"]
    _note_namesakes(vault, path)
    plain = os.path.join(os.path.realpath(vault.root), path)
    if "/" not in path and path in local.names(vault.root) and os.path.realpath(plain) == plain:
        return path
    # `names` and `listing` are slow imports, and a prompt may be waiting for the board's news.
    from radar_hooks.vault.names import names

    inputs.note_status(vault.path(path))  # it may be a link that is pointed elsewhere
    path = names.confined(vault, path)
    _note_namesakes(vault, path)
    return path


def _note_namesakes(vault: Vault, path: str) -> None:
    """Another spelling, a placeholder or a conflict copy may appear at each step of the path."""
    folder = vault.root
    for name in path.split("/"):
        inputs.note_names(folder, holding=posixpath.splitext(name)[0])
        folder = os.path.join(folder, name)


def load(vault: Vault, path: str = "", live: bool = False) -> Board:
    """A board that nobody has started is empty. With `live`, the done cards are left out."""
    return parsed(read(vault, path), live)


def read(vault: Vault, path: str = "") -> str:
    path = path or path_of(vault)
    try:
        return decode(inputs.read_bytes(reading.find(vault, path))).text
    except FileNotFoundError:
        refuse_if_evicted(vault, path)
        return ""
    except ValueError as error:
        raise Refused(
            at_desk.NO_TEXT.instead_of(f"cannot read the board: {error}", path=path),
            "Save it as UTF-8 text.",
        ) from error


def parsed(text: str, live: bool = False) -> Board:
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
    from radar_hooks.vault.files import listing

    if listing.is_evicted(vault.path(path)):
        raise Unreachable(
            at_desk.EVICTED.instead_of(
                f"cannot read the board {path}: {placeholders.REASON}", path=path
            ),
            placeholders.FIX,
        )


def _of_both_sides(ours: Board, theirs: Board) -> list[Card]:
    """List every card of either side. One that either side has claimed does not pass for free."""
    claimed = {card.id: card for card in theirs.cards if card.claims}
    cards = []
    for card in ours.cards:
        if card.claims or card.is_done:
            cards.append(card)
        else:
            cards.append(claimed.get(card.id, card))
    known = {card.id for card in ours.cards}.union(ours.passed_over)
    return cards + [card for card in theirs.cards if card.id not in known]


def describe(card: Card, vault: Vault, now: float) -> CardView:
    view: CardView = {
        "id": card.id,
        "version": card.version,
        "lane": card.lane.name,
        "title": secrets.mask(card.title),
        "for": card.machine or None,
        "claimed_by": None,
        "claimed_as": None,
        "claimed_at": None,
        "old_claim": False,
        "done": card.is_done,
        "finding": secrets.mask(card.detail("finding")),
        "done_when": secrets.mask(card.detail("done-when")),
        "project": secrets.mask(card.detail("project")),
        "result": "",
        "notes": [_progress_note(detail) for detail in card.details("note")],
    }
    if card.claims:
        claim = card.claims[0]
        since = dates.moment(claim.at)
        view["claimed_by"] = claim.machine
        view["claimed_as"] = claim.actor
        view["claimed_at"] = claim.at or None
        if since and not card.is_done:
            old_after = since + vault.settings["claim_hours"] * _HOUR
            inputs.note_moment(old_after)
            view["old_claim"] = now > old_after
    results = card.details("result")
    if results and not card.reopened_by_hand:
        view["result"] = secrets.mask(results[-1])
    return view


def _progress_note(detail: str) -> ProgressNote:
    signed = _SIGNED_NOTE.fullmatch(detail)
    if not signed:
        return {"at": "", "machine": "", "by": "", "text": secrets.mask(detail)}
    machine, by, at, text = signed.groups()
    return {"at": at, "machine": machine, "by": by, "text": secrets.mask(text)}


def note_label(note: ProgressNote) -> str:
    """Return words like "note 2026-05-04 nas"."""
    day, _, _ = note["at"].partition("T")
    return f"note {day} {note['machine']}".strip()


def problems(vault: Vault, board: Board) -> list[str]:
    """Name what a sync tool or a merge has left behind, since no lock reaches across one."""
    from radar_hooks.vault.files import listing

    found = []
    versions = [board]
    if board.other_side:
        found.append(
            at_desk.MERGE_MARKS.instead_of(
                f"the board has merge marks from line {board.merge_line}; "
                "a person must resolve them",
                line=board.merge_line,
            )
        )
        versions.append(board.other_side)
    counts = Counter([card.id for card in board.cards] + board.passed_over)
    for card_id, count in counts.items():
        if count > 1:
            found.append(
                at_desk.CARD_COPIES.instead_of(
                    f"the card {card_id} stands on the board {count} times",
                    title=_title_of(board, card_id),
                    count=count,
                )
            )
    for path in listing.copies_of(vault, path_of(vault)):
        if listing.is_conflict_copy(path):
            found.append(
                at_desk.BOARD_COPY.instead_of(
                    f"{posixpath.basename(path)} is a sync-conflict copy of the board", path=path
                )
            )
        try:
            versions.append(load(vault, path))
        except (OSError, RadarError):
            found.append(
                at_desk.BOARD_COPY_UNREAD.instead_of(
                    f"{posixpath.basename(path)} could not be read, and may hold claims", path=path
                )
            )
    return found + _double_claims(board, versions)


def _title_of(board: Board, card_id: str) -> str:
    return next((secrets.mask(card.title) for card in board.cards if card.id == card_id), "")


def _double_claims(board: Board, versions: list[Board]) -> list[str]:
    claims: dict[str, set[str]] = {card.id: set() for card in board.cards if not card.is_done}
    for version in versions:
        for card in version.cards:
            if card.id in claims:
                claims[card.id].update(claim.machine for claim in card.claims)
    return [
        at_desk.DOUBLE_CLAIM.instead_of(
            f"double claim: {card_id} is claimed by {' and '.join(sorted(machines))}",
            title=_title_of(board, card_id),
            machines=", ".join(sorted(machines)),
        )
        for card_id, machines in claims.items()
        if len(machines) > 1
    ]


def lost_claims(vault: Vault, board: Board) -> list[str]:
    """Nobody has to mend these, so they are no `problems`. A done card's soon lapses."""
    since = time.time() - vault.settings["claim_hours"] * _HOUR

    def is_current(card: Card) -> bool:
        ends = [dates.moment(one.at) or 0 for one in card.signatures("done-by")]
        return not card.is_done or max(ends, default=0) > since

    return contest.reports(filter(is_current, filter(contest.report_on, board.cards)))


def lost_claims_in(context: Context) -> list[str]:
    return lost_claims(context.vault, load(context.vault))


def cards(context: Context) -> BoardView:
    vault = context.vault
    board = load(vault)
    lanes = [lane.name for lane in board.lanes if lane.role != roles.ARCHIVE]
    if board.other_side:
        theirs = [lane.name for lane in board.other_side.lanes if lane.role != roles.ARCHIVE]
        lanes = list(dict.fromkeys(lanes + theirs))
    return {
        "cards": [
            describe(card, vault, time.time())
            for card in board.cards
            if card.lane.role != roles.ARCHIVE and not scope.hides_project(vault, *card.projects)
        ],
        "lanes": lanes,
        "problems": problems(vault, board) + lost_claims(vault, board),
    }
