"""Renames that destroy nothing. Python has no call for them, and only some drives can do them."""

import ctypes
import errno
import os
import sys

_UNSUPPORTED = (errno.EINVAL, errno.ENOSYS, errno.ENOTSUP, errno.EOPNOTSUPP, errno.EPERM)
_WORKING_FOLDER = -100  # AT_FDCWD
_EXCHANGE = 2  # RENAME_EXCHANGE, and RENAME_SWAP on macOS
_NO_REPLACE = 4 if sys.platform == "darwin" else 1  # RENAME_EXCL, or RENAME_NOREPLACE
_LIBC = None if sys.platform == "win32" else ctypes.CDLL(None, use_errno=True)


def exchange(source: str, target: str) -> bool:
    """Swap two files in one step. False if this drive cannot."""
    return _rename(source, target, _EXCHANGE)


def to_free_name(source: str, target: str) -> None:
    """Raises FileExistsError if the name is taken."""
    if _rename(source, target, _NO_REPLACE):
        return
    if os.path.lexists(target):
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), target)
    os.rename(source, target)


def _rename(source: str, target: str, flag: int) -> bool:
    function = getattr(_LIBC, "renamex_np" if sys.platform == "darwin" else "renameat2", None)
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
