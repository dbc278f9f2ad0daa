"""Find a server, and get a worker from it. Every hook imports this module.

A server names its address and two secrets in a file that only this user can read. The caller
knocks with one secret, and the worker greets with the other and its process id. So a job goes only
to a worker that is ours and awake, and until the job is sent the caller is free to go cold.
"""

import marshal
import os
import sys
import time

from radar_hooks import folders
from radar_hooks.runtime import rights
from radar_hooks.runtime.channel import Channel

TYPE_CHECKING = False
if TYPE_CHECKING:
    import socket
    from typing import TypedDict

    class Address(TypedDict):
        place: str | tuple[str, int]  # a socket's path, or on Windows a port on loopback
        knock: bytes
        greeting: bytes
        pid: int
        owner: int  # the one process that a private server serves, or 0

    # A module, a function in it that takes a channel first, and its other arguments.
    Job = tuple[str, str, tuple[object, ...]]

# The lanes. Each has a server of its own, so that no indexing ever holds up a prompt.
HOOKS = "hooks"
JOBS = "jobs"
MEANING = "meaning"

COLD_VARIABLE = "RADAR_COLD"
SECRET_BYTES = 16
PID_BYTES = 4
_CONNECT_SECONDS = 0.1  # Windows takes seconds to refuse
_SIGKILL = 9  # the signal module would import enum
_PRIME = 2**61 - 1


class Worker:
    """A process that does one job for us, whether a server has kept it or it is our child."""

    def __init__(self, channel: Channel, pid: int) -> None:
        self.channel = channel
        self.pid = pid

    def begin(self, job: "Job") -> None:
        self.channel.send(job, dict(os.environ))

    def kill(self) -> None:
        """It is not awaited, since a process that is stuck on a mount can outlive its kill."""
        try:
            os.kill(self.pid, _SIGKILL)
        except OSError:
            pass

    def reap(self) -> None:
        """Wait for the end of a child. A kept worker is its server's concern."""


def in_process() -> bool:
    return os.environ.get("RADAR_IN_PROCESS") == "1"


def stays_cold() -> bool:
    """A library that was preloaded into the caller cannot be imitated."""
    return in_process() or os.environ.get(COLD_VARIABLE) == "1" or "LD_PRELOAD" in os.environ


def folder() -> str:
    # This is `kinds.SERVER.folder()`, whose import a warm hook is spared.
    return os.path.join(folders.state(), "runtime")


def pool_file(lane: str, owner: int = 0) -> str:
    """Only callers with equal rights share workers."""
    return address_file(lane, owner, *rights.own())


def address_file(lane: str, *shared: object) -> str:
    """Only callers of one installation, which have the rest in common too, meet at a file."""
    installation = (__file__, sys.prefix, sys.version, sys.getfilesystemencoding())
    if sys.platform != "win32":
        shared += (os.uname().nodename,)  # machines may share a home folder
    number = int.from_bytes(ascii(installation + shared).encode()) % _PRIME
    return os.path.join(folder(), f"{lane}-{number:016x}")


def read_address(file: str) -> "Address":
    with open(file, "rb", buffering=0) as stream:
        try:
            address: Address = marshal.loads(stream.read())
        except (ValueError, EOFError, TypeError):
            raise FileNotFoundError(file) from None
    return address


class Call:
    """A knock at a server. A worker checks its code and our rights before it greets."""

    def __init__(self, file: str) -> None:
        address = read_address(file)
        proof = os.urandom(SECRET_BYTES)
        self._greeting = address["greeting"]
        self._proof_file = proof_file(file, proof)
        self._channel = Channel(dial(address), time.monotonic() + _CONNECT_SECONDS)
        try:
            if sys.platform == "win32":
                open(self._proof_file, "xb").close()
            self._channel.put(address["knock"] + proof)
        except OSError:
            self.hang_up()
            raise

    def wait(self, give_up: float) -> Worker:
        self._channel.give_up = give_up
        try:
            if self._channel.take(SECRET_BYTES) != self._greeting:
                raise ConnectionRefusedError
            return Worker(self._channel, int.from_bytes(self._channel.take(PID_BYTES)))
        except OSError:
            self.hang_up()
            raise

    def hang_up(self) -> None:
        self._channel.close()
        try:
            os.unlink(self._proof_file)
        except OSError:
            pass  # there is none, or a worker has just taken it


def knock(lane: str, owner: int = 0) -> Call | None:
    """Call the lane's server, if there is one, without waiting for a worker."""
    if stays_cold():
        return None
    try:
        return Call(pool_file(lane, owner))
    except OSError:
        return None


def answering(call: Call | None, give_up: float) -> Worker | None:
    try:
        return call.wait(give_up) if call else None
    except OSError:
        return None


def warm(lane: str, seconds: float, owner: int = 0) -> Worker | None:
    """Return a kept worker, if one greets us in time."""
    give_up = time.monotonic() + seconds
    return answering(knock(lane, owner), give_up)


def connect(file: str, give_up: float) -> Worker:
    return Call(file).wait(give_up)


def proof_file(file: str, proof: bytes) -> str:
    """Loopback does not say who calls, and a sandbox may read the secret. But it cannot write."""
    return f"{file}.{proof.hex()}"


def dial(address: "Address") -> "socket.socket":
    if TYPE_CHECKING:
        sockets = socket
    else:
        import _socket as sockets  # `socket` would cost more than a worker's whole answer

    if isinstance(address["place"], str) and sys.platform != "win32":
        connection = sockets.socket(sockets.AF_UNIX)
    else:
        connection = sockets.socket()
        connection.setsockopt(sockets.IPPROTO_TCP, sockets.TCP_NODELAY, 1)
    try:
        connection.settimeout(_CONNECT_SECONDS)
        connection.connect(address["place"])
    except OSError:
        connection.close()
        raise
    return connection
