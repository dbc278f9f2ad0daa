"""Permissions on Windows and on SMB mounts, where a file's mode says nothing and `chmod` is void.

An ACL here is a self-relative security descriptor, as [MS-DTYP] 2.4.6 lays it out.
"""

import contextlib
import ctypes
import os
import struct
import sys
from collections.abc import Iterator

EVERYONE = bytes.fromhex("010100000000000100000000")
READ = 0x1
WRITE = 0x2
_TRAVERSE = 0x20
_ALLOW = 0
_INHERIT_ONLY = 0x8
_PROTECTED = 0x10  # in the header's fourth byte: the folder hands nothing down
_ATTRIBUTE = "system.cifs_acl"
_OWNER_AND_ACL = 0x1 | 0x4
_ACL = 0x4
_MAX_BYTES = 66_000


def read(file: str) -> bytes:
    """Return nothing on any other drive."""
    if sys.platform == "win32":
        buffer = ctypes.create_string_buffer(_MAX_BYTES)
        size = ctypes.c_ulong()
        get = ctypes.WinDLL("advapi32").GetFileSecurityW
        if get(file, _OWNER_AND_ACL, buffer, _MAX_BYTES, ctypes.byref(size)):
            return buffer.raw
    elif sys.platform == "linux":
        with contextlib.suppress(OSError):
            return os.getxattr(file, _ATTRIBUTE)
    return b""


def write(file: str, acl: bytes) -> None:
    """A server may refuse. Read it back to know."""
    protected = bytearray(acl)
    protected[3] |= _PROTECTED
    if sys.platform == "win32":
        ctypes.WinDLL("advapi32").SetFileSecurityW(file, _ACL, bytes(protected))
    elif sys.platform == "linux":
        with contextlib.suppress(OSError):
            os.setxattr(file, _ATTRIBUTE, protected)


def is_smb(file: str) -> bool:
    """Say whether Linux's SMB client serves this file."""
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            return bool(os.getxattr(file, "user.cifs.dosattrib"))
    return False


def allowed(acl: bytes, right: int) -> set[bytes]:
    """Return the accounts and groups that have this right."""
    if not _list_start(acl):
        return {EVERYONE}
    return {account for account, rights, _ in _grants(acl) if rights & right}


def other_readers(acl: bytes, than: bytes) -> set[bytes]:
    """Return who may read by the first and not by the second, apart from the file's owner."""
    readers = allowed(than, READ)
    if EVERYONE in readers:
        return set()
    return allowed(acl, READ) - readers - {_owner(acl)}


def narrowed(acl: bytes, folder: bytes) -> bytes:
    """Take every right from those who cannot enter the folder."""
    entering = allowed(folder, _TRAVERSE)
    return acl if EVERYONE in entering else only_for(acl, entering)


def only_for(acl: bytes, accounts: set[bytes]) -> bytes:
    """Take every right from all but these and the file's owner."""
    changed = bytearray(acl)
    for account, _, place in _grants(acl):
        if account not in accounts and account != _owner(acl):
            struct.pack_into("<I", changed, place, 0)
    return bytes(changed)


def _list_start(acl: bytes) -> int:
    return int.from_bytes(acl[16:20], "little")


def _owner(acl: bytes) -> bytes:
    return _account_at(acl, int.from_bytes(acl[4:8], "little"))


def _account_at(acl: bytes, place: int) -> bytes:
    return acl[place : place + 8 + 4 * acl[place + 1]]


def _grants(acl: bytes) -> Iterator[tuple[bytes, int, int]]:
    """Yield each entry that allows something: its account, its rights, and where those stand."""
    start = _list_start(acl)
    if not start:
        return
    (count,) = struct.unpack_from("<H", acl, start + 4)
    place = start + 8
    for _ in range(count):
        kind, flags, size, rights = struct.unpack_from("<BBHI", acl, place)
        if kind == _ALLOW and not flags & _INHERIT_ONLY:
            yield _account_at(acl, place + 8), rights, place + 4
        place += size
