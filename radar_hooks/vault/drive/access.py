"""Who may read a file, so that no copy is more readable than its note."""

import contextlib
import ctypes
import errno
import os
import stat
import sys
from collections.abc import Callable
from typing import NamedTuple

from radar_hooks.vault.drive import windows_acl
from radar_hooks.vault.marker import Vault

_POSIX_ACL = "system.posix_acl_access"
_ACLS = (_POSIX_ACL, "system.nfs4_acl")
_SMB_CREATION_TIME = "user.cifs.creationtime"
_READERS = stat.S_IRGRP | stat.S_IROTH


class Access(NamedTuple):
    mode: int
    group: int
    acls: dict[str, bytes]  # by the name of their extended attribute
    windows: bytes


def own(file: str) -> Access:
    status = os.stat(file)
    windows = windows_acl.read(file)
    acls = {} if windows else _attributes(file, _ACLS)
    return Access(stat.S_IMODE(status.st_mode), status.st_gid, acls, windows)


def for_copy(vault: Vault, file: str, look: Callable[[str], Access] = own) -> Access | None:
    """Return the file's access, less whom its folders keep out. None if there is no such file."""
    try:
        access = look(file)
    except FileNotFoundError:
        return None
    folder = vault.root
    for name in os.path.relpath(file, vault.root).split(os.sep)[:-1]:
        folder = os.path.join(folder, name)
        access = narrowed(access, look(folder))
    return access._replace(mode=access.mode & 0o666 | stat.S_IRUSR | stat.S_IWUSR)


def for_owner(file: str) -> Access:
    access = own(file)
    windows = access.windows and windows_acl.only_for(access.windows, set())
    return Access(stat.S_IRUSR | stat.S_IWUSR, access.group, {}, windows)


def narrowed(access: Access, folder: Access) -> Access:
    if access.windows and folder.windows:
        return access._replace(windows=windows_acl.narrowed(access.windows, folder.windows))
    if folder.mode & stat.S_IXOTH:
        return access
    kept = stat.S_IRWXU
    # With an ACL, the group's bits are only an upper limit.
    has_acl = _POSIX_ACL in access.acls or _POSIX_ACL in folder.acls
    if folder.mode & stat.S_IXGRP and folder.group == access.group and not has_acl:
        kept |= stat.S_IRWXG
    return access._replace(mode=access.mode & kept, acls={})


def is_wider(file: str, than: Access) -> bool:
    """Say whether someone may read the file who has no such access."""
    return exceeds(own(file), than)


def exceeds(found: Access, than: Access) -> bool:
    if found.windows and than.windows:
        return bool(windows_acl.other_readers(found.windows, than.windows))
    if than.mode & _READERS == _READERS:
        return False
    if found.mode & _READERS & ~than.mode:
        return True
    same_group = found.group == than.group
    same_acl = found.acls.get(_POSIX_ACL) == than.acls.get(_POSIX_ACL)
    return bool(found.mode & stat.S_IRGRP) and not (same_group and same_acl)


def give(file: str, access: Access) -> None:
    """Set it, as far as the drive has permissions and lets us."""
    if access.windows:
        _give_windows(file, access.windows)
    elif sys.platform != "win32":
        if sys.platform == "linux":
            with contextlib.suppress(OSError):  # the folder may hand down more than the note allows
                os.removexattr(file, _POSIX_ACL)
        if os.stat(file).st_gid != access.group:
            try:
                os.chown(file, -1, access.group)
            except OSError:  # we are not in that group, so ours gets what everyone gets
                mode = access.mode & ~stat.S_IRWXG | (access.mode & stat.S_IRWXO) << 3
                access = access._replace(mode=mode, acls={})
        with contextlib.suppress(OSError):
            os.chmod(file, access.mode)
        _set_attributes(file, access.acls)


def _give_windows(file: str, wanted: bytes) -> None:
    found = windows_acl.read(file)
    rights = (windows_acl.READ, windows_acl.WRITE)
    if all(windows_acl.allowed(found, one) == windows_acl.allowed(wanted, one) for one in rights):
        return
    windows_acl.write(file, wanted)
    if windows_acl.EVERYONE in windows_acl.other_readers(windows_acl.read(file), wanted):
        raise OSError(errno.ENOTSUP, "the note is private, and the server keeps no copy private")


def stand_in(file: str, note: str) -> None:
    """Give a new file all that the note has besides its text: owner, tags, age and access."""
    status = os.stat(note)
    if sys.platform == "linux":
        names = [_SMB_CREATION_TIME]
        with contextlib.suppress(OSError):
            names += [name for name in os.listxattr(note) if name.startswith("user.")]
        _set_attributes(file, _attributes(note, tuple(names)))
    give(file, own(note))
    if sys.platform == "darwin":
        acl_and_attributes = 1 | 4  # COPYFILE_ACL | COPYFILE_XATTR
        ctypes.CDLL(None).copyfile(os.fsencode(note), os.fsencode(file), None, acl_and_attributes)
        with contextlib.suppress(OSError):  # macOS moves the creation time back with it
            os.utime(file, (status.st_birthtime, status.st_birthtime))
    if sys.platform != "win32" and os.stat(file).st_uid != status.st_uid:
        with contextlib.suppress(OSError):  # only root may give a file away
            os.chown(file, status.st_uid, -1)


def _attributes(file: str, names: tuple[str, ...]) -> dict[str, bytes]:
    found: dict[str, bytes] = {}
    if sys.platform == "linux":
        for name in names:
            with contextlib.suppress(OSError):
                found[name] = os.getxattr(file, name)
    return found


def _set_attributes(file: str, values: dict[str, bytes]) -> None:
    if sys.platform == "linux":
        for name, value in values.items():
            with contextlib.suppress(OSError):
                os.setxattr(file, name, value)
