"""Put the new text into the note's own file, while that does not have the note's name.

The note then stays the same file: it keeps its owner, permissions and creation time, and an NFS
client that remembers the file reads and saves the note, and not a copy.
"""

import contextlib
import os
import signal
import stat
import sys
from collections.abc import Callable, Iterator

from radar_hooks.vault.drive import access

_WRITERS = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
# It keeps other programs from writing to the open file, or raises OSError.
Guard = Callable[[str, int], contextlib.AbstractContextManager[None]]


def refill(file: str, old: bytes, new: bytes, guard: Guard) -> bool:
    """Return False if the file is not as we read it, or if another program could get in between."""
    try:
        with open(file, "r+b") as stream:
            with guard(file, stream.fileno()):
                if stream.read(len(old) + 1) != old:
                    return False
                stream.seek(0)
                stream.write(new)
                stream.truncate()
            os.fsync(stream.fileno())
    except OSError:
        return False
    return True


@contextlib.contextmanager
def leased(file: str, handle: int) -> Iterator[None]:
    """Linux grants this while nobody else has the file open, and makes newcomers wait.

    On SMB, that covers the other machines too.
    """
    if sys.platform == "linux":
        import fcntl

        fcntl.fcntl(handle, fcntl.F_SETSIG, signal.SIGURG)  # the usual signal would end us
        fcntl.fcntl(handle, fcntl.F_SETLEASE, fcntl.F_WRLCK)
        try:
            yield
        finally:
            with contextlib.suppress(OSError):
                fcntl.fcntl(handle, fcntl.F_SETLEASE, fcntl.F_UNLCK)
    else:
        raise OSError("this system has no leases")


@contextlib.contextmanager
def read_only(file: str, handle: int) -> Iterator[None]:
    """NFS has no such lease. A save gets an error instead, so the editor still has its text."""
    before = access.own(file)
    os.chmod(file, before.mode & ~_WRITERS)
    try:
        yield
    finally:
        access.give(file, before)
    if not os.fstat(handle).st_mode & _WRITERS:
        raise OSError("the file has stayed read-only")


def is_in_use(file: str, unused: str) -> bool:
    """Say whether a program is known to have the file open. `unused` shows if the drive tells."""
    return _is_refused(file) and not _is_refused(unused)


def _is_refused(file: str) -> bool:
    try:
        with open(file, "rb") as stream, leased(file, stream.fileno()):
            return False
    except OSError as error:
        return isinstance(error, BlockingIOError)
