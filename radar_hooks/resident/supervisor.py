"""Keep one forked worker ready for the next hook. This process has no threads and no vault.

A worker answers one event and ends, so nothing passes from one conversation to the next, and a
worker that is stuck on the drive holds up nobody.
"""

import contextlib
import os
import select
import signal

from radar_hooks.resident import exchange
from radar_hooks.resident.code import LoadedCode
from radar_hooks.resident.listener import Listener

_SERVER = 0  # our stdin, which the server holds open and never writes to
_CHECK_SECONDS = 5
_SETTLE_SECONDS = 1  # for an upgrade to finish before its code is loaded


class Supervisor:
    def __init__(self, code: LoadedCode) -> None:
        self._code = code
        self._server = os.getppid()
        self._listener = Listener()
        # Each worker has a pipe to us. It writes a byte when it takes a hook, and EOF is its end.
        self._workers: dict[int, int] = {}  # process ids by pipe
        self._ready: int | None = None  # the pipe of the worker that waits for a hook

    def run(self) -> bool:
        """Serve until the server ends or the code changes. Return whether the server lives."""
        signal.signal(signal.SIGTERM, _leave)
        try:
            self._serve()
            self._listener.close()
            return not select.select([_SERVER], [], [], _SETTLE_SECONDS)[0] and self._has_server()
        finally:
            self._listener.close()
            self._dismiss_ready()  # a busy worker finishes, since its hook may be anyone's

    def _serve(self) -> None:
        while self._has_server() and self._code.is_current():
            if self._listener.is_lost():
                self._listen_anew()
            if self._ready is None:
                self._fork_worker()
            if not self._wait():
                return

    def _has_server(self) -> bool:
        """A child of the server that is stuck on the drive may keep our stdin open."""
        return os.getppid() == self._server

    def _wait(self) -> bool:
        """Return False at the server's end.

        The next worker is forked once the last has ended or another hook knocks, since forking
        at once would take the processor from the hook that is being answered.
        """
        while True:
            watched = [_SERVER, *self._workers]
            if self._ready is None:
                watched.append(self._listener.socket.fileno())
            readable, _, _ = select.select(watched, [], [], _CHECK_SECONDS)
            if _SERVER in readable:
                return False
            if readable != [self._ready]:
                for pipe in self._workers.keys() & readable:
                    self._hear(pipe)
                return True
            if not self._hear(readable[0]):
                return True

    def _hear(self, pipe: int) -> bool:
        """Return whether the worker still runs."""
        if pipe == self._ready:
            self._ready = None
        if os.read(pipe, 1):
            return True
        os.close(pipe)
        os.waitpid(self._workers.pop(pipe), 0)
        return False

    def _listen_anew(self) -> None:
        self._listener.close()
        self._listener = Listener()
        self._dismiss_ready()

    def _dismiss_ready(self) -> None:
        if self._ready is not None:
            os.kill(self._workers[self._ready], signal.SIGKILL)
            self._ready = None

    def _fork_worker(self) -> None:
        ours, theirs = os.pipe()
        worker = os.fork()
        if worker == 0:
            try:
                signal.signal(signal.SIGTERM, signal.SIG_DFL)
                self._work(theirs)
            finally:
                os._exit(0)
        os.close(theirs)
        self._workers[ours] = worker
        self._ready = ours

    def _work(self, pipe: int) -> None:
        listener = self._listener.socket
        readable, _, _ = select.select([_SERVER, listener.fileno()], [], [])
        if _SERVER in readable:
            return
        connection, _ = listener.accept()
        listener.close()
        with contextlib.suppress(BrokenPipeError):
            os.write(pipe, b"\0")
        if self._code.is_current():
            exchange.serve(connection)


def _leave(*_: object) -> None:
    raise SystemExit
