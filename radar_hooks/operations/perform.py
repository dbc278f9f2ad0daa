"""Have an operation done for the caller of a context."""

import inspect
from typing import ParamSpec, TypeVar, cast

from radar_hooks.operations.delivery import dispatch, sending
from radar_hooks.operations.request import Request
from radar_hooks.vault.context import Context
from radar_hooks.vault.writing.operation import Operation

P = ParamSpec("P")
R = TypeVar("R")


def perform(
    context: Context, operation: Operation[P, R], /, *args: P.args, **kwargs: P.kwargs
) -> R:
    request = request_for(context, operation, *args, **kwargs)
    return cast(R, dispatch.carry_out(context, request))  # the operation's result, back from JSON


def perform_alone(
    context: Context, operation: Operation[P, R], /, *args: P.args, **kwargs: P.kwargs
) -> R:
    """Leave the outbox as it is. This is for callers that promise to change no note."""
    return cast(R, sending.send(context, request_for(context, operation, *args, **kwargs)))


def request_for(
    context: Context, operation: Operation[P, R], /, *args: P.args, **kwargs: P.kwargs
) -> Request:
    signature = inspect.signature(operation.function)
    _writer, *parameters = signature.parameters.values()
    passed = signature.replace(parameters=parameters).bind(*args, **kwargs)
    arguments = dict(passed.arguments)
    request = Request(context.root, operation, arguments, context.actor, expected=context.expected)
    request.projects = context.project_names
    return request
