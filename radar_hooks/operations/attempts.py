"""The caller's half of "exactly once": a request keeps its id until its caller has had an answer.

Only a hash of the request's text is kept.
"""

import contextlib
import hashlib
import json
import os
import time
from collections.abc import Iterator
from typing import Any

import filelock

from radar_hooks.base import actor, isolate, local
from radar_hooks.base.errors import RadarError, Refused
from radar_hooks.operations import note_arguments, outbox, registry
from radar_hooks.vault import marker, names

Json = dict[str, Any]
_FOLDER = "attempts"
_FIELDS = {"id", "now", "via", "content", "notes", "subject"}


@contextlib.contextmanager
def tracked(request: Json) -> Iterator[None]:
    """Give the request the id of the unanswered one that it repeats, if there is one."""
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(OSError):  # a full home folder must not stop a write to the vault
            _begin(request, stack)
        try:
            yield
        except Refused:
            end(request)
            raise
        end(request)
    _end_overtaken(request)


def _begin(request: Json, stack: contextlib.ExitStack) -> None:
    for earlier in _unanswered():
        if _repeats(request, earlier) and _take(earlier["id"], stack):
            if not os.path.exists(_path(earlier["id"])):
                continue  # it was answered a moment ago
            request.update(id=earlier["id"], via=earlier["via"])
            if request["operation"] in registry.ADDING:
                request["now"] = earlier["now"]
            return
    local.make_parent(_path(request["id"]))
    _take(request["id"], stack)


def _take(request_id: str, stack: contextlib.ExitStack) -> bool:
    """An attempt that is still running is another caller's, such as a second session's claim."""
    lock = filelock.FileLock(_path(request_id) + ".lock")
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        return False
    stack.callback(local.remove, lock.lock_file)
    stack.callback(lock.release)
    return True


def record(request: Json) -> None:
    """Call this just before the request leaves."""
    attempt = {name: request[name] for name in ("id", "now", "via")}
    attempt.update(content=_content(request), notes=_notes(request), subject=_subject(request))
    with contextlib.suppress(OSError):
        local.write_json(_path(request["id"]), attempt)


def end(request: Json) -> None:
    local.remove(_path(request["id"]))


def _end_overtaken(request: Json) -> None:
    """After claim (unanswered) and release, the next claim is meant anew."""
    if request["operation"] in registry.ADDING:
        return
    with contextlib.suppress(OSError):
        for earlier in _unanswered():
            if earlier["subject"] == _subject(request) and earlier["content"] != _content(request):
                end(earlier)


def _path(request_id: str) -> str:
    return local.state_path(_FOLDER, f"{request_id}.json")


def _unanswered() -> list[Json]:
    found = []
    for name in local.names(local.state_path(_FOLDER)):
        if not name.endswith(".json"):
            continue
        path = local.state_path(_FOLDER, name)
        attempt = local.read_json(path)
        if attempt.keys() >= _FIELDS and time.time() - attempt["now"] < outbox.RETRY_SECONDS:
            found.append(attempt)
        elif attempt:
            local.remove(path)
    return sorted(found, key=lambda attempt: attempt["now"])


def _content(request: Json) -> str:
    """Hash all that is asked for, except the notes, which can be named in several ways."""
    given = {}
    for name, value in request["arguments"].items():
        if value and name not in note_arguments.EXISTING_NOTES:
            given[name] = value.split() if isinstance(value, str) else value
    by_person = actor.is_person(request["actor"]["name"])
    asked = json.dumps([request["root"], request["operation"], by_person, given], sort_keys=True)
    return hashlib.sha256(asked.encode()).hexdigest()


def _notes(request: Json) -> list[str]:
    return [request["arguments"].get(name, "") for name in note_arguments.EXISTING_NOTES]


def _subject(request: Json) -> list[str]:
    """Name the thing whose state the request sets: a card, a header key, a note's place or body."""
    operation, given = request["operation"], request["arguments"]
    if operation in registry.ADDING:
        return []
    if operation.startswith("board_"):
        return [request["root"], "card", given["id"].lstrip("^").lower()]
    if "note" not in given:
        return [request["id"]]
    return [request["root"], operation, _file_name(given["note"]), given.get("key", "").lower()]


def _file_name(note: str) -> str:
    return names.fold(os.path.basename(note)).removesuffix(".md")


def _repeats(request: Json, earlier: Json) -> bool:
    if earlier["content"] != _content(request):
        return False
    notes, root = _notes(request), request["root"]
    if notes == earlier["notes"]:
        return True
    try:
        return bool(isolate.call(_are_same_notes, root, earlier["notes"], notes, drive=root))
    except RadarError:
        return False


def _are_same_notes(root: str, earlier: list[str], later: list[str]) -> bool:
    vault = marker.reach(root)
    for before, now in zip(earlier, later, strict=True):
        if before == now:
            continue
        if not before or not now:
            return False
        try:
            before = names.resolve(vault, before)
        except names.NoSuchNote:  # it has been filed elsewhere
            before = names.resolve(vault, os.path.basename(before))
        if before != names.resolve(vault, now):
            return False
    return True
