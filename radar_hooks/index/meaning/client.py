"""Ask the helper, starting it if need be. Nothing here raises, or waits longer than it is told."""

from __future__ import annotations

import _socket
import os
import sys
import time

from radar_hooks import __version__
from radar_hooks.core import fastjson
from radar_hooks.core.errors import cause
from radar_hooks.core.store import local
from radar_hooks.runtime import spawn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    import filelock

    from radar_hooks.index.meaning.records import Address, Answer, Request

STARTING = "the helper is starting"
LOADING = "the helper is loading"
SLOW = "the helper did not answer in time"
BEHIND = "the helper has not embedded the newest notes yet"
_START_UP = 20  # seconds in which no second helper is started
_CLOCK_SLACK = 1  # seconds by which a file's time may be ahead
_GREETING = 0.05  # seconds
_SLOW_GREETING = 2  # seconds, for a caller who can wait
_POLL = 0.05  # seconds


def path(name: str) -> str:
    return local.state_path("helper", name)


def lock() -> filelock.BaseFileLock:
    """Return the lock that a running helper holds."""
    import filelock  # too slow an import for hooks, which never take the lock

    local.make_parent(path("lock"))
    return filelock.FileLock(path("lock"), poll_interval=0.02)


def stamp(key: str) -> str:
    """Return a text that changes with the model and with every upgrade."""
    return f"{__version__} {os.stat(__file__).st_mtime_ns} {key}"


def read_address() -> Address:
    stored: Any = local.read_json(path("address.json"))
    address: Address = stored
    return address


def _start() -> str:
    """Of many callers at once, one starts the helper. It removes the mark once it is up."""
    mark = path("starting")
    problem = STARTING
    local.make_parent(mark)
    try:
        age = time.time() - os.stat(mark).st_mtime + _CLOCK_SLACK
        if 0 <= age < _START_UP:
            return STARTING
        problem = "the helper did not start last time"
        os.unlink(mark)
    except FileNotFoundError:
        pass
    try:
        os.close(os.open(mark, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
    except FileExistsError:
        return STARTING
    spawn.detach("radar_hooks.index.meaning.helper")
    return problem


class Question:
    """It is sent at once, so that the helper works on it while the caller searches.

    The helper may first take `wait` seconds to start, load and catch up. Hooks give it none.
    """

    def __init__(self, key: str, root: str, text: str, wait: float = 0) -> None:
        self.problem = ""
        self._socket: _socket.socket | None = None
        give_up = time.monotonic() + wait
        try:
            address = self._reach_helper(key, give_up)
            if address:
                left = max(0, give_up - time.monotonic())
                request: Request = {
                    "token": address["token"],
                    "root": root,
                    "text": text,
                    "wait": left,
                }
                self._send(request)
        except OSError as error:
            self._fail(error)

    def _reach_helper(self, key: str, give_up: float) -> Address | None:
        while True:
            address = read_address()
            if address.get("stamp") == stamp(key) and self._connect(address, give_up):
                self.problem = ""
                return address
            if self.problem in ("", STARTING):
                self.problem = _start()
            if time.monotonic() >= give_up:
                return None
            time.sleep(_POLL)

    def _connect(self, address: Address, give_up: float) -> bool:
        """Say whether our helper listens there."""
        self.close()
        try:
            if sys.platform != "win32" and "socket" in address:
                if os.stat(address["socket"]).st_uid != os.getuid():
                    return False
                self._socket = _socket.socket(_socket.AF_UNIX)
                self._socket.settimeout(_GREETING)
                self._socket.connect(address["socket"])
                return True
            self._socket = _socket.socket()
            self._socket.settimeout(_GREETING)  # Windows takes seconds to refuse
            self._socket.connect(("127.0.0.1", address["port"]))
        except (FileNotFoundError, ConnectionRefusedError, TimeoutError):
            return False
        # Once a helper has died its port may be anyone's, and a prompt is not for anyone.
        now = time.monotonic()
        patience = min(max(_GREETING, give_up - now), _SLOW_GREETING)
        greeting = self._read_line(now + patience)
        return greeting == address["greeting"].encode()

    def answer(self, hashes: list[int], most: int, seconds: float) -> Answer:
        """Rate these sections and the `most` closest. If that fails, `problem` says why."""
        answer: Answer = {}
        try:
            if not self.problem:
                self._send({"gists": hashes, "most": most})
                answer = fastjson.loads(self._read_line(time.monotonic() + seconds).decode())
                self.problem = answer.get("problem", "")
        except (OSError, ValueError) as error:
            self._fail(error)
        finally:
            self.close()
        return answer

    def close(self) -> None:
        if self._socket:
            self._socket.close()
            self._socket = None

    def _send(self, message: object) -> None:
        assert self._socket
        self._socket.sendall(fastjson.dumps(message).encode() + b"\n")

    def _read_line(self, give_up: float) -> bytes:
        assert self._socket
        data = b""
        while not data.endswith(b"\n"):
            left = give_up - time.monotonic()
            if left <= 0:
                raise TimeoutError
            self._socket.settimeout(left)
            chunk = self._socket.recv(1 << 16)
            if not chunk:
                raise ConnectionResetError
            data += chunk
        return data[:-1]

    def _fail(self, error: Exception) -> None:
        if isinstance(error, TimeoutError | BlockingIOError):
            self.problem = SLOW
        elif isinstance(error, ConnectionError):
            self.problem = "the helper ended before it answered"
        else:
            self.problem = f"the helper cannot be asked: {cause(error)}"
