"""Renames that destroy nothing. Python has no call for them, and only some drives can do them."""

import ctypes
import errno
import os
import sys

_UNSUPPORTED = (errno.EINVAL, errno.ENOSYS, errno.ENOTSUP, errno.EOPNOTSUPP, errno.EPERM)
_WORKING_FOLDER = -100  # AT_FDCWD
_EXCHANGE = 2  # RENAME_EXCHANGE, and RENAME_SWAP on macOS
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


def to_free_name(source: str, target: str) -> None:
    """Rename a file, or raise FileExistsError if the name is taken."""
    renamed = _rename(source, target, _NO_REPLACE)
    if renamed:
        return
    if os.path.lexists(target):
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), target)
    os.rename(source, target)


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
