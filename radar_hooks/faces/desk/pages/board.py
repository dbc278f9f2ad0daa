"""Board: the lanes, one lane, one card, and the form for a new one."""

import functools
import math
from http import HTTPStatus
from typing import TypedDict

from starlette.responses import Response

from radar_hooks.faces.desk import rendering
from radar_hooks.faces.desk.routes import get
from radar_hooks.faces.desk.texts import board as texts
from radar_hooks.faces.desk.views import card_words
from radar_hooks.faces.desk.visit import Visit
from radar_hooks.handover.board import lanes
from radar_hooks.handover.board.lanes import Lanes, LaneView, Window
from radar_hooks.knowledge.catalog import index
from radar_hooks.vault.context import Context
from radar_hooks.vault.note_set import NoteSet

NO_CARDS = Window(skip=0, unfinished=0, finished=0)
_OVERVIEW = Window(skip=0, unfinished=25, finished=5)
_PAGE = 50


class CardPage(TypedDict):
    board: Lanes
    html: dict[str, str]  # each of the card's texts, rendered


def show(visit: Visit) -> Response:
    if visit.query("card"):
        return _card(visit)
    if visit.query("lane"):
        return _lane(visit)
    board = visit.look(lanes.look, _OVERVIEW)
    if not board["lanes"] and not board["lacks_lanes"]:
        others = visit.look(other_boards, board["path"])
        if others:
            return _render(visit, "board_choose.html", board=board, others=others)
    return _render(visit, "board.html", board=board, key_of=_key_of)


def choice(visit: Visit) -> Response:
    board = visit.look(lanes.look, NO_CARDS)
    others = visit.look(other_boards, board["path"])
    return _render(visit, "board_choose.html", board=board, others=others)


def other_boards(context: Context, present: str) -> list[str]:
    facts = index.note_set(context.vault).facts
    return sorted(path for path in facts if facts[path].get("_board") and path != present)


def new_card(visit: Visit) -> Response:
    return _render(visit, "board_new.html", board=visit.look(lanes.look, NO_CARDS))


def gather_card(context: Context, card_id: str, language: str) -> CardPage:
    board = lanes.look(context, NO_CARDS, card_id)
    card = board["card"]
    if not card:
        return {"board": board, "html": {}}

    @functools.cache  # most cards have no link, and so do without the catalogue
    def notes() -> NoteSet:
        return index.note_set(context.vault)

    def find(source: str, target: str) -> str | None:
        return notes().find(target, beside=source)

    view = card["view"]
    parts = [view["result"], view["finding"], view["done_when"], card["text"]]
    parts += card["earlier_results"]
    if card_words.has_link(view["title"]):
        parts.append(view["title"])
    parts += [note["text"] for note in view["notes"]]
    html = {part: rendering.text_html(part, board["path"], find, language) for part in parts}
    return {"board": board, "html": html}


def _card(visit: Visit) -> Response:
    seen = visit.look(gather_card, visit.query("card"), visit.language)
    board = seen["board"]
    card = board["card"]
    if not card:
        return _missing(visit, visit.say(texts.GONE), visit.say(texts.GONE_HELP))
    return _render(visit, "board_card.html", board=board, card=card, html=seen["html"])


def _lane(visit: Visit) -> Response:
    page = visit.number("page")
    window = Window(skip=(page - 1) * _PAGE, unfinished=_PAGE, finished=_PAGE)
    board = visit.look(lanes.look, window)
    for lane in board["lanes"]:
        if _key_of(lane) == visit.query("lane"):
            pages = max(page, math.ceil(lane["count"] / _PAGE))
            return _render(visit, "board_lane.html", board=board, lane=lane, page=page, pages=pages)
    return _missing(visit, visit.say(texts.NO_SUCH_LANE))


def _render(visit: Visit, template: str, **values: object) -> Response:
    return visit.render(template, texts, card_words=card_words, **values)


def _key_of(lane: LaneView) -> str:
    """A name outlasts a new order of the lanes, so only namesakes go by their number."""
    return lane["address"] or f"#{lane['number']}"


def _missing(visit: Visit, title: str, text: str = "") -> Response:
    return visit.render("board_missing.html", texts, HTTPStatus.NOT_FOUND, title=title, text=text)


ROUTES = [get("/board", show), get("/board/new", new_card), get("/board/others", choice)]
