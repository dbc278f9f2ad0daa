"""A server's socket and address file, and who is let in. `client.py` is the other side."""

import contextlib
import functools
import marshal
import os
import socket
import struct
import sys
import time
from _operator import _compare_digest  # hmac's own, without loading OpenSSL into every worker
from typing import TYPE_CHECKING

from radar_hooks.core.store import local
from radar_hooks.runtime import client, rights, spawn
from radar_hooks.runtime.channel import Channel

if TYPE_CHECKING:
    from radar_hooks.runtime.client import Address

HAS_UNIX_SOCKETS = sys.platform != "win32"
_BACKLOG = 256
_MAX_SOCKET_PATH = 100  # bytes; a socket's name has no room for more
_SHORT_FOLDER = "/tmp/radar-hooks-"  # TMPDIR may lie in the same long home folder
_KNOCK_SECONDS = 2


class Listener:
    """The server lives for as long as the address file is its own."""

    def __init__(self, file: str, owner: int = 0) -> None:
        self._file = file
        self.socket = _listen(os.path.dirname(file))
        self.address: Address = {
            "place": self.socket.getsockname(),
            "knock": os.urandom(client.SECRET_BYTES),
            "greeting": os.urandom(client.SECRET_BYTES),
            "pid": os.getpid(),
            "owner": owner,
        }

    def publish(self) -> None:
        """The starter's mark becomes the address. If it is gone, we were stopped meanwhile."""
        mark = self._file + spawn.STARTING
        with open(mark, "r+b") as stream:
            stream.write(marshal.dumps(self.address))  # type: ignore[arg-type]
        with contextlib.suppress(OSError):
            _remove_socket(client.read_address(self._file))  # that of a killed or frozen server
        local.replace(mark, self._file)

    def is_lost(self) -> bool:
        place, owner = self.address["place"], self.address["owner"]
        if owner and not os.path.exists(f"/proc/{owner}"):
            return True
        return not self._is_published() or (isinstance(place, str) and not os.path.exists(place))

    def close(self) -> None:
        if self._is_published():
            local.remove(self._file)
        _remove_socket(self.address)

    def _is_published(self) -> bool:
        try:
            return client.read_address(self._file) == self.address
        except OSError:
            return False


def _listen(folder: str) -> socket.socket:
    if sys.platform != "win32" and HAS_UNIX_SOCKETS:
        os.chmod(folder, 0o700)
        name = f"{os.urandom(4).hex()}.socket"
        if len(os.fsencode(os.path.join(folder, name))) > _MAX_SOCKET_PATH:
            folder = _SHORT_FOLDER + os.urandom(8).hex()
            os.mkdir(folder, 0o700)
        path = os.path.join(folder, name)
        listening = socket.create_server(path, family=socket.AF_UNIX, backlog=_BACKLOG)
        os.chmod(path, 0o600)
        return listening
    listening = socket.create_server(("127.0.0.1", 0), backlog=_BACKLOG)
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listening


def _remove_socket(address: "Address") -> None:
    place = address["place"]
    if isinstance(place, str):
        local.remove(place)
        if place.startswith(_SHORT_FOLDER):
            with contextlib.suppress(OSError):
                os.rmdir(os.path.dirname(place))


def admit(connection: socket.socket, file: str, address: "Address") -> Channel:
    """Greet a caller that knows the secret. Nothing that another sends is ever parsed."""
    channel = Channel(connection, time.monotonic() + _KNOCK_SECONDS)
    knock = channel.take(client.SECRET_BYTES)
    proof = channel.take(client.SECRET_BYTES)
    if not _compare_digest(knock, address["knock"]):
        raise ConnectionRefusedError
    if sys.platform == "win32":
        os.unlink(client.proof_file(file, proof))
    channel.put(address["greeting"] + os.getpid().to_bytes(client.PID_BYTES))
    return channel


@functools.cache
def _own_rights() -> list[object]:
    return rights.of("self")


def has_our_rights(connection: socket.socket, owner: int) -> bool:
    """A sandboxed process could find our address, so the caller's own word is not enough."""
    if not HAS_UNIX_SOCKETS:
        return True  # `admit` asks for a proof instead
    if sys.platform == "linux":
        credentials = connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12)
        process, _, _ = struct.unpack("iII", credentials)
        return owner in (0, process) and rights.of(process) == _own_rights()
    if sys.platform == "darwin":
        sol_local, local_peerpid = 0, 2
        return not rights.is_sandboxed(connection.getsockopt(sol_local, local_peerpid))
    return True
