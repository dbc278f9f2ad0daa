"""Text that could not be written yet, kept on this machine until it is.

Older releases compute the same file names, so `_content` and `_note` must not change.
"""

import contextlib
import hashlib
import json
import os
import time
from collections.abc import Mapping
from typing import Any, TypedDict, TypeGuard

from radar_hooks.core import folding
from radar_hooks.core.errors import RadarError, Refused
from radar_hooks.core.store import kinds, local
from radar_hooks.core.store.kind import Kind
from radar_hooks.operations import note_arguments, registry
from radar_hooks.operations.request import Result, StoredRequest
from radar_hooks.vault.names import names

# After a delivery, the same request for this long is taken for its caller's retry.
RETRY_SECONDS = kinds.DELIVERED.days * 86_400


class _Delivered(TypedDict):
    delivered: float
    result: Result


def keep(request: StoredRequest) -> str:
    path = _path(kinds.OUTBOX, request)
    local.write_json(path, dict(request), durable=True)
    return path


def update(request: StoredRequest) -> None:
    """If the request is waiting, note the way by which it is being sent now."""
    entry = earlier(request)
    if entry and entry["id"] == request["id"] and entry.get("via") != request.get("via"):
        with contextlib.suppress(OSError):
            keep(request)


def waiting(root: str | None = None) -> list[StoredRequest]:
    """Return the requests that wait for one vault, or for any, oldest first."""
    found = [entry for entry in _entries().values() if root in (None, entry["root"])]
    return sorted(found, key=lambda entry: entry["now"])


def set_aside() -> list[str]:
    """Rename the files that hold no request, and return their new paths. They may hold text."""
    moved = []
    for path in kinds.OUTBOX.files():
        with contextlib.suppress(OSError):
            local.read_bytes(path)  # one that cannot be read just now is not damaged
            if _read_entry(path) is None:
                new_path = f"{path}.{os.urandom(3).hex()}.damaged"
                os.rename(path, new_path)
                moved.append(new_path)
    return moved


def earlier(request: StoredRequest) -> StoredRequest | None:
    """Return the waiting request that this one repeats."""
    return _read_entry(_path(kinds.OUTBOX, request))


def answer(request: StoredRequest) -> Result | None:
    """Return the result of the delivery that this request repeats."""
    return _read_result(_path(kinds.DELIVERED, request))


def similar(request: StoredRequest) -> list[Result]:
    """Return the results of delivering the same text, whatever the note was called."""
    results = [_read_result(path) for path in _deliveries(request)]
    return [result for result in results if result]


def delivered(request: StoredRequest, result: Result) -> None:
    record = _Delivered(delivered=time.time(), result=result)
    local.write_json(_path(kinds.DELIVERED, request), dict(record))
    _drop(request)


def acknowledged(request: StoredRequest, result: Result) -> None:
    """Its caller now knows of the write, so the same text again is a new entry."""
    _drop(request)
    for path in _deliveries(request):
        kept = _read_result(path)
        if kept is None or kept["path"] == result["path"]:
            local.remove(path)


def knows(root: str) -> bool:
    return bool(waiting(root) or kinds.DELIVERED.files(root))


def repoint(old: str, new: str) -> None:
    """The vault has moved: waiting text follows it, and so does the record of deliveries."""
    for path, entry in _entries().items():
        if entry["root"] != old:
            continue
        with contextlib.suppress(RadarError):
            entry["arguments"] = note_arguments.portable(registry.request_from(entry))
        entry["root"] = new
        new_path = keep(entry)
        if new_path != path:
            local.remove(path)
    for path in kinds.DELIVERED.files(old):
        _, text, note = os.path.basename(path).removesuffix(".json").split("-")
        local.replace(path, kinds.DELIVERED.path(new, text, note))


def destination(request: StoredRequest) -> str:
    """Return the note that the text is for, or the title of the new one."""
    arguments = request["arguments"]
    return str(arguments.get("note") or arguments.get("title"))


def describe(request: StoredRequest) -> str:
    return f"{request['operation']} {destination(request)} in {request['root']}"


def _drop(request: StoredRequest) -> None:
    for path, entry in _entries().items():
        if entry["id"] == request["id"]:
            local.remove(path)


def _path(kind: Kind, request: StoredRequest) -> str:
    return kind.path(request["root"], _content(request), local.key(_note(request)))


def _note(request: StoredRequest) -> str:
    given = str(request["arguments"].get("note", ""))
    try:
        return names.with_suffix(names.relative(request["root"], given))
    except Refused:
        return given


def _content(request: StoredRequest) -> str:
    """Name what is to be written, however a retry spells it, but not the note."""
    given = {}
    for name, value in request["arguments"].items():
        if value and name != "note":
            given[name] = value
    given["text"] = [line.rstrip() for line in str(given.get("text", "")).strip().splitlines()]
    given["title"] = str(given.get("title", "")).split()
    given["heading"] = folding.fold(str(given.get("heading", ""))).lstrip("# ").split()
    given.setdefault("type", "note")
    spelled = json.dumps([request["operation"], given], sort_keys=True)
    return hashlib.sha256(spelled.encode()).hexdigest()[:24]


def _deliveries(request: StoredRequest) -> list[str]:
    return kinds.DELIVERED.files(request["root"], _content(request))


def _entries() -> dict[str, StoredRequest]:
    """Return every waiting request by the path of its file."""
    entries = {}
    for path in kinds.OUTBOX.files():
        entry = _read_entry(path)
        if entry:
            entries[path] = entry
    return entries


def _read_entry(path: str) -> StoredRequest | None:
    found = local.read_json(path)
    if _is_request(found):
        return found
    return None


def _is_request(found: Mapping[str, Any]) -> TypeGuard[StoredRequest]:
    return (
        all(isinstance(found.get(name), str) for name in ("root", "operation", "id"))
        and isinstance(found.get("now"), int | float)
        and isinstance(found.get("actor"), dict)
        and found["actor"].keys() == {"name", "machine"}
        and isinstance(found.get("arguments"), dict)
        and isinstance(found["arguments"].get("text"), str)
    )


def _read_result(path: str) -> Result | None:
    """Return the result of a delivery, unless it is too old for a retry."""
    found = local.read_json(path)
    delivered_at = found.get("delivered")
    result = found.get("result")
    if not isinstance(delivered_at, int | float) or not isinstance(result, dict):
        return None
    if time.time() - delivered_at >= RETRY_SECONDS or "path" not in result:
        return None
    return result
