"""Whether a caller has exactly our rights, so that its command gains nothing by running here."""

import errno
import os
import socket
import struct

from radar_hooks.core.store import local

_CREDENTIALS = struct.Struct("iII")  # process, user and group
_RIGHTS = (b"Uid", b"Gid", b"Groups", b"Cap", b"NoNewPrivs", b"Seccomp")


def may_hide_a_sandbox() -> bool:
    """A caller that shares this flag with us can use Landlock, which /proc does not show."""
    return b"\nNoNewPrivs:\t1" in local.read_bytes("/proc/self/status")


def has_our_rights(connection: socket.socket) -> bool:
    credentials = connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, _CREDENTIALS.size)
    process, user, group = _CREDENTIALS.unpack(credentials)
    if (user, group) != (os.geteuid(), os.getegid()):
        return False
    try:
        if may_hide_a_sandbox():
            return False
        return _confinement(f"/proc/{process}") == _confinement("/proc/self")
    except OSError:
        return False


def _confinement(process: str) -> list[object]:
    status = local.read_bytes(f"{process}/status").split(b"\n")
    rights = [line for line in status if line.startswith(_RIGHTS)]
    namespaces = [os.readlink(f"{process}/ns/{name}") for name in local.names("/proc/self/ns")]
    root = os.stat(f"{process}/root")
    limits = local.read_bytes(f"{process}/limits")
    return [*rights, *namespaces, root.st_dev, root.st_ino, limits, _security_label(process)]


def _security_label(process: str) -> bytes:
    try:
        return local.read_bytes(f"{process}/attr/current")
    except OSError as error:
        if error.errno in (errno.EINVAL, errno.ENOENT):  # no security module labels processes
            return b""
        raise
