"""What every request passes before the service sees it: Host, Origin, rate, token and size."""

import time
from collections.abc import Iterable
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from radar_hooks.base.errors import BadConfig, RadarError, Refused, Unreachable
from radar_hooks.service import tokens

MAX_BYTES = 4_000_000
LOOPBACK = ("localhost", "127.0.0.1", "::1")
_STRANGERS_RATE = 10  # requests a second from one address without a token


def failure(status: int, error: RadarError) -> JSONResponse:
    body = {
        "service": "radar-hooks",
        "outcome": error.outcome,
        "error": error.message,
        "fix": error.fix,
    }
    return JSONResponse(
        body, status, {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}}.get(status)
    )


def _host_of(address: str) -> str:
    try:
        return urlsplit(address if "//" in address else f"//{address}").hostname or ""
    except ValueError:
        return ""


def machine_of(headers: Headers) -> str | None:
    scheme, _, token = headers.get("authorization", "").partition(" ")
    return tokens.owner(token.strip()) if scheme.lower() == "bearer" else None


class Doorman:
    def __init__(self, app: ASGIApp, hosts: Iterable[str], rate: int) -> None:
        self.app, self.rate = app, rate
        self.hosts = {*LOOPBACK, *(_host_of(host) or host for host in hosts)}
        self._buckets: dict[str, tuple[float, float]] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send) if scope["type"] == "lifespan" else None
        body = bytearray()
        refusal = self._refusal(scope)
        while not refusal and (message := await receive())["type"] == "http.request":
            body += message.get("body", b"")
            refusal = self._too_large(len(body))
            if not refusal and not message.get("more_body"):
                return await self.app(scope, _replaying(bytes(body), receive), send)
        if refusal:
            await refusal(scope, receive, send)

    def _refusal(self, scope: Scope) -> JSONResponse | None:
        headers = Headers(scope=scope)
        if _host_of(headers.get("host", "")) not in self.hosts:
            return failure(
                421,
                BadConfig(
                    "the service does not go by that host name", "Serve with --allow-host NAME."
                ),
            )
        if "origin" in headers and headers["origin"].partition("://")[2] != headers["host"]:
            return failure(
                403,
                BadConfig(
                    "requests from other web pages are refused", "Call the service directly."
                ),
            )
        machine = machine_of(headers)
        caller, rate = (
            (machine, self.rate)
            if machine
            else (f"at {(scope.get('client') or '?')[0]}", _STRANGERS_RATE)
        )
        if not self._admits(caller, rate):
            return failure(
                429, Unreachable("the service is getting too many requests", "Wait a moment.")
            )
        if not machine and scope["path"] != "/health":
            why = (
                "does not know this token; it may be revoked"
                if "authorization" in headers
                else "needs a token"
            )
            fix = "Run `radar-hooks token add NAME` on the serving machine, then `radar-hooks login URL` here."
            return failure(401, BadConfig(f"the service {why}", fix))
        scope["machine"] = machine
        length = headers.get("content-length", "")
        return self._too_large(int(length) if length.isdecimal() else 0)

    def _too_large(self, size: int) -> JSONResponse | None:
        return (
            failure(413, Refused("the request is over the limit of 4 MB", "Split it."))
            if size > MAX_BYTES
            else None
        )

    def _admits(self, caller: str, rate: int) -> bool:
        """A bucket that holds two seconds' worth."""
        now = time.monotonic()
        if len(self._buckets) > 10_000:
            self._buckets = {
                name: bucket for name, bucket in self._buckets.items() if now - bucket[1] < 2
            }
        left, then = self._buckets.get(caller, (2 * rate, now))
        left = min(2 * rate, left + (now - then) * rate)
        self._buckets[caller] = (left - (left >= 1), now)
        return left >= 1


def _replaying(body: bytes, receive: Receive) -> Receive:
    waiting: list[Message] = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return waiting.pop() if waiting else await receive()

    return replay
