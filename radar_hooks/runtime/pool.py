"""A server's workers. Each caller gets one to itself, so a stuck job holds up nobody."""

import contextlib
import os
import socket
import sys
import time
from dataclasses import dataclass
from typing import TYPE_CHECKING

from radar_hooks.runtime import child, client, kept, lanes
from radar_hooks.runtime.channel import Channel, Pipe

if TYPE_CHECKING:
    from radar_hooks.runtime.client import Address

FORKS = sys.platform == "linux"  # macOS's frameworks do not survive a fork
_MOST_WORKERS = 16
_SURPLUS_SECONDS = 60  # after which a worker that is not needed is dismissed


@dataclass(eq=False)
class _Kept:
    link: Channel  # it sends its process id whenever it is ready, and ends when we hang up
    pid: int = 0  # until it has first been ready
    ready_since: float | None = None


class Pool:
    def __init__(self, lane: str, file: str, address: "Address") -> None:
        self.waiting: list[socket.socket] = []
        self._introduction = (lane, file, address)
        self._workers: list[_Kept] = []
        if FORKS:
            lanes.load(lane)
        self.tend()
        self._hear(self._workers[0], seconds=None)

    def links(self) -> list[socket.socket]:
        """Return what `select` can wait for. On Windows that is nothing."""
        connections = [one.link.connection for one in self._workers]
        return [one for one in connections if isinstance(one, socket.socket)]

    def tend(self) -> None:
        """Give waiting callers their workers, and have just enough of them."""
        for one in list(self._workers):
            self._hear(one, seconds=0)
        # The one that worked last has the most loaded, so it comes last here and is asked first.
        ready = [one for one in self._workers if one.ready_since]
        ready.sort(key=lambda one: one.ready_since or 0)
        while ready and self.waiting:
            self._hand_over(ready.pop())
        # A new interpreter takes longer than a caller waits, so one is started ahead.
        spare = 0 if FORKS and self._workers else 1
        starting = [one for one in self._workers if not one.pid]
        missing = len(self.waiting) + spare - len(ready) - len(starting)
        for _ in range(min(missing, _MOST_WORKERS - len(self._workers))):
            self._workers.append(self._start())
        for one in ready[: -1 - spare]:
            if time.monotonic() - (one.ready_since or 0) > _SURPLUS_SECONDS:
                self._dismiss(one)

    def _hear(self, one: _Kept, seconds: float | None) -> None:
        try:
            one.link.connection.settimeout(seconds)
            said = one.link.connection.recv(client.PID_BYTES)
        except (TimeoutError, BlockingIOError):
            return
        except OSError:
            said = b""
        if said:
            one.pid = int.from_bytes(said)
            one.ready_since = time.monotonic()
            return
        self._dismiss(one)
        if not one.pid:
            raise ChildProcessError("a worker did not start")

    def _hand_over(self, one: _Kept) -> None:
        caller = self.waiting[0]
        try:
            if sys.platform == "win32":
                one.link.send(caller.share(one.pid))
            else:
                assert isinstance(one.link.connection, socket.socket)
                socket.send_fds(one.link.connection, [b"\0"], [caller.fileno()])
        except OSError:
            self._dismiss(one)
            return
        one.ready_since = None
        self.waiting.pop(0).close()

    def _dismiss(self, one: _Kept) -> None:
        self._workers.remove(one)
        one.link.close()

    def _start(self) -> _Kept:
        if sys.platform == "win32":
            ours, theirs = child.pipes()
            with contextlib.closing(Pipe(*theirs)):
                child.interpreter(kept.__name__, *theirs)
            link = Channel(Pipe(*ours))
        else:
            near, far = socket.socketpair()
            link = Channel(near)
            with contextlib.closing(far):
                if FORKS:
                    self._fork(far)
                    return _Kept(link)
                child.interpreter(kept.__name__, far.fileno(), far.fileno())
        link.send(*self._introduction)
        return _Kept(link)

    if sys.platform != "win32":

        def _fork(self, link: socket.socket) -> None:
            if os.fork():
                return
            try:
                # What the server has open would keep callers and workers from seeing it end.
                for file in map(int, os.listdir("/dev/fd")):
                    if file > 2 and file != link.fileno():
                        os.closerange(file, file + 1)
                _, file_name, address = self._introduction
                kept.live(Channel(link), file_name, address)
            finally:
                os._exit(0)
