"""An operation: a function that writes to the vault, with the rules that every face derives from it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Concatenate, Generic, ParamSpec, TypeVar

from radar_hooks.vault.writer import Writer

P = ParamSpec("P")
R = TypeVar("R")


@dataclass(frozen=True)
class Operation(Generic[P, R]):
    function: Callable[Concatenate[Writer, P], R]
    # The name and the function's parameter names are stored in outboxes and sent to services.
    name: str
    # The parameters that name an existing note.
    notes: Sequence[str]
    # Only a person may do it. The service cannot know a person, so it goes through the folder.
    for_people: bool
    # It replaces nothing. The others set a state, which a later request can set again.
    only_adds: bool
    # It takes free text, so its command and tool can override the check for secrets.
    takes_text: bool
    # A second run does no harm, so no record of the first is kept.
    repeatable: bool
    # Only text may wait in the outbox: a late claim or move would do harm. This function refuses
    # bad arguments without the vault, since nobody is there to ask when they are delivered.
    check_before_waiting: Callable[..., object] | None

    @property
    def can_wait(self) -> bool:
        return self.check_before_waiting is not None

    def __call__(self, writer: Writer, /, *args: P.args, **kwargs: P.kwargs) -> R:
        return self.function(writer, *args, **kwargs)


def operation(
    name: str,
    *,
    notes: Sequence[str] = (),
    for_people: bool = False,
    only_adds: bool = False,
    takes_text: bool = False,
    repeatable: bool = False,
    check_before_waiting: Callable[..., object] | None = None,
) -> Callable[[Callable[Concatenate[Writer, P], R]], Operation[P, R]]:
    def declare(function: Callable[Concatenate[Writer, P], R]) -> Operation[P, R]:
        return Operation(
            function,
            name=name,
            notes=notes,
            for_people=for_people,
            only_adds=only_adds,
            takes_text=takes_text,
            repeatable=repeatable,
            check_before_waiting=check_before_waiting,
        )

    return declare
