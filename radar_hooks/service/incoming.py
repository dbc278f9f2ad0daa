"""Turn the body of a POST into a request, trusting nothing in it."""

import functools
import inspect
import json
import operator
import re
import time
import types
import typing
from dataclasses import dataclass
from typing import Any

from pydantic import TypeAdapter

from radar_hooks.base import actor
from radar_hooks.base.actor import Actor
from radar_hooks.base.errors import Refused
from radar_hooks.operations import registry
from radar_hooks.operations.request import Request, new_id
from radar_hooks.vault.operation import AnyOperation, Arguments

Json = dict[str, Any]


@dataclass(frozen=True)
class Incoming:
    request: Request
    allow_secret: bool
    vault_id: str = ""  # the vault that the caller means, if it knows


def json_object(body: bytes) -> Json:
    try:
        given = json.loads(body)
    except (ValueError, RecursionError):
        given = None
    if not isinstance(given, dict):
        raise Refused("the request is not a JSON object", "Send one.")
    return given


def parse(given: Json, root: str, machine: str) -> Incoming:
    """`machine` is the owner of the token, whatever the body says."""
    operation = _offered(given.get("operation"))
    try:
        _check_arguments(operation, given["arguments"])
        request_id = given.get("id", new_id())
        claimed = given.get("actor", {})
        if not re.fullmatch(r"[0-9a-f]{16}", request_id) or not isinstance(claimed, dict):
            raise ValueError("its id or actor is malformed")
        written_at = float(given.get("now", time.time()))
    except (TypeError, KeyError, ValueError, OverflowError) as error:
        why = str(error).partition("\n")[0]
        raise Refused(
            f"cannot use that {operation.name} request: {why}", "Send what the command line sends."
        ) from error
    # Text from an outbox keeps the time at which it was written, but none comes from the future.
    now = max(0.0, min(time.time(), written_at))
    who = remote_actor(str(claimed.get("name", "")), machine)
    request = Request(root, operation, given["arguments"], who, now, request_id)
    return Incoming(request, bool(given.get("allow_secret")), given.get("vault_id") or "")


def remote_actor(name: str, machine: str) -> Actor:
    """Whoever calls over HTTP is an agent or a process, and never a person."""
    if re.fullmatch(r"process:[\w.-]+", name):
        return Actor(name, machine)
    if not name or ":" in name:
        return Actor("agent", machine)
    return Actor(actor.label(name), machine)


def _offered(name: object) -> AnyOperation:
    if isinstance(name, str):
        operation = registry.every_operation().get(name)
        if operation and not operation.for_people:
            return operation
    raise Refused(
        f"the service offers no operation {name!r}", "Upgrade it if this machine is newer."
    )


def _check_arguments(operation: AnyOperation, arguments: Arguments) -> None:
    inspect.signature(operation.function).bind(None, **arguments)
    checks = validators(operation.name)
    for name, value in arguments.items():
        checks[name].validate_python(value, strict=True)


@functools.cache
def validators(name: str) -> dict[str, TypeAdapter[Any]]:
    """Return a check for each parameter of the operation, made from its annotation."""
    function = registry.find(name).function
    _writer, *parameters = inspect.signature(function).parameters
    annotations = typing.get_type_hints(function)
    return {one: TypeAdapter(_without_records(annotations[one])) for one in parameters}


def _without_records(annotation: Any) -> Any:
    """A record need only be an object, since other releases send more or fewer keys."""
    if typing.is_typeddict(annotation):
        return Json
    origin = typing.get_origin(annotation)
    if origin is None:
        return annotation
    parts = tuple(_without_records(part) for part in typing.get_args(annotation))
    if origin is types.UnionType:
        return functools.reduce(operator.or_, parts)
    return origin[parts]
