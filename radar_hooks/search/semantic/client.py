"""Ask the helper, starting it if need be. Nothing here raises, or waits longer than it is told."""

from __future__ import annotations

import _socket
import os
import sys
import time

from radar_hooks import __version__
from radar_hooks.base import fastjson, local, spawn
from radar_hooks.base.errors import cause
from radar_hooks.base.fastjson import Json

TYPE_CHECKING = False
if TYPE_CHECKING:
    import filelock

STARTING = "the helper is starting"
LOADING = "the helper is loading"
SLOW = "the helper did not answer in time"
BEHIND = "the helper has not embedded the newest notes yet"
_START_UP = 20  # seconds in which no second helper is started
_GREETING = 0.05


def path(name: str) -> str:
    return local.state_path("helper", name)


def lock() -> filelock.BaseFileLock:
    """Return the lock that a running helper holds."""
    import filelock  # too slow an import for hooks, which never take the lock

    local.make_parent(path("lock"))
    return filelock.FileLock(path("lock"), poll_interval=0.02)


def stamp(key: str) -> str:
    """Changes with the model and with every upgrade."""
    return f"{__version__} {os.stat(__file__).st_mtime_ns} {key}"


def _start() -> str:
    """Of many callers at once, one starts the helper. It removes the mark once it is up."""
    mark, problem = path("starting"), STARTING
    local.make_parent(mark)
    try:
        if 0 <= time.time() - os.stat(mark).st_mtime + 1 < _START_UP:
            return STARTING
        problem = "the helper did not start last time"
        os.unlink(mark)
    except FileNotFoundError:
        pass
    try:
        os.close(os.open(mark, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
    except FileExistsError:
        return STARTING
    spawn.detach("radar_hooks.search.semantic.helper")
    return problem


class Question:
    """Sent at once, so that the helper works on it while the caller searches.

    `wait` is for how many seconds the helper may first start, load and catch up. Hooks give it none.
    """

    def __init__(self, key: str, root: str, text: str, wait: float = 0) -> None:
        self.problem = ""
        self._socket: _socket.socket | None = None
        give_up = time.monotonic() + wait
        try:
            while not (card := self._connect(key)):
                self.problem = _start() if self.problem in ("", STARTING) else self.problem
                if time.monotonic() >= give_up:
                    return
                time.sleep(0.05)
            self.problem = ""
            self._send(
                {
                    "token": card["token"],
                    "root": root,
                    "text": text,
                    "wait": max(0, give_up - time.monotonic()),
                }
            )
        except OSError as error:
            self._fail(error)

    def _connect(self, key: str) -> Json:
        """The helper's card; empty if no current helper listens."""
        card = local.read_json(path("address.json"))
        if card.get("stamp") != stamp(key):
            return {}
        self.close()
        try:
            if sys.platform != "win32" and "socket" in card:
                if os.stat(card["socket"]).st_uid != os.getuid():
                    return {}
                self._socket = _socket.socket(_socket.AF_UNIX)
                self._socket.settimeout(_GREETING)
                self._socket.connect(card["socket"])
                return card
            self._socket = _socket.socket()
            self._socket.settimeout(_GREETING)
            self._socket.connect(("127.0.0.1", card["port"]))
        except (
            FileNotFoundError,
            ConnectionRefusedError,
            TimeoutError,
        ):  # Windows takes seconds to refuse
            return {}
        # Once a helper has died its port may be anyone's, and a prompt is not for anyone.
        return card if self._line(time.monotonic() + _GREETING) == card["greeting"].encode() else {}

    def answer(self, gists: list[int], most: int, seconds: float) -> Json:
        """Empty if there is none; `problem` then says why."""
        try:
            if not self.problem:
                self._send({"gists": gists, "most": most})
                found: Json = fastjson.loads(self._line(time.monotonic() + seconds).decode())
                self.problem = found.get("problem", "")
                return found
        except (OSError, ValueError) as error:
            self._fail(error)
        finally:
            self.close()
        return {}

    def close(self) -> None:
        if self._socket:
            self._socket.close()
            self._socket = None

    def _send(self, message: Json) -> None:
        assert self._socket
        self._socket.sendall(fastjson.dumps(message).encode() + b"\n")

    def _line(self, give_up: float) -> bytes:
        assert self._socket
        data = b""
        while not data.endswith(b"\n"):
            if (left := give_up - time.monotonic()) <= 0:
                raise TimeoutError
            self._socket.settimeout(left)
            if not (chunk := self._socket.recv(1 << 16)):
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
