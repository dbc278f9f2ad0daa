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

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from radar_hooks.core import actor
from radar_hooks.core.actor import Actor
from radar_hooks.core.errors import Refused
from radar_hooks.operations import registry
from radar_hooks.operations.request import Request, new_id
from radar_hooks.vault.writing.operation import AnyOperation, Arguments

Json = dict[str, Any]


class _Body(BaseModel, extra="forbid", strict=True):
    """A stored request without `expected`, which a service would not honour."""

    operation: str
    arguments: Json
    id: str = Field(default_factory=new_id, pattern=r"^[0-9a-f]{16}$")
    now: float = Field(default_factory=time.time)
    actor: Json = {}
    projects: list[str] = Field([], max_length=100)  # the names of the caller's project
    vault_id: str = ""
    allow_secret: bool = False
    root: str = ""  # these two say nothing to a service
    via: str = ""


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
        body = _Body(**{name: value for name, value in given.items() if value is not None})
        arguments = _checked_arguments(operation, body.arguments)
    except (TypeError, ValidationError) as error:
        raise Refused(
            f"cannot use that {operation.name} request: {_why(error)}",
            "Send what the command line sends.",
        ) from error
    # Text from an outbox keeps the time at which it was written, but none comes from the future.
    now = max(0.0, min(time.time(), body.now))
    who = remote_actor(str(body.actor.get("name", "")), machine)
    request = Request(root, operation, arguments, who, now, body.id, projects=body.projects)
    return Incoming(request, body.allow_secret, body.vault_id)


def _why(error: TypeError | ValidationError) -> str:
    """The library's full message would repeat the value, which may be a secret."""
    if isinstance(error, TypeError):
        return str(error)
    first = error.errors()[0]
    return ": ".join([*map(str, first["loc"]), first["msg"]])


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


def _checked_arguments(operation: AnyOperation, given: Json) -> Arguments:
    """Null stands for an argument that is left out, unless that is unknown or required."""
    signature = inspect.signature(operation.function)
    signature.bind(None, **given)
    checks = validators(operation.name)
    arguments = {}
    for name, value in given.items():
        is_optional = signature.parameters[name].default is not inspect.Parameter.empty
        if value is None and is_optional:
            continue
        checks[name].validate_python(value, strict=True)
        arguments[name] = value
    return arguments


@functools.cache
def validators(name: str) -> dict[str, TypeAdapter[Any]]:
    """Return a check for each parameter of the operation, made from its annotation."""
    function = registry.find(name).function
    _writer, *parameters = inspect.signature(function).parameters
    annotations = typing.get_type_hints(function)
    return {one: TypeAdapter(_without_records(annotations[one])) for one in parameters}


def _without_records(annotation: Any) -> Any:
    """A record need only be an object, since its operation checks it."""
    if typing.is_typeddict(annotation):
        return Json
    origin = typing.get_origin(annotation)
    if origin is None:
        return annotation
    parts = tuple(_without_records(part) for part in typing.get_args(annotation))
    if origin is types.UnionType:
        return functools.reduce(operator.or_, parts)
    return origin[parts]
