"""The actions that every page offers: undo, and the choice of language."""

from http import HTTPStatus

from starlette.responses import RedirectResponse, Response

from radar_hooks.core.errors import Refused
from radar_hooks.faces.desk.messages import Message
from radar_hooks.faces.desk.routes import post
from radar_hooks.faces.desk.texts import common
from radar_hooks.faces.desk.visit import LANGUAGE_COOKIE, Visit
from radar_hooks.vault import marker

_YEAR = 365 * 24 * 3600


def undo(visit: Visit) -> Response:
    message = visit.desk.messages.find(visit.field("message"))
    reverse = message and message.undo
    if not message or not reverse:
        return visit.tell(Message(visit.say(common.UNDO_GONE), "warn"))
    message.undo = None  # a double click must not undo twice
    try:
        text = reverse(visit)
    except Exception:
        message.undo = reverse
        raise
    return visit.done(text, to=message.origin)


def choose_language(visit: Visit) -> Response:
    language = visit.field("language")
    if language not in marker.CHOICES["language"]:
        raise Refused("the desk does not speak that language")
    response = RedirectResponse(visit.address, HTTPStatus.SEE_OTHER)
    response.set_cookie(LANGUAGE_COOKIE, language, _YEAR, httponly=True, samesite="strict")
    return response


ROUTES = [post("/undo", undo), post("/language", choose_language)]
