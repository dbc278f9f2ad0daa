"""Calls to the write service."""

import functools
import json
import os
import threading
import time
from collections.abc import Mapping
from concurrent.futures import Future
from http import HTTPStatus
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import urlsplit

from radar_hooks.core.errors import BadConfig, Refused, Unreachable, by_outcome, cause
from radar_hooks.core.store import kinds, local
from radar_hooks.core.texts import at_desk

if TYPE_CHECKING:
    import ssl

Body = Mapping[str, object] | None  # without one, the request is a GET
_MAX_ANSWER_BYTES = 20_000_000
_BUSY_PAUSES = (0.2, 0.5, 1, 2)


class Reply(NamedTuple):
    status: int
    answer: Any  # None unless the body is JSON


def token_path() -> str:
    return kinds.SERVICE_TOKEN.path()


def stored_token() -> str:
    try:
        return local.read_bytes(token_path()).decode().strip()
    except (OSError, ValueError) as error:
        raise BadConfig(
            f"cannot read {token_path()}: {cause(error)}", "Run `radar-hooks login URL`."
        ) from error


def checked_url(url: str) -> str:
    if not _is_address(url):
        raise Refused(
            "that is no address of a service", "Write it as https://HOST or http://HOST:PORT."
        )
    return url.rstrip("/").removesuffix("/mcp").removesuffix("/health")


def _is_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        port = parts.port
    except ValueError:
        return False
    if parts.scheme not in ("http", "https") or not parts.hostname:
        return False
    return not parts.username and port != 0


def call(url: str, route: str, body: Body, token: str, seconds: float = 60) -> dict[str, Any]:
    for pause in (*_BUSY_PAUSES, 0):
        reply = fetch(url + route, body, token, seconds)
        if reply.status != HTTPStatus.TOO_MANY_REQUESTS:
            break
        time.sleep(pause)
    return _checked(url, reply.status, reply.answer)


def _checked(url: str, status: int, answer: Any) -> dict[str, Any]:
    """Return the service's answer, or raise the error that it reports."""
    if status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
        raise Refused(f"the request is too large for {url}", "Split it. The service takes 4 MB.")
    if not isinstance(answer, dict) or answer.get("service") != "radar-hooks":
        raise Unreachable(
            f"{url} answered {status}, and not as radar-hooks does", "Check the URL and any proxy."
        )
    if status != HTTPStatus.OK:
        raise by_outcome(answer["outcome"])(answer["error"], answer["fix"])
    return answer


def fetch(url: str, body: Body, token: str, seconds: float) -> Reply:
    """Make one request, which takes at most `seconds` in all."""
    import httpx2  # slow, and most machines use no service

    reply: Future[Reply] = Future()

    def exchange() -> None:
        try:
            reply.set_result(_exchange(url, body, token, seconds))
        except Exception as error:
            reply.set_exception(error)

    # The library's timeout is for each read, so it would not end a trickle.
    worker = threading.Thread(target=exchange, daemon=True)
    worker.start()
    worker.join(seconds)
    try:
        return reply.result(timeout=0)
    except (TimeoutError, httpx2.TimeoutException):
        why = f"no answer in {seconds:.0f} s"
    except (httpx2.HTTPError, httpx2.InvalidURL, OSError, ValueError) as error:
        why = _first_cause(error)
    said = f"cannot reach the service at {url}: {why}"
    raise Unreachable(
        at_desk.SERVICE_AWAY.instead_of(said, url=url, cause=why),
        "Check that `radar-hooks serve` runs there.",
    )


def _exchange(url: str, body: Body, token: str, seconds: float) -> Reply:
    import httpx2

    headers = {"Content-Type": "application/json", "Accept-Encoding": "identity"}
    if token:
        headers["Authorization"] = f"Bearer {token}"
    method = "GET"
    content = None
    if body is not None:
        method = "POST"
        content = json.dumps(body, ensure_ascii=False).encode(errors="replace")
    received = bytearray()
    with httpx2.stream(
        method,
        url,
        content=content,
        headers=headers,
        timeout=seconds,
        verify=_system_certificates(os.getenv("SSL_CERT_FILE"), os.getenv("SSL_CERT_DIR")),
        # No proxy and no redirect: the token goes nowhere else.
        trust_env=False,
        follow_redirects=False,
    ) as response:
        for chunk in response.iter_raw():
            received += chunk
            if len(received) > _MAX_ANSWER_BYTES:
                break
    try:
        return Reply(response.status_code, json.loads(received))
    except ValueError:
        return Reply(response.status_code, None)


@functools.cache
def _system_certificates(*_variables: str | None) -> "ssl.SSLContext":
    """This honours SSL_CERT_FILE, which the library ignores together with the proxy variables.

    A kept worker serves callers whose variables differ, so they are the key of the cache.
    """
    import ssl

    return ssl.create_default_context()


def _first_cause(error: BaseException) -> str:
    """Return the system's own words, such as "Connection refused", if the library wraps them."""
    inner: BaseException | None = error
    while inner is not None:
        if isinstance(inner, OSError):
            return cause(inner)
        inner = inner.__cause__ or inner.__context__
    return cause(error)
