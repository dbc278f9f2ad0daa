"""One vault and the way it is reached. Each entry point resolves it once and passes it down."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Concatenate, ParamSpec, TypeVar

from radar_hooks.core.settings.records import Config
from radar_hooks.runtime import isolate

P = ParamSpec("P")
R = TypeVar("R")


@dataclass(frozen=True)
class Target:
    root: str
    service: str = ""  # the URL of the service that this machine is logged in to

    @classmethod
    def from_config(cls, config: Config) -> "Target":
        return cls(config["vault"], config["service"])

    def look(
        self, function: Callable[Concatenate[str, P], R], /, *args: P.args, **kwargs: P.kwargs
    ) -> R:
        """Call the function with the vault's root, where a stalled drive cannot hang us."""
        return isolate.Child(self.root).call(function, self.root, *args, **kwargs)
