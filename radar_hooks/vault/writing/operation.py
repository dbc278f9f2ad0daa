"""An operation: a function that writes to the vault, with the rules that every face follows."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Concatenate, Generic, NamedTuple, ParamSpec, TypeVar

from radar_hooks.core.actor import Signature
from radar_hooks.vault.writing.writer import Writer

P = ParamSpec("P")
R = TypeVar("R")

# The arguments of one call, by parameter name.
Arguments = Mapping[str, Any]
# Who made each earlier try of a request, and when.
Tries = Sequence[Signature]
Recognise = Callable[[Writer, Arguments, Tries], Mapping[str, object] | None]
Finish = Callable[[Writer, str], Mapping[str, object]]


class State(NamedTuple):
    """What an operation sets. Operations that undo each other set the same kind of state."""

    kind: str
    named_by: Sequence[str]  # the parameters that say which one is meant


@dataclass(frozen=True)
class Operation(Generic[P, R]):
    function: Callable[Concatenate[Writer, P], R]
    # The name and the function's parameter names are stored in outboxes and sent to services.
    name: str
    # The parameters that name an existing note.
    notes: Sequence[str]
    # The parameters that name another place in the vault.
    paths: Sequence[str]
    # The parameters that hold a list of cited sources.
    sources: Sequence[str]
    # Only a person may do it. The service cannot know a person, so it goes through the folder.
    for_people: bool
    # The words that complete "only a person can".
    action: str
    # It replaces nothing. The others set a state, which a later request can set again.
    only_adds: bool
    # An unanswered request is forgotten once a later one has set the same state.
    sets: State | None
    # It can replace, remove or move text, so a host may ask the person before it runs the tool.
    destructive: bool
    # It takes free text, so its command and tool can override the check for secrets.
    takes_text: bool
    # Its arguments are checked for secrets.
    refuses_secrets: bool
    # It leaves the request's id in the note, where a retry can find it without any record.
    leaves_mark: bool
    # A second run does no harm, so no record of the first is kept.
    repeatable: bool
    # Some operations refuse a retry because of what the first try did. If that try was cut off
    # before its answer was kept, this function finds its work in the vault and returns the result.
    recognise: Recognise | None
    # It has more to do once its note is written. If a try was cut off after the write, this
    # function is given the note's path, does the rest, and returns what that adds to the result.
    finish: Finish | None
    # Only text may wait in the outbox: a late claim or move would do harm. This function refuses
    # bad arguments without the vault, since nobody is there to ask when they are delivered.
    check_before_waiting: Callable[..., object] | None

    @property
    def can_wait(self) -> bool:
        return self.check_before_waiting is not None

    def __call__(self, writer: Writer, /, *args: P.args, **kwargs: P.kwargs) -> R:
        if self.for_people:
            writer.actor.require_person(self.action)
        return self.function(writer, *args, **kwargs)


AnyOperation = Operation[..., Any]
# The operations of the modules that have been imported so far, by name.
DECLARED: dict[str, AnyOperation] = {}


def operation(
    name: str,
    *,
    notes: Sequence[str] = (),
    paths: Sequence[str] = (),
    sources: Sequence[str] = (),
    for_people: bool = False,
    action: str = "",
    only_adds: bool = False,
    sets: State | None = None,
    destructive: bool = False,
    takes_text: bool = False,
    refuses_secrets: bool = False,
    leaves_mark: bool = False,
    repeatable: bool = False,
    recognise: Recognise | None = None,
    finish: Finish | None = None,
    check_before_waiting: Callable[..., object] | None = None,
) -> Callable[[Callable[Concatenate[Writer, P], R]], Operation[P, R]]:
    """Declare a function to be an operation. `Operation` explains each rule."""
    if sets is None and len(notes) == 1 and not only_adds:
        sets = State(name, notes)

    def declare(function: Callable[Concatenate[Writer, P], R]) -> Operation[P, R]:
        record = Operation(
            function,
            name=name,
            notes=notes,
            paths=paths,
            sources=sources,
            for_people=for_people,
            action=action or name,
            only_adds=only_adds,
            sets=sets,
            destructive=destructive,
            takes_text=takes_text,
            refuses_secrets=refuses_secrets or takes_text,
            leaves_mark=leaves_mark,
            repeatable=repeatable,
            recognise=recognise,
            finish=finish,
            check_before_waiting=check_before_waiting,
        )
        DECLARED[name] = record
        return record

    return declare
