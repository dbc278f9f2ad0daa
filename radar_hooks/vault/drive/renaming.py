"""Renames that destroy nothing. Python has no call for them, and only some drives can do them."""

import contextlib
import ctypes
import errno
import os
import sys

from radar_hooks.core.folding import fold
from radar_hooks.core.store import local
from radar_hooks.vault.drive import windows_acl

_UNSUPPORTED = (errno.EINVAL, errno.ENOSYS, errno.ENOTSUP, errno.EOPNOTSUPP, errno.EPERM)
_WORKING_FOLDER = -100  # AT_FDCWD
_EXCHANGE = 2  # RENAME_EXCHANGE, and RENAME_SWAP on macOS
_IGNORE_MERGE_ERRORS = 2  # for ReplaceFile: we may not be allowed to copy every attribute
if sys.platform == "darwin":
    _FUNCTION = "renamex_np"
    _NO_REPLACE = 4  # RENAME_EXCL
else:
    _FUNCTION = "renameat2"
    _NO_REPLACE = 1  # RENAME_NOREPLACE
_LIBC = None
if sys.platform != "win32":
    _LIBC = ctypes.CDLL(None, use_errno=True)


def exchange(source: str, target: str) -> bool:
    """Swap two files in one step, or return False if this drive cannot."""
    return _rename(source, target, _EXCHANGE)


def replace_keeping(source: str, target: str, displaced: str) -> bool:
    """Use Windows' own way, which keeps the target's ACL and creation time. False elsewhere."""
    if sys.platform == "win32":
        sys.audit("os.rename", source, target, -1, -1)
        replace = ctypes.WinDLL("kernel32", use_last_error=True).ReplaceFileW
        if not replace(target, source, displaced, _IGNORE_MERGE_ERRORS, None, None):
            raise ctypes.WinError(ctypes.get_last_error())
        return True
    return False


def in_one_step(source: str, target: str) -> bool:
    """Rename a file to a name that must be free, or return False if the drive would not check."""
    if sys.platform == "win32":
        os.rename(source, target)
        return True
    # Linux's SMB client takes the flag, looks for the name, and then asks the server to replace.
    if windows_acl.is_smb(os.path.dirname(target)):
        return False
    return _rename(source, target, _NO_REPLACE)


def to_free_name(source: str, target: str) -> None:
    """Rename a file that no editor knows, or raise FileExistsError if the name is taken."""
    if in_one_step(source, target):
        return
    try:
        os.link(source, target)  # the server checks the name, whatever our client has cached
    except FileExistsError:
        if not _is_ghost(target):
            raise
        other = local.respelt(target, 2)  # the client may remember the spelling that readers use
        os.link(source, other)
        os.rename(other, target)
        local.remove(source)
    except OSError as error:
        if error.errno not in _UNSUPPORTED:
            raise
        local.names(os.path.dirname(target))  # this refreshes the cache
        if os.path.lexists(target):
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), target) from None
        os.rename(source, target)
    else:
        local.remove(source)


def _is_ghost(file: str) -> bool:
    """Linux's SMB client shows a free name as taken while a program holds the file that had it."""
    folder, name = os.path.split(file)
    return windows_acl.is_smb(folder) and fold(name) not in map(fold, local.names(folder))


def look_up_again(file: str) -> None:
    """Make an NFS client ask which file has this name.

    It carries the file that it remembers through a rename, even if an editor has replaced that.
    A link needs a fresh answer, and that of a folder always fails.
    """
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            os.link(os.path.dirname(file), file)
        if windows_acl.is_smb(os.path.dirname(file)):
            local.names(os.path.dirname(file))  # only a listing makes this client drop an open file


def _rename(source: str, target: str, flag: int) -> bool:
    function = getattr(_LIBC, _FUNCTION, None)
    if not function:
        return False
    sys.audit("os.rename", source, target, -1, -1)  # audit hooks must see this like any rename
    if sys.platform == "darwin":
        failed = function(os.fsencode(source), os.fsencode(target), flag)
    else:
        failed = function(
            _WORKING_FOLDER, os.fsencode(source), _WORKING_FOLDER, os.fsencode(target), flag
        )
    if not failed:
        return True
    number = ctypes.get_errno()
    if number in _UNSUPPORTED:
        return False
    raise OSError(number, os.strerror(number), target)
