"""What every request passes before the service sees it: Host, Origin, rate, token and size."""

import time
from collections.abc import Iterable
from http import HTTPStatus
from typing import NamedTuple
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from radar_hooks.core.errors import BadConfig, RadarError, Unreachable
from radar_hooks.faces.service import tokens

MAX_BYTES = 4_000_000
LOOPBACK = ("localhost", "127.0.0.1", "::1")
_STRANGERS_RATE = 10  # requests a second from one address without a token
_BURST_SECONDS = 2
_MOST_BUCKETS = 10_000
_HEADERS = {
    HTTPStatus.UNAUTHORIZED: {"WWW-Authenticate": "Bearer"},
    HTTPStatus.TOO_MANY_REQUESTS: {"Retry-After": "1"},
}
_LOGIN_FIX = (
    "Run `radar-hooks token add NAME` on the serving machine, then `radar-hooks login URL` here."
)


def failure(status: HTTPStatus, error: RadarError) -> JSONResponse:
    body = {
        "service": "radar-hooks",
        "outcome": error.outcome,
        "error": error.message,
        "fix": error.fix,
    }
    return JSONResponse(body, status, _HEADERS.get(status))


class _Bucket(NamedTuple):
    left: float
    filled_at: float


class RateLimit:
    """Each caller has a bucket that holds two seconds' worth of requests."""

    def __init__(self) -> None:
        self._buckets: dict[str, _Bucket] = {}

    def take(self, caller: str, rate: int) -> bool:
        now = time.monotonic()
        if len(self._buckets) > _MOST_BUCKETS:
            self._forget_full_buckets(now)
        capacity = _BURST_SECONDS * rate
        bucket = self._buckets.get(caller, _Bucket(capacity, now))
        left = min(capacity, bucket.left + (now - bucket.filled_at) * rate)
        admitted = left >= 1
        if admitted:
            left -= 1
        self._buckets[caller] = _Bucket(left, now)
        return admitted

    def _forget_full_buckets(self, now: float) -> None:
        for caller, bucket in list(self._buckets.items()):
            if now - bucket.filled_at >= _BURST_SECONDS:
                del self._buckets[caller]


class RequestChecks:
    def __init__(self, app: ASGIApp, hosts: Iterable[str], rate: int) -> None:
        self._app = RequestBodyLimitMiddleware(app, MAX_BYTES)
        self._rate = rate
        self._hosts = {*LOOPBACK, *(_host_name(host) or host for host in hosts)}
        self._limit = RateLimit()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
        elif scope["type"] == "http":
            await self._check_and_pass_on(scope, receive, send)

    async def _check_and_pass_on(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        refusal = self._check_origin(headers) or self._check_caller(scope, headers)
        answer = refusal or self._app
        await answer(scope, receive, send)

    def _check_origin(self, headers: Headers) -> JSONResponse | None:
        if _host_name(headers.get("host", "")) not in self._hosts:
            fix = "Serve with --allow-host NAME."
            error = BadConfig("the service does not go by that host name", fix)
            return failure(HTTPStatus.MISDIRECTED_REQUEST, error)
        if "origin" in headers and headers["origin"].partition("://")[2] != headers["host"]:
            fix = "Call the service directly."
            error = BadConfig("requests from other web pages are refused", fix)
            return failure(HTTPStatus.FORBIDDEN, error)
        return None

    def _check_caller(self, scope: Scope, headers: Headers) -> JSONResponse | None:
        machine = _token_owner(headers)
        scope["machine"] = machine
        if machine:
            admitted = self._limit.take(machine, self._rate)
        else:
            address, _port = scope.get("client") or ("?", 0)
            admitted = self._limit.take(f"at {address}", _STRANGERS_RATE)
        if not admitted:
            busy = Unreachable("the service is getting too many requests", "Wait a moment.")
            return failure(HTTPStatus.TOO_MANY_REQUESTS, busy)
        if machine or scope["path"] == "/health":
            return None
        message = "the service needs a token"
        if "authorization" in headers:
            message = "the service does not know this token; it may be revoked"
        return failure(HTTPStatus.UNAUTHORIZED, BadConfig(message, _LOGIN_FIX))


def _host_name(address: str) -> str:
    if "//" not in address:
        address = f"//{address}"
    try:
        return urlsplit(address).hostname or ""
    except ValueError:
        return ""


def _token_owner(headers: Headers) -> str | None:
    scheme, _, token = headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer":
        return None
    return tokens.owner(token.strip())
