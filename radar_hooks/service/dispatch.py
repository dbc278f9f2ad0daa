"""Get one write done: refuse early, keep text that cannot be written yet, and deliver it exactly once."""

import contextlib
import os
import time
from dataclasses import asdict
from typing import Any

from radar_hooks.base import isolate, receipts
from radar_hooks.base.actor import Actor
from radar_hooks.base.errors import NotWritten, RadarError, Refused, Unreachable, cause
from radar_hooks.knowledge import writing
from radar_hooks.service import operations
from radar_hooks.vault import marker, names, outbox, writer

Json = dict[str, Any]
# Only text may arrive late. A late claim or move would do harm.
_KEPT = {"add": writing.check_add, "append": writing.check_append}
_NOTES = ("note", "see", "destination", "old", "by", "a", "b")


def perform(config: Json, actor: Actor, operation: str, arguments: Json, allow_secret: bool = False) -> Json:
    writer.screen(arguments, allow_secret)
    request = _request(config, actor, operation, arguments)
    if operation in _KEPT:
        _KEPT[operation](**arguments)  # type: ignore[operator]
        if not os.path.isabs(arguments.get("note", "/")):
            names.relative(config["vault"], arguments["note"])
    damaged = outbox.set_aside()
    if operation in _KEPT:
        result = _write_text(config, outbox.earlier(request) or request)
    else:
        result = _with(deliver(config), "delivered", _send(config, request))
    return _with([f"a damaged file in the outbox was set aside as {path}" for path in damaged], "warnings", result)


def perform_alone(config: Json, actor: Actor, operation: str, arguments: Json) -> Json:
    """For callers that promise to change no note, and so must not deliver the outbox."""
    return _send(config, _request(config, actor, operation, arguments))


def _request(config: Json, actor: Actor, operation: str, arguments: Json) -> Json:
    request = {"root": config["vault"], "operation": operation, "arguments": arguments}
    return request | {"actor": asdict(actor), "now": time.time(), "id": os.urandom(8).hex()}


def _with(items: list[str], name: str, result: Json) -> Json:
    return {**result, name: [*result.get(name, []), *items]} if items else result


def _write_text(config: Json, request: Json) -> Json:
    delivered: list[str] = []
    try:
        delivered = deliver(config, but=request["id"])
        result = _repeated(request) or _send(config, request)
    except Refused:
        raise
    except RadarError as error:
        if not (known := outbox.answer(request)):
            raise _keep(request, error) from error
        result = {**known, "changed": False}
    outbox.acknowledged(request, result)
    return _with(delivered, "delivered", result)


def _repeated(request: Json) -> Json | None:
    """A retry is answered from the record of its delivery, since the note may have been moved by now."""
    result = outbox.answer(request)
    if not result and "note" in request["arguments"] and (similar := outbox.similar(request)):
        # Only the vault can tell that a title and a path mean one note.
        with contextlib.suppress(Refused):
            path = isolate.call(_resolve, request["root"], request["arguments"]["note"], drive=request["root"])
            result = next((other for other in similar if other["path"] == path), None)
    return {**result, "changed": False} if result else None


def _resolve(root: str, note: str) -> str:
    return names.resolve(marker.reach(root), note)


def _keep(request: Json, error: RadarError) -> NotWritten:
    try:
        path = outbox.keep(request)
    except OSError as failure:
        return NotWritten(f"not written, and not kept either: {error.message}; {cause(failure)}", "Keep the text.")
    fix = f"The text is safe in {path}. The next write or session delivers it, once."
    return NotWritten(f"not written yet: {error.message}", f"{fix} {error.fix}")


def deliver(config: Json, but: str = "") -> list[str]:
    """Empty the outbox as far as possible. Returns the paths written."""
    paths = []
    for request in outbox.waiting(config["vault"]):
        if request["id"] == but:
            continue
        try:
            repeated = _repeated(request)
            result = repeated or _deliver_one(config, request)
        except Unreachable:
            raise
        except RadarError:
            continue  # one stubborn note must not hold up the rest
        outbox.delivered(request, result)
        if not repeated:
            paths.append(result["path"])
    return paths


def _deliver_one(config: Json, request: Json) -> Json:
    try:
        return _send(config, request)
    except Refused as error:
        # Its note is gone or unfit, and nobody is there to ask. The text becomes a note of its own.
        given = request["arguments"]
        title = f"Undelivered: {given.get('note') or given.get('title')}"[:200]
        arguments = {"title": title, "text": given["text"], "kind": "dated"}
        if len(given["text"]) < writer.MAX_TEXT_BYTES // 8:
            arguments["text"] += f"\n\n(This could not be written as asked: {error.message}.)"
        return _send(config, {**request, "operation": "add", "arguments": arguments})


def _send(config: Json, request: Json) -> Json:
    if config["service"] and request["operation"] not in operations.FOR_PEOPLE:
        return _send_to_service(config["service"], request)
    answer = isolate.call(operations.execute, request, drive=request["root"])
    with contextlib.suppress(OSError):
        receipts.record(request["root"], answer["receipts"], time.time())
    return dict(answer["result"])


def _send_to_service(url: str, request: Json) -> Json:
    """The service has read its write back. Our own copy of the vault may lag, so no hook is asked to do so again."""
    from radar_hooks.base import remote

    root = request["root"]
    given = {name: _within(root, value) if name in _NOTES else value for name, value in request["arguments"].items()}
    body = {**request, "root": "", "arguments": given, "allow_secret": True}  # screened here already
    answer = remote.call(url, "/write", body, remote.stored_token(), 12 if request["operation"] in _KEPT else 120)
    with contextlib.suppress(RadarError):
        isolate.call(operations.catch_up, root, answer["touched"], drive=root)
    return dict(answer["result"])


def _within(root: str, note: str) -> str:
    """The vault has another root over there."""
    return names.relative(root, note) + "/" * note.endswith("/") if os.path.isabs(note) else note
