"""Who asks for a write, and of which vault."""

import inspect
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import ParamSpec, TypeVar, cast

from radar_hooks.core.actor import Actor
from radar_hooks.operations.delivery import dispatch, sending
from radar_hooks.operations.request import Request, Result
from radar_hooks.operations.target import Target
from radar_hooks.vault.writing import shown
from radar_hooks.vault.writing.operation import Operation

P = ParamSpec("P")
R = TypeVar("R")


@dataclass(frozen=True)
class Caller:
    target: Target
    actor: Actor
    allow_secret: bool = False
    # By path, the SHA-256 of what the person was shown. If one has changed, nothing is done.
    expected: Mapping[str, str] = field(default_factory=dict)

    def perform(self, operation: Operation[P, R], /, *args: P.args, **kwargs: P.kwargs) -> R:
        request = self._request(operation, *args, **kwargs)
        return cast(R, self._carry_out(request))  # the operation's result, back from JSON

    def perform_alone(self, operation: Operation[P, R], /, *args: P.args, **kwargs: P.kwargs) -> R:
        """Leave the outbox as it is. This is for callers that promise to change no note."""
        request = self._request(operation, *args, **kwargs)
        return cast(R, sending.send(self.target, request))

    def _carry_out(self, request: Request) -> Result:
        if self.expected:
            # The writer checks again under its lock, but only the files that it rewrites.
            self.target.look(shown.check_all, dict(self.expected))
            request.expected = dict(self.expected)
        return dispatch.carry_out(self.target, request, self.allow_secret)

    def _request(self, operation: Operation[P, R], /, *args: P.args, **kwargs: P.kwargs) -> Request:
        """Defaults are left out, since an older service refuses a parameter it does not know."""
        signature = inspect.signature(operation.function)
        _writer, *parameters = signature.parameters.values()
        passed = signature.replace(parameters=parameters).bind(*args, **kwargs)
        return Request(self.target.root, operation, dict(passed.arguments), self.actor)
