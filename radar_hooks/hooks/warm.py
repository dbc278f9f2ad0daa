"""Hand a hook's event to the warm worker of a running MCP server, and keep the deadline.

`resident/exchange.py` is the other side. The worker speaks first, so that a prompt goes only to one
that is awake and runs this very code:

    worker: HELLO, its identity and process id
    front:  the host, event, time spent, working folder, environment and stdin
    worker: DEADLINE, or it hangs up and leaves the event to the front
    worker: any DRAFT, then REPLY if there is something to print
    front:  PRINTED, after which the worker notes what was shown
    worker: DONE
"""

import marshal
import os
import select
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    import socket as sockets

    from radar_hooks.hooks.records import Message
    from radar_hooks.hosts.results import HookResult
else:
    try:
        import _socket as sockets  # `socket` would cost more than the worker's whole answer
    except ImportError:
        import socket as sockets

HELLO, DEADLINE, DRAFT, REPLY, PRINTED, DONE = range(6)
MAX_SOCKET_PATH = 100  # bytes; the entry for a longer one is a link to a shorter one
_PATIENCE = 0.1  # seconds, after which the cold path takes over unless a worker has begun
_BOOKKEEPING = 0.1  # seconds for which the front waits after printing
_MAX_INPUT = 1_000_000  # bytes; a longer input takes the cold path
_CHUNK_BYTES = 65_536
_LENGTH_BYTES = 4
_SIGKILL = 9  # the signal module would import enum


def identity() -> str:
    """Describe what the front and a worker must share for their answers to be the same."""
    umask = os.umask(0o077)
    os.umask(umask)
    rights = f"{umask} {os.getgid()} {sorted(os.getgroups())}"
    parts = [__file__, sys.prefix, sys.version, sys.getfilesystemencoding(), rights]
    if sys.platform == "linux":  # a container may share the home folder, and nothing else
        parts += [os.readlink("/proc/self/ns/mnt"), os.readlink("/proc/self/ns/pid")]
    return "\n".join(parts)


class Channel:
    """Messages over a socket. Only this user can open it, so `marshal` is safe here."""

    def __init__(self, connection: "sockets.socket", give_up: float) -> None:
        self.connection = connection
        self.give_up = give_up  # a time of the monotonic clock, after which TimeoutError is raised
        self._received = b""

    def send(self, *message: object) -> None:
        data = marshal.dumps(message)  # type: ignore[arg-type]
        self._limit_wait()
        self.connection.sendall(len(data).to_bytes(_LENGTH_BYTES) + data)

    def receive(self) -> "Message":
        length = int.from_bytes(self._take(_LENGTH_BYTES))
        message: Message = marshal.loads(self._take(length))
        return message

    def _take(self, length: int) -> bytes:
        while len(self._received) < length:
            self._limit_wait()
            chunk = self.connection.recv(_CHUNK_BYTES)
            if not chunk:
                raise ConnectionResetError
            self._received += chunk
        taken = self._received[:length]
        self._received = self._received[length:]
        return taken

    def _limit_wait(self) -> None:
        # What has already arrived still counts, as on a machine that was too busy to let us look.
        self.connection.settimeout(max(0.001, self.give_up - time.monotonic()))


class Attempt:
    """One hook's try at a warm answer. The cold path goes on from what is recorded here."""

    def __init__(self, host: str, event_name: str, started: float) -> None:
        self.stdin = b""  # as much as has been read
        self.is_answered = False
        self.is_late = False  # a worker took the event and missed the deadline
        self.draft: HookResult | None = None
        self._host = host
        self._event_name = event_name
        self._started = started
        self._give_up = time.monotonic() + _PATIENCE
        self._has_begun = False
        self._channel: Channel | None = None

    def ask(self, entries: list[str]) -> None:
        """Ask the first worker that fits."""
        for entry in entries:
            channel = Channel(sockets.socket(sockets.AF_UNIX), self._give_up)
            worker = _greet(channel, entry)
            if worker:
                self._ask_worker(channel, worker)
                return
            channel.connection.close()
            if time.monotonic() > self._give_up:
                return

    def leave_with_worker(self, lock: int | None) -> None:
        """A file that waits unread in a socket stays open, and locked, until the reader is gone."""
        if lock is None or self._channel is None:
            return
        rights = (sockets.SOL_SOCKET, sockets.SCM_RIGHTS, lock.to_bytes(4, sys.byteorder))
        try:
            self._channel.connection.sendmsg([b"\0"], [rights])
        except OSError:
            pass  # it is gone already

    def _ask_worker(self, channel: Channel, worker: int) -> None:
        try:
            if self._read_stdin():
                self._exchange(channel)
        except TimeoutError:
            if self.is_answered:
                return
            _kill(worker)
            self.is_late = self._has_begun
            self._channel = channel
            return
        except OSError:
            pass  # the worker has declined or died
        channel.connection.close()

    def _read_stdin(self) -> bool:
        while len(self.stdin) <= _MAX_INPUT:
            readable, _, _ = select.select([0], [], [], max(0, self._give_up - time.monotonic()))
            if not readable:
                break
            chunk = os.read(0, _CHUNK_BYTES)
            if not chunk:
                return True
            self.stdin += chunk
        return False

    def _exchange(self, channel: Channel) -> None:
        spent = time.monotonic() - self._started
        environment = dict(os.environ)
        channel.send(self._host, self._event_name, spent, os.getcwd(), environment, self.stdin)
        while True:
            kind, content = channel.receive()
            if kind == DEADLINE:
                self._has_begun = True
                channel.give_up = self._started + content
            elif kind == DRAFT:
                self.draft = content
            elif kind == REPLY:
                self.is_answered = True
                while content:
                    content = content[os.write(1, content) :]
                channel.give_up = max(channel.give_up, time.monotonic() + _BOOKKEEPING)
                channel.send(PRINTED)
            else:
                self.is_answered = True
                return


def _greet(channel: Channel, entry: str) -> int | None:
    """Return the worker's process id if it can answer for us."""
    try:
        path = entry
        if len(os.fsencode(entry)) > MAX_SOCKET_PATH:
            path = os.readlink(entry)
        if os.stat(path).st_uid != os.getuid():
            return None
        channel.connection.settimeout(_PATIENCE)
        channel.connection.connect(path)
        ours = identity()  # while the worker wakes
        kind, theirs, worker = channel.receive()
        if kind == HELLO and theirs == ours:
            return int(worker)
    except (ConnectionRefusedError, FileNotFoundError, TimeoutError):
        _remove(entry)  # so that no later hook waits for it; a live server puts it back
    except (OSError, ValueError, EOFError, TypeError):
        pass  # its code has changed on disk, or another release speaks in another way
    return None


def _remove(entry: str) -> None:
    try:
        os.unlink(entry)
    except OSError:
        pass


def _kill(worker: int) -> None:
    try:
        os.kill(worker, _SIGKILL)
    except OSError:
        pass
