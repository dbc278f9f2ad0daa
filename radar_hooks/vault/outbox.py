"""Text that could not be written yet, kept on this machine until it is."""

import hashlib
import json
import time
from collections.abc import Iterator
from typing import Any

from radar_hooks.base import local

Json = dict[str, Any]
# After a delivery, the same request for this long is taken for its caller's retry.
_RETRY_SECONDS = 86_400


def fingerprint(request: Json) -> str:
    same = {name: request[name] for name in ("root", "operation", "arguments")}
    return hashlib.sha256(json.dumps(same, sort_keys=True).encode()).hexdigest()[:24]


def _path(folder: str, request: Json) -> str:
    return local.state_path(folder, fingerprint(request) + ".json")


def keep(request: Json) -> str:
    local.write_json(_path("outbox", request), request, durable=True)
    return _path("outbox", request)


def waiting(root: str | None = None) -> list[Json]:
    """Oldest first."""
    found = [request for _, request in files("outbox") if root in (None, request.get("root"))]
    return sorted(found, key=lambda request: request["now"])


def files(folder: str) -> Iterator[tuple[str, Json]]:
    for name in local.names(local.state_path(folder)):
        path = local.state_path(folder, name)
        if name.endswith(".json") and (request := local.read_json(path)):
            yield path, request


def earlier(request: Json) -> Json | None:
    """The request that this one repeats."""
    if found := local.read_json(_path("outbox", request)):
        return found
    found = local.read_json(_path("delivered", request))
    return {**request, **found} if found and time.time() - found["delivered"] < _RETRY_SECONDS else None


def delivered(request: Json) -> None:
    local.write_json(_path("delivered", request), {"id": request["id"], "delivered": time.time()})
    local.remove(_path("outbox", request))
    for path, record in files("delivered"):
        if time.time() - record["delivered"] > _RETRY_SECONDS:
            local.remove(path)


def acknowledged(request: Json) -> None:
    """Its caller now knows of the write, so the same text again is a new entry."""
    for folder in ("outbox", "delivered"):
        local.remove(_path(folder, request))


def describe(request: Json) -> str:
    given = request["arguments"]
    return f"{request['operation']} {given.get('note') or given.get('title')} in {request['root']}"
