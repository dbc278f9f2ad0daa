"""Wait for a slow drive in several threads at once, and hand the results over in order.

Threads make work on a local disk slower, so they start only once the drive has kept us waiting.
"""

from __future__ import annotations

import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, TypeVar

if sys.platform == "linux":
    import resource

if TYPE_CHECKING:
    from concurrent.futures import Future, ThreadPoolExecutor

Item = TypeVar("Item")
Result = TypeVar("Result")

THREADS = 16  # also the most results that are held at once
_LONG_WAIT = 0.0003  # seconds
_LONG_WAITS_IN_A_ROW = 3  # a busy machine also makes us wait, but not call after call
# A drive that serves one request at a time must still answer `isolate`'s pulse, which queues behind
# ours. So fewer calls run at once when one takes this many seconds.
_CONGESTED = 1.0


class Pool:
    """Only the thread that made it may use it. No thread outlives its `with` block."""

    def __init__(self, clock: Callable[[], float] = time.perf_counter) -> None:
        self._clock = clock
        self._long_waits = 0
        self._at_once = 2
        self._threads: ThreadPoolExecutor | None = None

    def __enter__(self) -> Pool:
        return self

    def __exit__(self, *_: object) -> None:
        if self._threads:
            self._threads.shutdown(cancel_futures=True)

    @property
    def has_threads(self) -> bool:
        return self._threads is not None

    def map(self, work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """Act like the built-in `map`. An error is raised in the place of its result."""
        running: deque[Future[tuple[Result, float]]] = deque()
        for item in items:
            if self._threads is None:
                yield self._call_here(work, item)
                continue
            try:
                running.append(self._threads.submit(self._timed, work, item))
            except RuntimeError:  # the system allows us no more threads
                while running:
                    yield self._collect(running.popleft())
                yield work(item)
            while len(running) >= self._at_once:
                yield self._collect(running.popleft())
        while running:
            yield self._collect(running.popleft())

    def _call_here(self, work: Callable[[Item], Result], item: Item) -> Result:
        computed_before = time.thread_time()
        sleeps_before = _sleeps()
        result, seconds = self._timed(work, item)
        waited = 0.0
        if seconds > _LONG_WAIT and (sleeps_before is None or _sleeps() != sleeps_before):
            waited = seconds - (time.thread_time() - computed_before)
        if waited > _LONG_WAIT:
            self._long_waits += 1
        else:
            self._long_waits = 0
        if self._long_waits == _LONG_WAITS_IN_A_ROW:
            from concurrent.futures import ThreadPoolExecutor  # a slow import

            self._threads = ThreadPoolExecutor(THREADS)
        return result

    def _timed(self, work: Callable[[Item], Result], item: Item) -> tuple[Result, float]:
        started = self._clock()
        result = work(item)
        return result, self._clock() - started

    def _collect(self, call: Future[tuple[Result, float]]) -> Result:
        result, seconds = call.result()
        if seconds > _CONGESTED:
            self._at_once = max(1, self._at_once // 2)
        else:
            self._at_once = min(THREADS, self._at_once + 1)
        return result


def _sleeps() -> int | None:
    """Count how often this thread has had to wait for something other than a free processor."""
    if sys.platform == "linux":
        return resource.getrusage(resource.RUSAGE_THREAD).ru_nvcsw
    else:
        return None  # only Linux tells


def each(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[tuple[Item, Result]]:
    """Yield each item with its result. The work may run in any thread, and so should only read.

    The threads end with the loop. Do not fork inside it.
    """
    with Pool() as pool:
        yield from pool.map(lambda item: (item, work(item)), items)
