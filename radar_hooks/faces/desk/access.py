"""What every request passes before a page sees it: Host, Origin, token and size."""

import re
import secrets
from http import HTTPStatus
from urllib.parse import quote

from starlette.datastructures import MutableHeaders
from starlette.formparsers import MultiPartException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from radar_hooks.faces.service.middleware import MAX_BYTES

FORM_KEY = "form_key"
_MOST_FIELDS = 10_000
_OWN_ADDRESS = re.compile(r'\s(?:href|src|action|formaction)="(?=/(?!/)(?P<names_vault>@)?)')
_VAULT = re.compile(r"/@([^/]*)(?=/)")  # `/@team/inbox`; the first vault is `/@/` or left out
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    # With "no-referrer", browsers would send our own forms with the origin "null".
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
    "X-Frame-Options": "DENY",
}
_NO_TOKEN = (
    "Open the address that `radar-hooks desk` printed, with its token.\n"
    "Öffne die Adresse, die `radar-hooks desk` ausgegeben hat, samt Token.\n"
)


class Keys:
    """The secrets of one run."""

    def __init__(self, port: int) -> None:
        self.port = port
        self.token = secrets.token_urlsafe(32)
        # For the browser that we start. Other users can read its command line, so it works once.
        self.ticket = secrets.token_urlsafe(32)
        self.cookie = secrets.token_urlsafe(32)
        self.form = secrets.token_urlsafe(32)
        self.cookie_name = f"radar-desk-{port}"
        # A browser sends a cookie to every port of a host, but only for paths below the cookie's.
        # So all pages lie below a path that no other server can guess.
        self.base = f"/{secrets.token_hex(16)}"

    def address(self, token: str, vault: str) -> str:
        return f"http://127.0.0.1:{self.port}{_part_for(vault)}/?token={token}"

    def below_base(self, page: str, vault: str) -> str:
        """Pages name each other from the top, and stay in their vault unless they name another.

        Quotes in users' text are escaped by now.
        """
        staying = self.base + _part_for(vault)
        return _OWN_ADDRESS.sub(
            lambda found: found[0] + (self.base if found["names_vault"] else staying), page
        )


class Access:
    """Takes the base and the vault off the request's path. Its scope gets "vault" and "form"."""

    def __init__(self, app: ASGIApp, keys: Keys) -> None:
        self._app = app
        self._keys = keys
        self._hosts = (f"127.0.0.1:{keys.port}", f"localhost:{keys.port}")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            limited = RequestBodyLimitMiddleware(self._check_and_pass_on, MAX_BYTES)
            await limited(scope, receive, send)

    async def _check_and_pass_on(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        refusal = self._check_origin(request)
        has_token = not refusal and self._has_token(request)
        first, slash, rest = scope["path"][1:].partition("/")
        has_base = _is_same(f"/{first}", self._keys.base) and bool(slash)
        if has_base:
            scope["path"] = f"/{rest}"
        scope["vault"] = ""
        if named := _VAULT.match(scope["path"]):
            scope["vault"] = named[1]
            scope["path"] = scope["path"][named.end() :]
        if not refusal and not has_token:
            refusal = self._check_cookie(request, has_base)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                self._add_headers(MutableHeaders(scope=message), has_token, scope["vault"])
            await send(message)

        scope["form"] = []
        if not refusal and scope["method"] not in ("GET", "HEAD"):
            refusal = await self._take_form(request, has_token)
        answer = refusal or self._app
        await answer(scope, receive, send_with_headers)

    def _check_origin(self, request: Request) -> Response | None:
        host = request.headers.get("host", "")
        if host not in self._hosts:
            return _refusal(HTTPStatus.FORBIDDEN, "The desk does not go by that host name.\n")
        own = f"http://{host}"
        if request.headers.get("origin", own) != own:
            return _refusal(HTTPStatus.FORBIDDEN, "Requests from other web pages are refused.\n")
        return None

    def _has_token(self, request: Request) -> bool:
        given = request.query_params.get("token", "")
        if _is_same(given, self._keys.ticket):
            self._keys.ticket = secrets.token_urlsafe(32)
            return True
        return _is_same(given, self._keys.token)

    def _check_cookie(self, request: Request, has_base: bool) -> Response | None:
        cookie = request.cookies.get(self._keys.cookie_name, "")
        if not has_base or not _is_same(cookie, self._keys.cookie):
            return _refusal(HTTPStatus.FORBIDDEN, _NO_TOKEN)
        # A page on another port counts as the same site, so the browser adds our cookie for it.
        is_ours = request.headers.get("sec-fetch-site", "none") in ("none", "same-origin")
        if not is_ours and request.headers.get("sec-fetch-dest") != "document":
            return _refusal(HTTPStatus.FORBIDDEN, "Requests from other web pages are refused.\n")
        return None

    async def _take_form(self, request: Request, has_token: bool) -> Response | None:
        try:
            form = await request.form(max_files=0, max_fields=_MOST_FIELDS, max_part_size=MAX_BYTES)
        except MultiPartException as error:
            return _refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"{error.message}\n")
        request.scope["form"] = form.multi_items()
        if has_token or _is_same(str(form.get(FORM_KEY, "")), self._keys.form):
            return None
        return _refusal(HTTPStatus.FORBIDDEN, "This form is not from this desk. Reload its page.\n")

    def _add_headers(self, headers: MutableHeaders, has_token: bool, vault: str) -> None:
        headers.update(_HEADERS)
        headers.setdefault("Cache-Control", "no-store")
        if headers.get("location", "").startswith("/"):
            headers["location"] = self._keys.base + _part_for(vault) + headers["location"]
        if has_token:
            cookie = f"{self._keys.cookie_name}={self._keys.cookie}"
            limits = f"Path={self._keys.base}/; HttpOnly; SameSite=Strict"
            headers.append("Set-Cookie", f"{cookie}; {limits}")


def _part_for(vault: str) -> str:
    return f"/@{quote(vault, safe='', errors='replace')}" if vault else ""


def _is_same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())


def _refusal(status: HTTPStatus, text: str) -> Response:
    return PlainTextResponse(text, status)
