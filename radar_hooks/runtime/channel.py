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
    from typing import Any

    Message = tuple[Any, ...]

CHUNK_BYTES = 65_536
_LENGTH_BYTES = 4

if sys.platform == "win32":
    import _thread
    import _winapi
    import msvcrt


class Pipe:
    """Two file descriptors that act as a socket. Sandboxes forbid sockets, but never pipes."""

    def __init__(self, reading: int, writing: int = -1) -> None:
        self._reading = reading
        self._writing = writing
        self._seconds: float | None = None

    def settimeout(self, seconds: float | None) -> None:
        self._seconds = seconds

    def close(self) -> None:
        for end in (self._writing, self._reading):
            if end >= 0:
                os.close(end)
        self._reading = self._writing = -1

    if sys.platform == "win32":  # it cannot wait for a pipe with a time limit

        def recv(self, size: int) -> bytes:
            started = time.monotonic()
            while self._seconds is not None and self._is_empty():
                waited = time.monotonic() - started
                if waited >= self._seconds:
                    raise TimeoutError
                time.sleep(min(0.001 + waited / 100, 0.02))
            return os.read(self._reading, size)

        def _is_empty(self) -> bool:
            try:
                return not _winapi.PeekNamedPipe(msvcrt.get_osfhandle(self._reading))[0]
            except OSError:
                return False  # it has ended, or is a file

        def sendall(self, data: bytes) -> None:
            if self._seconds is None:
                write_all(self._writing, data)
                return
            own_end = os.dup(self._writing)  # closing ours would wait for the write
            done = _thread.allocate_lock()

            def write() -> None:
                try:
                    write_all(own_end, data)
                except OSError:
                    pass  # the other side is gone, which the next read tells
                os.close(own_end)
                done.release()

            done.acquire()
            _thread.start_new_thread(write, ())
            if not done.acquire(timeout=self._seconds):
                raise TimeoutError

    else:

        def recv(self, size: int) -> bytes:
            import select  # only now, so that a hook knocks at its server sooner

            if not select.select([self._reading], [], [], self._seconds)[0]:
                raise TimeoutError
            return os.read(self._reading, size)

        def sendall(self, data: bytes) -> None:
            import select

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
