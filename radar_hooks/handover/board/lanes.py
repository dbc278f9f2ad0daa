"""The board lane by lane, and one card in full, for a face that has room to show them."""

import contextlib
import textwrap
import time
from collections import Counter
from typing import TypedDict

from radar_hooks.core.errors import Refused
from radar_hooks.core.secrets import secrets
from radar_hooks.handover.board import addressees, overview, roles
from radar_hooks.handover.board.card import SIGNED_KEYS, Card, Lane
from radar_hooks.handover.board.move import find_lane
from radar_hooks.handover.board.overview import CardView
from radar_hooks.handover.board.parse import Board
from radar_hooks.vault.context import Context
from radar_hooks.vault.markdown import dates
from radar_hooks.vault.marker import Vault


class Step(TypedDict):
    """One signature on a card."""

    key: str  # one of `SIGNED_KEYS`
    machine: str
    by: str
    at: str


class FullCard(TypedDict):
    view: CardView
    lane: int  # its lane's number
    box: str  # the character between its brackets
    text: str  # what people wrote under the title
    history: list[Step]  # oldest first
    finished_at: str
    earlier_results: list[str]
    other_claims: list[str]  # the machines whose claims a sync tool merged in
    is_double: bool  # another card has the same id, so no operation finds it


class LaneView(TypedDict):
    number: int  # counted from 1, in the file's order
    name: str  # no other lane has it
    role: str
    limit: int
    address: str  # what `move` finds it by; empty if that would find a namesake
    count: int
    cards: list[FullCard]  # only those that were asked for


class Lanes(TypedDict):
    path: str
    lanes: list[LaneView]
    card: FullCard | None
    machines: list[str]
    problems: list[str]
    has_merge_marks: bool  # then no operation changes it
    lacks_lanes: bool  # it has text, but no heading
    claim_hours: float


class Window(TypedDict):
    """Which cards of each lane are wanted. Finished ones are counted from the latest."""

    skip: int
    unfinished: int
    finished: int


def look(context: Context, window: Window, card_id: str = "") -> Lanes:
    vault = context.vault
    path = overview.path_of(vault)
    board = overview.load(vault, path)
    uses = Counter(card.id.lower() for card in board.cards)
    lanes = []
    wanted = None
    shown = _cards_by_lane(board)
    labels = _labels([lane for lane, _ in shown])
    for number, (lane, cards) in enumerate(shown, 1):
        lanes.append(
            LaneView(
                number=number,
                name=secrets.mask(labels[number - 1]),
                role=lane.role,
                limit=lane.limit,
                address=_address(board, lane),
                count=len(cards),
                cards=[_full(vault, uses, card, number) for card in _within(window, lane, cards)],
            )
        )
        for card in cards:
            if not wanted and card.has_id(card_id):
                wanted = _full(vault, uses, card, number)
    machines: set[str] = set()
    with contextlib.suppress(OSError):  # they are only suggestions
        machines = addressees.machines(vault, board)
    return {
        "path": path,
        "lanes": lanes,
        "card": wanted,
        "machines": sorted(machines),
        "problems": overview.problems(vault, board) + overview.lost_claims(vault, board),
        "has_merge_marks": bool(board.merge_line),
        "lacks_lanes": not lanes and bool("".join(board.lines[board.first : board.end]).strip()),
        "claim_hours": vault.settings["claim_hours"],
    }


def _cards_by_lane(board: Board) -> list[tuple[Lane, list[Card]]]:
    """Between merge marks, a card of the other side joins our lane of the same name."""
    found: list[tuple[Lane, list[Card]]] = [
        (lane, []) for lane in board.lanes if not _is_title(board, lane)
    ]
    for card in board.cards:
        homes = [cards for lane, cards in found if lane is card.lane]
        homes = homes or [cards for lane, cards in found if lane.name == card.lane.name]
        if homes:
            homes[0].append(card)
        else:
            found.append((card.lane, [card]))
    return found


def _labels(lanes: list[Lane]) -> list[str]:
    """Namesakes keep what follows their name, as in "Done (2025)". Full twins get their place."""
    names = Counter(lane.name for lane in lanes)
    titles = [_title(lane) if names[lane.name] > 1 else lane.name for lane in lanes]
    uses = Counter(titles)
    return [
        f"{title} · {number}" if uses[title] > 1 else title
        for number, title in enumerate(titles, 1)
    ]


def _title(lane: Lane) -> str:
    if lane.limit:
        return f"{lane.name} ({lane.limit})"
    return lane.name


def _is_title(board: Board, lane: Lane) -> bool:
    first, *rest = board.lanes
    if lane is not first or lane.cards or lane.role or not rest:
        return False
    return all(lane.level < other.level for other in rest)


def _address(board: Board, lane: Lane) -> str:
    address = _title(lane)
    with contextlib.suppress(Refused):
        if find_lane(board, address) is lane and secrets.mask(address) == address:
            return address
    return ""


def _within(window: Window, lane: Lane, cards: list[Card]) -> list[Card]:
    most = window["unfinished"]
    if lane.role in roles.FINISHED:
        most = window["finished"]
        cards = cards[::-1]  # `done` and the plugin's archive put a card at the end
    return cards[window["skip"] : window["skip"] + most]


def _full(vault: Vault, uses: Counter[str], card: Card, lane: int) -> FullCard:
    view = overview.describe(card, vault, time.time())
    finished_at = ""
    finished = card.signatures("done-by")
    if card.is_done and finished:
        finished_at = finished[-1].at
    results = [secrets.mask(one) for one in card.details("earlier-result") + card.details("result")]
    if view["result"]:
        results.pop()
    text = textwrap.dedent("\n".join(line.rstrip().expandtabs(4) for line in card.free_lines))
    return {
        "view": view,
        "lane": lane,
        "box": card.head["box"] or "",
        "text": secrets.mask(text.strip("\n")),
        "history": _history(card),
        "finished_at": finished_at,
        "earlier_results": results,
        "other_claims": [claim.machine for claim in card.claims[1:]],
        "is_double": uses[card.id.lower()] > 1,
    }


def _history(card: Card) -> list[Step]:
    steps = []
    for key in SIGNED_KEYS:
        for signed in card.signatures(f"earlier-{key}") + card.signatures(key):
            steps.append(Step(key=key, machine=signed.machine, by=signed.actor, at=signed.at))
    return sorted(steps, key=lambda step: dates.moment(step["at"]) or 0)
