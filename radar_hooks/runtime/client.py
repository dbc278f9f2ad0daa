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


def warm(lane: str, seconds: float, owner: int = 0) -> Worker | None:
    """Return a kept worker, if one greets us in time."""
    if stays_cold():
        return None
    try:
        return connect(pool_file(lane, owner), time.monotonic() + seconds)
    except OSError:
        return None


def connect(file: str, give_up: float) -> Worker:
    address = read_address(file)
    channel = Channel(dial(address), give_up)
    proof = os.urandom(SECRET_BYTES)
    try:
        if sys.platform == "win32":
            open(proof_file(file, proof), "xb").close()
        channel.put(address["knock"] + proof)
        if channel.take(SECRET_BYTES) != address["greeting"]:
            raise ConnectionRefusedError
        return Worker(channel, int.from_bytes(channel.take(PID_BYTES)))
    except OSError:
        channel.close()
        if os.path.exists(proof_file(file, proof)):
            os.unlink(proof_file(file, proof))
        raise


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
