"""Share work that only computes between this process and children on the other cores.

The children never touch the drive, and end when their pipe does. They are new interpreters on
every system, since the caller has threads. Whatever a child fails to do is done here.
"""

import contextlib
import gc
import os
import pickle
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Generic, TypeVar

from radar_hooks.runtime import child, client, lanes
from radar_hooks.runtime.channel import Channel
from radar_hooks.runtime.client import Worker

Item = TypeVar("Item")
Result = TypeVar("Result")

_READY = b"!"
_START_SECONDS = 20.0


def spare_cores() -> int:
    if client.in_process():
        return 0
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0)) - 1
    return (os.cpu_count() or 1) - 1


class _Place(Generic[Item, Result]):
    """Holds one item at a time. Without a worker, it does the work when the result is taken."""

    _item: Item

    def __init__(self, work: Callable[[Item], Result], worker: Worker | None = None) -> None:
        self._work = work
        self._worker = worker

    def is_ready(self) -> bool:
        if not self._worker:
            return True
        self._worker.channel.give_up = time.monotonic()
        try:
            self._worker.channel.take(len(_READY))
        except TimeoutError:
            return False
        except OSError:
            self.close()
        else:
            self._worker.channel.give_up = None
        return True

    def give(self, item: Item) -> None:
        self._item = item
        if self._worker:
            with contextlib.suppress(OSError):  # waiting for the result will tell
                self._worker.channel.send(pickle.dumps(item))

    def take(self) -> Result:
        if self._worker:
            try:
                result: Result = pickle.loads(self._worker.channel.receive()[0])
                return result
            except OSError:
                self.close()
        return self._work(self._item)

    def close(self) -> None:
        if self._worker:
            self._worker.kill()
            self._worker.channel.close()
            self._worker.reap()
            self._worker = None


def each(work: Callable[[Item], Result], items: Iterable[Item], children: int) -> Iterator[Result]:
    """Act like the built-in `map`. Each child has its own copy of `work`, made with `pickle`."""
    starting = deque([_Place(work)])
    busy: deque[_Place[Item, Result]] = deque()
    with contextlib.ExitStack() as stack:
        for worker in _start(work, children):
            starting.append(stack.enter_context(contextlib.closing(_Place(work, worker))))
        for item in items:
            done = []
            if starting and starting[0].is_ready():  # nobody waits for an interpreter to start
                place = starting.popleft()
            else:
                place = busy.popleft()
                done.append(place.take())
            place.give(item)  # first, so that it works while the caller deals with the result
            busy.append(place)
            yield from done
        for place in busy:
            yield place.take()


def _start(work: object, children: int) -> Iterator[Worker]:
    with contextlib.suppress(OSError):  # the system allows us no more processes
        for _ in range(children):
            job = (__name__, "serve", (pickle.dumps(work),))
            yield child.start(job, False, time.monotonic() + _START_SECONDS)


def serve(channel: Channel, pickled: bytes) -> bool:
    """The child's side. It ends with the error that a closed pipe raises."""
    gc.set_threshold(lanes.OBJECTS_BETWEEN_COLLECTIONS)
    work = pickle.loads(pickled)
    channel.put(_READY)
    while True:
        item = pickle.loads(channel.receive()[0])
        channel.send(pickle.dumps(work(item)))
