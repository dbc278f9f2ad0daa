"""The one protocol between our processes: tuples, each sent as its length and its marshalled form.

Only this user's processes get as far as a message, so `marshal` is safe. Times are those of the
monotonic clock, which all processes share. Every hook imports this module.
"""

import marshal
import os
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    import socket
    from collections.abc import Callable
    from typing import Any

    Message = tuple[Any, ...]

CHUNK_BYTES = 65_536
_LENGTH_BYTES = 4

if sys.platform == "win32":
    import _thread

    class _Call:
        """Windows cannot wait for a pipe with a time limit, so a thread does the waiting."""

        def __init__(self, function: "Callable[[], bytes | None]") -> None:
            self._outcome: bytes | OSError = b""
            self._done = _thread.allocate_lock()
            self._done.acquire()
            _thread.start_new_thread(self._run, (function,))

        def _run(self, function: "Callable[[], bytes | None]") -> None:
            try:
                self._outcome = function() or b""
            except OSError as error:
                self._outcome = error
            self._done.release()

        def result(self, seconds: float) -> bytes:
            if not self._done.acquire(timeout=seconds):
                raise TimeoutError
            if isinstance(self._outcome, OSError):
                raise self._outcome
            return self._outcome

else:
    import select


class Pipe:
    """Two file descriptors that act as a socket. Sandboxes forbid sockets, but never pipes."""

    def __init__(self, reading: int, writing: int = -1) -> None:
        self._reading = reading
        self._writing = writing
        self._seconds: float | None = None
        self._begun: Any = None  # on Windows, a call that has outlasted its time limit

    def settimeout(self, seconds: float | None) -> None:
        self._seconds = seconds

    def close(self) -> None:
        ends = [end for end in (self._writing, self._reading) if end >= 0]
        self._reading = self._writing = -1
        for end in ends:
            if sys.platform == "win32" and self._begun:  # closing waits for that call
                _thread.start_new_thread(os.close, (end,))
            else:
                os.close(end)

    if sys.platform == "win32":

        def recv(self, size: int) -> bytes:
            if self._seconds is None and not self._begun:
                return os.read(self._reading, size)
            self._begun = self._begun or _Call(lambda: os.read(self._reading, size))
            data: bytes = self._begun.result(-1 if self._seconds is None else self._seconds)
            self._begun = None
            return data

        def sendall(self, data: bytes) -> None:
            if self._seconds is None:
                write_all(self._writing, data)
            else:
                reading, self._begun = self._begun, _Call(lambda: write_all(self._writing, data))
                self._begun.result(self._seconds)
                self._begun = reading

    else:

        def recv(self, size: int) -> bytes:
            if not select.select([self._reading], [], [], self._seconds)[0]:
                raise TimeoutError
            return os.read(self._reading, size)

        def sendall(self, data: bytes) -> None:
            os.set_blocking(self._writing, False)
            rest = memoryview(data)
            while rest:
                if not select.select([], [self._writing], [], self._seconds)[1]:
                    raise TimeoutError
                rest = rest[os.write(self._writing, rest) :]


def write_all(stream: int, data: bytes) -> None:
    while data:
        data = data[os.write(stream, data) :]


class Channel:
    """It raises TimeoutError after `give_up`, and ConnectionError if the other side is gone."""

    def __init__(self, connection: "socket.socket | Pipe", give_up: float | None = None) -> None:
        self.connection = connection
        self.give_up = give_up
        self._received = bytearray()

    def send(self, *message: object) -> None:
        data = marshal.dumps(message)  # type: ignore[arg-type]
        self.put(len(data).to_bytes(_LENGTH_BYTES) + data)

    def receive(self) -> "Message":
        length = int.from_bytes(self.take(_LENGTH_BYTES))
        message: Message = marshal.loads(self.take(length))
        return message

    def put(self, data: bytes) -> None:
        self._limit_wait()
        self.connection.sendall(data)

    def take(self, length: int) -> bytes:
        while len(self._received) < length:
            self._limit_wait()
            chunk = self.connection.recv(CHUNK_BYTES)
            if not chunk:
                raise ConnectionResetError
            self._received += chunk
        taken = bytes(self._received[:length])
        del self._received[:length]
        return taken

    def close(self) -> None:
        self.connection.close()

    def _limit_wait(self) -> None:
        seconds = None
        if self.give_up is not None:
            # What has already arrived still counts: the machine may have been too busy to look.
            seconds = max(0.001, self.give_up - time.monotonic())
        self.connection.settimeout(seconds)
