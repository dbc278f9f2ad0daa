"""Get one write done: refuse early, keep text that cannot be written yet, and deliver it exactly once."""

import contextlib
import os
import time
from dataclasses import asdict, dataclass, field
from typing import Any

from radar_hooks.base import isolate, receipts
from radar_hooks.base.actor import Actor
from radar_hooks.base.errors import NotWritten, RadarError, Refused, Unreachable, cause
from radar_hooks.base.records import Config
from radar_hooks.notes import add
from radar_hooks.operations import (
    applied,
    attempts,
    note_arguments,
    outbox,
    registry,
    routing,
    service_client,
)
from radar_hooks.vault import marker, names, writer

Json = dict[str, Any]
# Only text may arrive late. A late claim or move would do harm.
_KEPT = {"add": add.check_add, "append": add.check_append}
_UNKNOWN_WAY = "unknown"  # for text that an older release left in the outbox
_DONE_BEFORE = "an earlier try that got no answer had done this, so nothing was changed now. To do it anew, run it once more"


@dataclass
class Delivery:
    """What left the outbox."""

    paths: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def perform(
    config: Config, actor: Actor, operation: str, arguments: Json, allow_secret: bool = False
) -> Json:
    registry.screen(operation, arguments, allow_secret)
    request = _request(config, actor, operation, arguments)
    if operation in _KEPT:
        _KEPT[operation](**arguments)  # type: ignore[operator]
        if not os.path.isabs(arguments.get("note", "/")):
            names.relative(config["vault"], arguments["note"])
    damaged = outbox.set_aside()
    if operation in registry.REPEATABLE:
        result = _write_now(config, request)
    elif operation in _KEPT:
        with attempts.tracked(request):
            waiting = outbox.earlier(request)
            if waiting:
                request.update({"via": _UNKNOWN_WAY, **waiting})
            result = _write_text(config, request)
    else:
        with attempts.tracked(request):
            result = _write_now(config, request)
    if result.get("repeated") and operation not in registry.ADDING:
        result = _with([_DONE_BEFORE], "warnings", result)
    return _with(
        [f"a damaged file in the outbox was set aside as {path}" for path in damaged],
        "warnings",
        result,
    )


def perform_alone(config: Config, actor: Actor, operation: str, arguments: Json) -> Json:
    """For callers that promise to change no note, and so must not deliver the outbox."""
    return _send(config, _request(config, actor, operation, arguments))


def _request(config: Config, actor: Actor, operation: str, arguments: Json) -> Json:
    request = {"root": config["vault"], "operation": operation, "arguments": arguments}
    request["via"] = None  # how it was last sent: a service's URL, or "" for the folder
    return request | {"actor": asdict(actor), "now": time.time(), "id": os.urandom(8).hex()}


def _with(items: list[str], name: str, result: Json) -> Json:
    return {**result, name: [*result.get(name, []), *items]} if items else result


def _with_delivery(delivery: Delivery, result: Json) -> Json:
    return _with(delivery.warnings, "warnings", _with(delivery.paths, "delivered", result))


def _write_now(config: Config, request: Json) -> Json:
    try:
        delivery = deliver(config)
    except Unreachable as error:
        needs_no_service = config["service"] and request["operation"] in registry.FOR_PEOPLE
        if not needs_no_service:
            raise
        delivery = Delivery(warnings=[f"text still waits in the outbox: {error.message}"])
    return _with_delivery(delivery, _send(config, request, answer_awaited=True))


def _write_text(config: Config, request: Json) -> Json:
    delivery = Delivery()
    try:
        delivery = deliver(config, but=request["id"])
        result = _repeated(request) or _send(config, request, answer_awaited=True)
    except Refused:
        raise
    except RadarError as error:
        if not (known := outbox.answer(request)):
            raise _keep(request, error) from error
        result = {**known, "changed": False}
    outbox.acknowledged(request, result)
    return _with_delivery(delivery, result)


