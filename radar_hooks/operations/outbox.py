"""Text that could not be written yet, kept on this machine until it is."""

import contextlib
import hashlib
import json
import os
import time
from collections.abc import Iterator
from typing import Any

from radar_hooks.base import local
from radar_hooks.base.errors import Refused
from radar_hooks.operations import note_arguments
from radar_hooks.vault import names

Json = dict[str, Any]
# After a delivery, the same request for this long is taken for its caller's retry.
RETRY_SECONDS = 86_400
_REQUEST = {
    "root": str,
    "operation": str,
    "arguments": dict,
    "actor": dict,
    "now": (int, float),
    "id": str,
}
_DELIVERY = {"delivered": (int, float), "result": dict}


def _note(request: Json) -> str:
    given = str(request["arguments"].get("note", ""))
    try:
        return names.with_suffix(names.relative(request["root"], given))
    except Refused:
        return given


def _content(request: Json) -> str:
    """The vault and what is to be written, however a retry spells that. The note is left out."""
    given = {
        name: value for name, value in request["arguments"].items() if value and name != "note"
    }
    given["text"] = [line.rstrip() for line in str(given.get("text", "")).strip().splitlines()]
    given["title"] = str(given.get("title", "")).split()
    given["heading"] = names.fold(str(given.get("heading", ""))).lstrip("# ").split()
    given.setdefault("type", "note")
    digest = hashlib.sha256(
        json.dumps([request["operation"], given], sort_keys=True).encode()
    ).hexdigest()
    return f"{local.key(request['root'])}-{digest[:24]}"


def _path(folder: str, request: Json) -> str:
    return local.state_path(folder, f"{_content(request)}-{local.key(_note(request))}.json")


def _paths(folder: str, prefix: str = "") -> list[str]:
    found = local.names(local.state_path(folder))
    return [
        local.state_path(folder, name)
        for name in found
        if name.startswith(prefix) and name.endswith(".json")
    ]


def _fits(record: Json, shape: Json) -> bool:
    return all(isinstance(record.get(name), kind) for name, kind in shape.items())


def _request(path: str) -> Json | None:
    found = local.read_json(path)
    return (
        found
        if _fits(found, _REQUEST) and isinstance(found["arguments"].get("text"), str)
        else None
    )


def _requests() -> Iterator[tuple[str, Json]]:
    return ((path, request) for path in _paths("outbox") if (request := _request(path)))


def _result(path: str) -> Json | None:
    found = local.read_json(path)
    fresh = _fits(found, _DELIVERY) and time.time() - found["delivered"] < RETRY_SECONDS
    return found["result"] if fresh and "path" in found["result"] else None


def keep(request: Json) -> str:
    local.write_json(_path("outbox", request), request, durable=True)
    return _path("outbox", request)


def update(request: Json) -> None:
    """If the request is waiting, note the way by which it is being sent now."""
    waiting = earlier(request)
    if waiting and waiting["id"] == request["id"] and waiting.get("via") != request["via"]:
        with contextlib.suppress(OSError):
            keep(request)


def waiting(root: str | None = None) -> list[Json]:
    """Oldest first."""
    found = [request for _, request in _requests() if root in (None, request["root"])]
    return sorted(found, key=lambda request: request["now"])


def set_aside() -> list[str]:
    """Rename the files that hold no request, since they may still hold someone's text. Returns their new paths."""
    moved = []
    for path in _paths("outbox"):
        with contextlib.suppress(OSError):
            local.read_bytes(path)  # one that cannot be read just now is not damaged
            if not _request(path):
                os.rename(path, target := f"{path}.{os.urandom(3).hex()}.damaged")
                moved.append(target)
    return moved


def earlier(request: Json) -> Json | None:
    """The waiting request that this one repeats."""
    return _request(_path("outbox", request))


def answer(request: Json) -> Json | None:
    """The result of the delivery that this request repeats."""
    return _result(_path("delivered", request))


def similar(request: Json) -> list[Json]:
    """The results of delivering the same text, whatever the note was called."""
    return [result for path in _paths("delivered", _content(request)) if (result := _result(path))]


def delivered(request: Json, result: Json) -> None:
    local.write_json(_path("delivered", request), {"delivered": time.time(), "result": result})
    _drop(request)
    for path in _paths("delivered"):
        if not _result(path):
            local.remove(path)


def acknowledged(request: Json, result: Json) -> None:
    """Its caller now knows of the write, so the same text again is a new entry."""
    _drop(request)
    for path in _paths("delivered", _content(request)):
        if (_result(path) or result)["path"] == result["path"]:
            local.remove(path)


def _drop(request: Json) -> None:
    for path, found in _requests():
        if found["id"] == request["id"]:
            local.remove(path)


def knows(root: str) -> bool:
    return bool(waiting(root) or _paths("delivered", local.key(root)))


def repoint(old: str, new: str) -> None:
    """The vault has moved: waiting text follows it, and so does the memory of what was delivered."""
    for path, request in _requests():
        if request["root"] == old:
            with contextlib.suppress(Refused):
                request["arguments"] = note_arguments.portable(old, request["arguments"])
            if keep({**request, "root": new}) != path:
                local.remove(path)
    for path in _paths("delivered", local.key(old)):
        name = local.key(new) + os.path.basename(path).removeprefix(local.key(old))
        local.replace(path, local.state_path("delivered", name))


def describe(request: Json) -> str:
    given = request["arguments"]
    return f"{request['operation']} {given.get('note') or given.get('title')} in {request['root']}"
