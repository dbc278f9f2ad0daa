"""Send one request to where it is written: the service, or a process that uses the folder."""

import contextlib
import time

from radar_hooks.core.errors import RadarError, Refused, Unreachable
from radar_hooks.core.store import copy_status, kinds, receipts
from radar_hooks.operations import applied, claiming, note_arguments, registry
from radar_hooks.operations.delivery import attempts, handshake, outbox, routing, service_client
from radar_hooks.operations.delivery.routing import Route
from radar_hooks.operations.request import Request, Result, extended
from radar_hooks.vault import marker
from radar_hooks.vault.context import Context
from radar_hooks.vault.names import lookup

_ANY_NOTE = "note.md"
_SECONDS = 120
_SECONDS_IF_IT_CAN_WAIT = 12
_SECONDS_FOR_COPY = 10


def send(context: Context, request: Request, answer_awaited: bool = False) -> Result:
    if context.is_read_only:
        raise marker.read_only(context.root)
    operation = request.operation
    if operation.for_people and kinds.is_copy(context.root):
        raise copy_status.refusal("do that here, since the service takes no person's decisions")
    route = Route()
    if not operation.for_people:
        route = routing.route_to(context)
    if route.url and _is_about_private_note(context, request):
        route = Route()
    found = _written_unrecorded(context, request, route)
    if found:
        return found
    request.via = route.url
    if operation.can_wait:
        outbox.update(request.stored())
    if answer_awaited and not operation.repeatable:
        attempts.record(request)
    if route.url:
        return _to_service(context, request, route)
    claiming.pull_first(context, request)
    result = claiming.push_at_once(context, request, _to_folder(context, request))
    if route.warning:
        return extended(result, "warnings", [route.warning])
    return result


def _is_about_private_note(context: Context, request: Request) -> bool:
    """The service cannot know a person, so it would refuse them an ignored note."""
    if not request.actor.is_person:
        return False
    operation = request.operation
    given: list[str] = []
    for name in (*operation.notes, *operation.paths):
        value = request.arguments.get(name, [])
        given += value if isinstance(value, list) else [value]
    try:
        return bool(given) and context.but(actor=None).look(_names_ignored, given)
    except RadarError:
        return False


def _names_ignored(context: Context, given: list[str]) -> bool:
    vault = context.vault
    if not vault.settings["ignore"]:
        return False
    for name in given:
        try:
            lookup.place(vault, f"{name}/{_ANY_NOTE}")  # it may be a folder
            context.resolve(name)
        except lookup.Ignored:
            return True
        except Refused:
            continue
    return False


def _written_unrecorded(context: Context, request: Request, route: Route) -> Result | None:
    """Neither the service nor the folder has a record of a try by the other way."""
    if not request.operation.leaves_mark or request.via in (None, route.url):
        return None
    try:
        return context.look(applied.find_mark, request.id)
    except Unreachable:
        return None


def _to_folder(context: Context, request: Request) -> Result:
    module = request.operation.function.__module__
    stored = request.stored()
    if request.expected:
        stored["expected"] = request.expected
    answer = context.look(registry.execute, stored, module)
    with contextlib.suppress(OSError):
        receipts.record(request.root, answer["receipts"], time.time())
    return answer["result"]


def _to_service(context: Context, request: Request, route: Route) -> Result:
    """No receipt is left for a hook: the service has read its write back, and our copy may lag."""
    body = {
        **request.stored(),
        "root": "",
        "arguments": note_arguments.portable(request),
        "vault_id": route.vault_id,
        "allow_secret": True,  # it was screened here
    }
    seconds = _SECONDS
    if request.operation.can_wait:
        seconds = _SECONDS_IF_IT_CAN_WAIT
    token = service_client.stored_token()
    handshake.greet(route.url, token)
    try:
        answer = service_client.call(route.url, "/write", body, token, seconds)
    except Refused:
        if kinds.is_copy(context.root):  # it may still show a card as open that is taken
            with contextlib.suppress(RadarError):
                context.look(registry.catch_up, _update_copy(context, route))
        raise
    result = dict(answer["result"])
    touched = answer["touched"]
    if touched and kinds.is_copy(context.root):
        try:
            touched = _update_copy(context, route)
        except RadarError as error:
            lag = f"it is written, but this machine's copy may not show it yet: {error.message}"
            return extended(result, "warnings", [lag])
    with contextlib.suppress(RadarError):
        context.look(registry.catch_up, touched)
    return result


def _update_copy(context: Context, route: Route) -> list[str]:
    from radar_hooks.operations.delivery import fetching  # most machines have no copy

    return fetching.update(route.url, context.root, _SECONDS_FOR_COPY, _SECONDS_FOR_COPY)
