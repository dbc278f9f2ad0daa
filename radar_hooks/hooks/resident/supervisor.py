"""Keep a forked worker ready for the next hook. This process has no threads and no vault.

A hook that comes while the main worker is busy gets an extra worker, so one that is stuck
on the drive holds up nobody.
"""

import os
import select
import signal
import time

from radar_hooks.hooks.resident import serving
from radar_hooks.hooks.resident.code import LoadedCode
from radar_hooks.hooks.resident.listener import Listener

_SERVER = 0  # our stdin, which the server holds open and never writes to
_CHECK_SECONDS = 5
_QUICKEST_RESTART_SECONDS = 0.01  # so that workers that die at once keep no processor busy


class Supervisor:
    def __init__(self, code: LoadedCode) -> None:
        self._code = code
        self._server = os.getppid()
        self._listener = Listener()
        # Each worker is known by its pipe to us, in which EOF is its end.
        self._workers: dict[int, int] = {}  # process ids
        self._ready: set[int] = set()
        self._main: int | None = None
        # Workers wait for hooks only while we hold this pipe open.
        self._watched_end, self._held_end = os.pipe()

    def run(self) -> None:
        """Serve until the server ends or the code changes on disk."""
        signal.signal(signal.SIGTERM, _leave)
        try:
            self._serve()
        finally:
            self._listener.close()
            self._dismiss_workers()

    def _serve(self) -> None:
        while self._has_server():
            if self._main is None:
                self._main = self._fork_worker(is_extra=False)
            watched = [_SERVER, *self._workers]
            if not self._ready:
                watched.append(self._listener.socket.fileno())
            readable, _, _ = select.select(watched, [], [], _CHECK_SECONDS)
            if _SERVER in readable:
                return
            pipes = self._workers.keys() & readable
            for pipe in pipes:
                self._hear(pipe)
            if readable and not pipes:
                self._fork_worker(is_extra=True)
            have_all_lived = pipes <= self._workers.keys()
            if readable and have_all_lived:
                continue  # the checks would take the processor from the hook being answered
            if not self._code.is_current():
                return
            if self._listener.is_lost():
                self._listener.close()
                self._dismiss_workers()
                self._listener = Listener()

    def _has_server(self) -> bool:
        """A child of the server that is stuck on the drive may keep our stdin open."""
        return os.getppid() == self._server

    def _hear(self, pipe: int) -> None:
        said = os.read(pipe, 1)
        if said == serving.READY:
            self._ready.add(pipe)
            return
        was_ready = pipe in self._ready
        self._ready.discard(pipe)
        if said == serving.BUSY:
            return
        os.close(pipe)
        os.waitpid(self._workers.pop(pipe), 0)
        if pipe == self._main:
            self._main = None
            if was_ready:
                time.sleep(_QUICKEST_RESTART_SECONDS)

    def _dismiss_workers(self) -> None:
        """A busy worker first finishes its event, which may be any conversation's."""
        os.close(self._held_end)
        os.close(self._watched_end)
        self._watched_end, self._held_end = os.pipe()
        self._ready.clear()
        self._main = None

    def _fork_worker(self, is_extra: bool) -> int:
        ours, theirs = os.pipe()
        worker = os.fork()
        if worker == 0:
            try:
                signal.signal(signal.SIGTERM, signal.SIG_DFL)
                os.close(self._held_end)
                listener = self._listener.socket
                serving.work(listener, self._watched_end, theirs, self._code, is_extra)
            finally:
                os._exit(0)
        os.close(theirs)
        self._workers[ours] = worker
        self._ready.add(ours)
        return ours


def _leave(*_: object) -> None:
    raise SystemExit
