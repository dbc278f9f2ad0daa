"""Who asks for a write, and of which vault."""

import inspect
from dataclasses import dataclass
from typing import ParamSpec, TypeVar, cast

from radar_hooks.base import config
from radar_hooks.base.actor import Actor
from radar_hooks.operations import dispatch
from radar_hooks.operations.target import Target
from radar_hooks.vault.operation import Operation

P = ParamSpec("P")
R = TypeVar("R")


@dataclass(frozen=True)
class Caller:
    target: Target
    actor: Actor
    allow_secret: bool = False

    def perform(self, operation: Operation[P, R], /, *args: P.args, **kwargs: P.kwargs) -> R:
        bound = inspect.signature(operation.function).bind(None, *args, **kwargs)
        arguments = dict(list(bound.arguments.items())[1:])
        settings = config.load()
        settings.update({"vault": self.target.root, "service": self.target.service})
        result = dispatch.perform(
            settings, self.actor, operation.name, arguments, self.allow_secret
        )
        return cast(R, result)

    def perform_alone(self, operation: Operation[P, R], /, *args: P.args, **kwargs: P.kwargs) -> R:
        bound = inspect.signature(operation.function).bind(None, *args, **kwargs)
        arguments = dict(list(bound.arguments.items())[1:])
        settings = config.load()
        settings.update({"vault": self.target.root, "service": self.target.service})
        return cast(R, dispatch.perform_alone(settings, self.actor, operation.name, arguments))
