"""What the page Board does to cards.

Another machine's claim is no obstacle here, since the card's version proves that the person saw it.
"""

from collections.abc import Callable
from typing import NamedTuple

from starlette.responses import Response
from starlette.routing import Route

from radar_hooks.core.texts import Text
from radar_hooks.faces.desk.messages import Message
from radar_hooks.faces.desk.pages.board import NO_CARDS
from radar_hooks.faces.desk.routes import post
from radar_hooks.faces.desk.texts import board as texts
from radar_hooks.faces.desk.texts import common
from radar_hooks.faces.desk.views import card_words
from radar_hooks.faces.desk.visit import Undo, Visit
from radar_hooks.handover.board import lanes, roles
from radar_hooks.handover.board.add import add
from radar_hooks.handover.board.choose import choose
from radar_hooks.handover.board.done import done
from radar_hooks.handover.board.draft import CardWritten
from radar_hooks.handover.board.lanes import LaneView
from radar_hooks.handover.board.mend import readdress, withdraw
from radar_hooks.handover.board.move import move, move_back
from radar_hooks.handover.board.note import note
from radar_hooks.handover.board.overview import CardView
from radar_hooks.handover.board.release import release


class _Shown(NamedTuple):
    card: CardView
    lane: LaneView
    box: str
    lanes: list[LaneView]


def add_card(visit: Visit) -> Response:
    written = visit.perform(
        add,
        title=visit.field("title"),
        finding=visit.field("finding"),
        done_when=visit.field("done_when"),
        machine=visit.field("machine").strip(),
        project=visit.field("project").strip(),
    )

    def take_back(later: Visit) -> str:
        gone = later.perform(withdraw, written["id"], written["version"])
        return _report(later, texts.WITHDRAWN, gone)

    return visit.done(_report(visit, texts.ADDED, written), to="/board", undo=take_back)


def choose_board(visit: Visit) -> Response:
    def use(now: Visit, path: str) -> str:
        now.perform(choose, path)
        return now.say(texts.CHOSEN, path=path)

    before = visit.look(lanes.look, NO_CARDS)["path"]
    report = use(visit, visit.field("path"))
    return visit.done(report, to="/board", undo=lambda later: use(later, before))


def readdress_card(visit: Visit, shown: _Shown) -> Response:
    def give(now: Visit, card: CardView, machine: str) -> tuple[CardView, str]:
        written = now.perform(readdress, card["id"], machine, card["version"])
        return written, _report(now, texts.NOW_FOR if machine else texts.NOW_FOR_ANY, written)

    before = shown.card["for"] or ""
    written, report = give(visit, shown.card, visit.field("machine").strip())
    return visit.done(report, undo=lambda later: give(later, written, before)[1])


def move_card(visit: Visit, shown: _Shown) -> Response:
    card = shown.card
    written = visit.perform(
        move, card["id"], visit.field("lane"), take_over=True, expect_version=card["version"]
    )
    return _moved(visit, texts.MOVED, shown, written)


def finish_card(visit: Visit, shown: _Shown) -> Response:
    card = shown.card
    written = visit.perform(
        done, card["id"], visit.field("result"), take_over=True, expect_version=card["version"]
    )
    return _moved(visit, texts.FINISHED, shown, written)


def release_card(visit: Visit, shown: _Shown) -> Response:
    """There is no undo, since nobody can sign a claim in another's name."""
    card = shown.card
    written = visit.perform(release, card["id"], take_over=True, expect_version=card["version"])
    return visit.done(_report(visit, texts.RELEASED, written), to="/board")


def note_card(visit: Visit, shown: _Shown) -> Response:
    written = visit.perform(note, shown.card["id"], visit.field("text"))
    return visit.done(_report(visit, texts.NOTED, written))


def _moved(visit: Visit, text: Text, shown: _Shown, written: CardWritten) -> Response:
    labels = {lane["address"]: lane["name"] for lane in shown.lanes if lane["address"]}
    report = _report(visit, text, written, labels.get(visit.field("lane"), ""))
    undo = _way_back(shown, written)
    holder = shown.card["claimed_by"]
    if undo and holder and written["done"] and not shown.card["done"]:
        report += " " + visit.say(texts.UNDO_DROPS_CLAIM, machine=holder)
    return visit.done(report, to="/board", undo=undo)


def _way_back(shown: _Shown, written: CardWritten) -> Undo | None:
    """Return the move back, unless it would not give the card its lane and state again."""
    address = shown.lane["address"]
    if not address or not written["changed"]:
        return None
    if shown.card["done"] and not written["done"]:
        return None  # it would lose its result, and count as finished by this person
    if shown.card["done"] and shown.lane["role"] not in roles.FINISHED:
        return None  # it was ticked by hand, and a move back may take the tick away

    def undo(later: Visit) -> str:
        back = later.perform(move_back, written["id"], address, shown.box, written["version"])
        return _report(later, texts.MOVED_BACK, back, shown.lane["name"])

    return undo


def _report(visit: Visit, text: Text, card: CardView, lane: str = "") -> str:
    title = card_words.plain(card["title"]) or visit.say(texts.UNTITLED)
    return visit.say(text, title=title, lane=lane or card["lane"], machine=card["for"])


def _on_card(path: str, act: Callable[[Visit, _Shown], Response]) -> Route:
    """Act only on a card that is as it was shown. The operations check again under their lock."""

    def handler(visit: Visit) -> Response:
        board = visit.look(lanes.look, NO_CARDS, visit.field("card"))
        found = board["card"]
        if found and found["view"]["version"] == visit.field("version"):
            lane = board["lanes"][found["lane"] - 1]
            return act(visit, _Shown(found["view"], lane, found["box"], board["lanes"]))
        details = []
        if found:
            details = _news(visit, found["view"])
        return visit.tell(Message(visit.say(common.CHANGED), "warn", details, form=visit.form))

    return post(path, handler)


def _news(visit: Visit, card: CardView) -> list[str]:
    if card["claimed_by"] and not card["done"] and card["claimed_by"] != visit.field("holder"):
        return [visit.say(texts.CLAIMED_MEANWHILE, machine=card["claimed_by"])]
    if card["lane"] != visit.field("from"):
        return [visit.say(texts.MOVED_MEANWHILE, lane=card["lane"])]
    return []


ROUTES = [
    post("/board/add", add_card),
    post("/board/choose", choose_board),
    _on_card("/board/machine", readdress_card),
    _on_card("/board/move", move_card),
    _on_card("/board/done", finish_card),
    _on_card("/board/release", release_card),
    _on_card("/board/note", note_card),
]