def _repeated(request: Json) -> Json | None:
    """A retry is answered from the record of its delivery, since the note may have been moved by now."""
    result = outbox.answer(request)
    if not result and "note" in request["arguments"] and (similar := outbox.similar(request)):
        # Only the vault can tell that a title and a path mean one note.
        with contextlib.suppress(Refused):
            path = isolate.call(
                _resolve, request["root"], request["arguments"]["note"], drive=request["root"]
            )
            result = next((other for other in similar if other["path"] == path), None)
    return {**result, "changed": False} if result else None


def _resolve(root: str, note: str) -> str:
    return names.resolve(marker.reach(root), note)


def _keep(request: Json, error: RadarError) -> NotWritten:
    try:
        path = outbox.keep(request)
    except OSError as failure:
        return NotWritten(
            f"not written, and not kept either: {error.message}; {cause(failure)}", "Keep the text."
        )
    attempts.end(request)  # the outbox has its id now
    fix = f"The text is safe in {path}. The next write or session delivers it, once."
    return NotWritten(f"not written yet: {error.message}", f"{fix} {error.fix}")


def deliver(config: Config, but: str = "") -> Delivery:
    """Empty the outbox as far as possible."""
    delivery = Delivery()
    for request in outbox.waiting(config["vault"]):
        if request["id"] == but:
            continue
        request.setdefault("via", _UNKNOWN_WAY)
        try:
            repeated = _repeated(request)
            result = repeated or _deliver_one(config, request)
        except Unreachable:
            raise
        except RadarError:
            continue  # one stubborn note must not hold up the rest
        outbox.delivered(request, result)
        if not repeated:
            delivery.paths.append(result["path"])
            delivery.warnings += result.get("warnings", [])
    return delivery


def _deliver_one(config: Config, request: Json) -> Json:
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


def _send(config: Config, request: Json, answer_awaited: bool = False) -> Json:
    route = routing.Route()
    if request["operation"] not in registry.FOR_PEOPLE:
        route = routing.choose(config)
    found = _written_unrecorded(request, route)
    if found:
        return found
    request["via"] = route.url
    if request["operation"] in _KEPT:
        outbox.update(request)
    if answer_awaited and request["operation"] not in registry.REPEATABLE:
        attempts.record(request)
    if route.url:
        return _send_to_service(route, request)
    answer = isolate.call(registry.execute, request, drive=request["root"])
    with contextlib.suppress(OSError):
        receipts.record(request["root"], answer["receipts"], time.time())
    if route.warning:
        return _with([route.warning], "warnings", answer["result"])
    return dict(answer["result"])


def _written_unrecorded(request: Json, route: routing.Route) -> Json | None:
    """An older service keeps no record of a request, and none knows of a try that went another way."""
    if request["operation"] not in applied.MARKING or request["via"] is None:
        return None
    is_older_service = route.url and not route.vault_id
    if request["via"] == route.url and not is_older_service:
        return None
    try:
        found: Json | None = isolate.call(
            applied.find_mark, request["root"], request["id"], drive=request["root"]
        )
    except Unreachable:
        return None
    return found


def _send_to_service(route: routing.Route, request: Json) -> Json:
    """The service has read its write back. Our own copy of the vault may lag, so no hook is asked to do so again."""
    root = request["root"]
    body = {
        **request,
        "root": "",
        "vault_id": route.vault_id,
        "allow_secret": True,
    }  # screened here already
    body["arguments"] = note_arguments.portable(root, request["arguments"])
    seconds = 12 if request["operation"] in _KEPT else 120
    answer = service_client.call(route.url, "/write", body, service_client.stored_token(), seconds)
    if answer.get("vault_id") and not route.vault_id:
        routing.forget()  # the service was upgraded, so the next write learns its vault's id
    with contextlib.suppress(RadarError):
        isolate.call(registry.catch_up, root, answer["touched"], drive=root)
    return dict(answer["result"])
