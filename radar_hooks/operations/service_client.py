"""Calls to the write service."""

import http.client
import json
import threading
import time
from typing import Any
from urllib.parse import urlsplit

from radar_hooks.base import local
from radar_hooks.base.errors import BadConfig, Refused, Unreachable, by_outcome, cause

Json = dict[str, Any]
_MAX_ANSWER = 20_000_000
_BUSY_PAUSES = (0.2, 0.5, 1, 2)


def token_path() -> str:
    return local.config_path("service-token")


def stored_token() -> str:
    try:
        return local.read_bytes(token_path()).decode().strip()
    except (OSError, ValueError) as error:
        raise BadConfig(
            f"cannot read {token_path()}: {cause(error)}", "Run `radar-hooks login URL`."
        ) from error


def checked_url(url: str) -> str:
    try:
        parts = urlsplit(url)
        good = (
            parts.scheme in ("http", "https")
            and parts.hostname
            and not parts.username
            and parts.port != 0
        )
    except ValueError:
        good = False
    if not good:
        raise Refused(
            "that is no address of a service", "Write it as https://HOST or http://HOST:PORT."
        )
    return url.rstrip("/").removesuffix("/mcp").removesuffix("/health")


def fetch(url: str, body: Json | None, token: str, seconds: float) -> tuple[int, Any]:
    """Status and JSON (None if it is none). No proxy or redirect is followed, so the token goes nowhere else."""
    parts = urlsplit(url)
    kind = http.client.HTTPSConnection if parts.scheme == "https" else http.client.HTTPConnection
    headers = {"Content-Type": "application/json"} | (
        {"Authorization": f"Bearer {token}"} if token else {}
    )
    data = None if body is None else json.dumps(body, ensure_ascii=False).encode(errors="replace")
    outcome: list[Any] = []

    def exchange() -> None:
        try:
            connection = kind(parts.netloc, timeout=seconds)
            connection.request("GET" if data is None else "POST", parts.path, data, headers)
            with connection.getresponse() as response:
                outcome.append((response.status, response.read(_MAX_ANSWER)))
            connection.close()
        except (OSError, ValueError, http.client.HTTPException) as error:
            outcome.append(error)

    worker = threading.Thread(
        target=exchange, daemon=True
    )  # a socket's timeout does not bound a trickle
    worker.start()
    worker.join(seconds)
    if not outcome or isinstance(outcome[0], Exception):
        why = cause(outcome[0]) if outcome else f"no answer in {seconds:.0f} s"
        raise Unreachable(
            f"cannot reach the service at {url}: {why}",
            "Check that `radar-hooks serve` runs there.",
        )
    try:
        return outcome[0][0], json.loads(outcome[0][1])
    except ValueError:
        return outcome[0][0], None


def call(url: str, route: str, body: Json | None, token: str, seconds: float = 60) -> Json:
    return checked(url, *fetch_when_free(url, route, body, token, seconds))


def fetch_when_free(
    url: str, route: str, body: Json | None, token: str, seconds: float
) -> tuple[int, Any]:
    for pause in (*_BUSY_PAUSES, 0):
        status, answer = fetch(url + route, body, token, seconds)
        if status != 429:
            break
        time.sleep(pause)
    return status, answer


def checked(url: str, status: int, answer: Any) -> Json:
    """Return the service's answer, or raise the error that it reports."""
    if isinstance(answer, dict) and answer.get("service") == "radar-hooks":
        if status == 200:
            return answer
        raise by_outcome(answer["outcome"])(answer["error"], answer["fix"])
    raise Unreachable(
        f"{url} answered {status}, and not as radar-hooks does", "Check the URL and any proxy."
    )
