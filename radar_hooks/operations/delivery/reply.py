"""The reply that a caller waits for. Until it is out, the caller may give up and ask again."""

import contextlib
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass, field


@dataclass
class Reply:
    held: contextlib.ExitStack  # released in the end, whether the reply went out or not
    once_out: list[Callable[[], None]] = field(default_factory=list)


_pending: ContextVar[Reply] = ContextVar("reply")


@contextlib.contextmanager
def pending() -> Iterator[Reply]:
    """The reply counts as out when the outermost of these blocks ends without an error."""
    outer = _pending.get(None)
    if outer:
        yield outer
        return
    with contextlib.ExitStack() as held:
        reply = Reply(held)
        held.callback(_pending.reset, _pending.set(reply))
        yield reply
        for step in reply.once_out:
            step()


def once_out(step: Callable[[], None]) -> None:
    with pending() as reply:
        reply.once_out.append(step)
