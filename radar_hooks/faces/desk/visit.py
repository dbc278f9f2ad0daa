"""One request, as a page's handler sees it."""

import copy
import functools
from collections.abc import Callable, Mapping
from http import HTTPStatus
from types import ModuleType
from typing import Concatenate, ParamSpec, TypeVar

from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from radar_hooks.core.texts import Text
from radar_hooks.faces.desk import addresses, looking, templating
from radar_hooks.faces.desk.messages import Message, Typed
from radar_hooks.faces.desk.state import Desk
from radar_hooks.faces.desk.texts import common
from radar_hooks.operations.perform import perform
from radar_hooks.vault import marker
from radar_hooks.vault.context import Context
from radar_hooks.vault.writing.operation import Operation

P = ParamSpec("P")
R = TypeVar("R")
# It reverses an action, and returns the message that says so.
Undo = Callable[["Visit"], str]
LANGUAGE_COOKIE = "radar-desk-language"


class Visit:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.desk: Desk = request.app.state.desks.of(request.scope["vault"])
        self.form: list[tuple[str, str]] = request.scope["form"]
        self.warnings: list[str] = []  # of the operations so far
        self._expected: Mapping[str, str] = {}

    @property
    def context(self) -> Context:
        return self.desk.context

    @property
    def language(self) -> str:
        chosen = self.request.cookies.get(LANGUAGE_COOKIE, "")
        if chosen in marker.CHOICES["language"]:
            return chosen
        return self.desk.vault_language

    def say(self, text: Text, /, **values: object) -> str:
        return text.say(self.language, **values)

    def query(self, name: str, default: str = "") -> str:
        return self.request.query_params.get(name, default)

    def number(self, name: str, default: int = 1) -> int:
        """Return a positive number from the address, such as that of the page."""
        given = self.query(name)
        if given.isdecimal() and len(given) < 10:
            return max(1, int(given))
        return default

    def field(self, name: str) -> str:
        values = self.fields(name)
        if not values:
            return ""
        return values[-1]

    def fields(self, name: str) -> list[str]:
        return [value.replace("\r\n", "\n") for key, value in self.form if key == name]

    @property
    def shown(self) -> dict[str, str]:
        """Return, by path, the versions that the form carries in its `ui.shown` fields."""
        versions = {}
        for value in self.fields("shown"):
            version, _, path = value.partition(":")
            versions[path] = version
        return versions

    @property
    def address(self) -> str:
        """Return the address of the page that the person is on, also while a form is sent."""
        if self.request.method == "POST":
            return addresses.url(addresses.own(self.field("back")))
        query = self.request.scope["query_string"].decode(errors="replace")
        return addresses.url(addresses.own(f"{self.request.scope['path']}?{query}"))

    def look(
        self, function: Callable[Concatenate[Context, P], R], /, *args: P.args, **kwargs: P.kwargs
    ) -> R:
        seen = self.context.look(
            looking.look, function.__module__, function.__name__, list(args), kwargs
        )
        self.desk.vault_language = seen["language"]
        self.desk.counts = seen["counts"]
        self.desk.refresher.note_visit(self.context, needs_refresh=not seen["refreshed"])
        result: R = seen["result"]
        return result

    def expecting(self, versions: Mapping[str, str]) -> "Visit":
        """Return a visit whose `perform` raises `Changed` unless these paths have these SHA-256."""
        careful = copy.copy(self)
        careful._expected = versions
        return careful

    def perform(self, operation: Operation[P, R], /, *args: P.args, **kwargs: P.kwargs) -> R:
        assert self.request.method == "POST", "no GET may change the vault"
        result = perform(self.context.but(expected=self._expected), operation, *args, **kwargs)
        if isinstance(result, dict):
            self.warnings += result.get("warnings", [])
        return result

    def done(self, text: str, to: str = "", undo: Undo | None = None) -> Response:
        """Say what was done, on the form's page or at the address `to`."""
        return self.tell(self.success(text, undo), to)

    def success(self, text: str, undo: Undo | None = None) -> Message:
        message = Message(text, details=self.warnings, undo=undo, origin=self.address)
        if self.warnings:
            message.tone = "warn"
        return message

    def tell(self, message: Message, to: str = "") -> Response:
        self.desk.messages.add(message)
        address = addresses.url(addresses.own(to or self.address), said=message.id)
        return RedirectResponse(address, HTTPStatus.SEE_OTHER)

    def render(
        self, template: str, words: ModuleType, status: int = HTTPStatus.OK, /, **values: object
    ) -> Response:
        """Fill a template, in which `t` is the module `words` in the person's language."""
        message = self.desk.messages.find(self.query("said"))
        frame = {
            "t": templating.Words(words, self.language),
            "common": templating.Words(common, self.language),
            "language": self.language,
            "say": self.say,
            "here": functools.partial(addresses.url, self.address),
            "typed": Typed(message),
            "visit": self,
            "can_write": not self.context.is_read_only,
            "frame_message": message,
            "frame_stylesheets": templating.stylesheets(words),
        }
        page = templating.environment().get_template(template).render({**frame, **values})
        page = self.desk.keys.below_base(page, self.desk.name)
        return HTMLResponse(
            page.encode(errors="replace"), status
        )  # a file's name may be no Unicode
