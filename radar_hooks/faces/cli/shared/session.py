"""How a command reaches the vault."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Concatenate, ParamSpec, TypeVar

import click

from radar_hooks.core.actor import Actor
from radar_hooks.core.settings import config
from radar_hooks.faces.cli.shared import output
from radar_hooks.hosts import acting
from radar_hooks.operations.target import Target
from radar_hooks.runtime import isolate

if TYPE_CHECKING:
    from radar_hooks.vault.writing.operation import Operation

P = ParamSpec("P")
R = TypeVar("R")


class Session:
    """This machine's settings and its target. A command makes one, and passes it on."""

    def __init__(self, allow_secret: bool = False) -> None:
        self.config = config.load()
        self.target = Target.from_config(self.config)
        self._allow_secret = allow_secret

    @property
    def actor(self) -> Actor:
        return acting.current(self.config["machine"])

    def check_file(self, given: str) -> None:
        """An agent must not reach an ignored note through an argument that takes any file."""
        from radar_hooks.vault.names import outside

        if not self.actor.is_person:
            outside.check_not_ignored(given)

    def look(
        self, function: Callable[Concatenate[str, P], R], /, *args: P.args, **kwargs: P.kwargs
    ) -> R:
        with output.progress_bar("Indexing") as on_progress, isolate.listening(on_progress):
            return self.target.look(function, *args, **kwargs)

    def perform(self, operation: "Operation[P, R]", /, *args: P.args, **kwargs: P.kwargs) -> R:
        """Write. The result's warnings are shown when the command ends, so none can forget them."""
        # Commands that only look do without these.
        from radar_hooks.operations.caller import Caller
        from radar_hooks.operations.delivery import reply

        click.get_current_context().with_resource(reply.pending())  # until the command has printed
        caller = Caller(self.target, self.actor, self._allow_secret)
        result = caller.perform(operation, *args, **kwargs)
        if isinstance(result, dict):
            output.warn_at_end(result)
        return result
