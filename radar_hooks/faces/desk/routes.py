"""Turn a page's handlers into routes, and their errors into something that a person can read."""

from collections.abc import Callable
from http import HTTPStatus

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from radar_hooks.core import crashes
from radar_hooks.core.errors import Bug, Changed, NotWritten, RadarError, Refused, Unreachable
from radar_hooks.core.texts import reader
from radar_hooks.faces.desk.messages import Message
from radar_hooks.faces.desk.texts import common
from radar_hooks.faces.desk.visit import Visit
from radar_hooks.runtime import version

Handler = Callable[[Visit], Response]


def get(path: str, handler: Handler) -> Route:
    return _route("GET", path, handler, _error_page)


def post(path: str, handler: Handler) -> Route:
    return _route("POST", path, handler, _back_to_form)


def _route(
    method: str, path: str, handler: Handler, on_error: Callable[[Visit, RadarError], Response]
) -> Route:
    def endpoint(request: Request) -> Response:
        visit = Visit(request)
        reader.DESK_LANGUAGE.set(visit.language)  # each request has a context of its own
        try:
            version.check()
            visit.desk.reload_config()
            return handler(visit)
        except Exception as error:
            return on_error(visit, for_person(crashes.explain(error)))

    return Route(path, endpoint, methods=[method])


def for_person(error: RadarError) -> RadarError:
    """A fix is worded for the command line, so it stays only where a repair needs a terminal."""
    if isinstance(error, Refused | Unreachable | NotWritten):
        error.fix = ""
    return error


def _error_page(visit: Visit, error: RadarError) -> Response:
    title = common.CANNOT_SHOW
    status = HTTPStatus.SERVICE_UNAVAILABLE
    if isinstance(error, Unreachable):
        title = common.UNREACHABLE
    elif isinstance(error, Refused):
        status = HTTPStatus.NOT_FOUND
    elif isinstance(error, Bug):
        title = common.BUG
        status = HTTPStatus.INTERNAL_SERVER_ERROR
    can_retry = not isinstance(error, Refused)
    return visit.render(
        "error.html", common, status, title=visit.say(title), error=error, can_retry=can_retry
    )


def not_found(request: Request, _error: Exception) -> Response:
    visit = Visit(request)
    title = visit.say(common.NOT_FOUND)
    return visit.render(
        "error.html", common, HTTPStatus.NOT_FOUND, title=title, error=None, can_retry=False
    )


def _back_to_form(visit: Visit, error: RadarError) -> Response:
    text = common.NOT_CONFIRMED
    tone = "bad"
    details = [error.message, error.fix]
    if isinstance(error, Changed):
        text = common.CHANGED
        tone = "warn"
    elif isinstance(error, Unreachable):
        # The message outlasts the outage. While that lasts, the page itself names the cause.
        text = common.WAS_AWAY
        tone = "warn"
        details = []
    elif isinstance(error, Refused):
        text = common.REFUSED
    details = [detail for detail in [*details, *visit.warnings] if detail]
    return visit.tell(Message(visit.say(text), tone, details, form=visit.form))
