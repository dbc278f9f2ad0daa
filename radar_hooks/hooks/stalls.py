"""Keep workers from piling up on a stalled drive, where they can outlive their kill.

Each worker holds a file while it works. After a timeout, no worker is started until nobody holds
that file. This goes by vault and kind of event, so that a late prompt silences no briefing.
With several vaults, `across.py` does the same for the thread that asks each.
"""

from __future__ import annotations

import os
import sys

from radar_hooks.core.store import kinds, local

if sys.platform != "win32":
    import fcntl


def hold(root: str, kind: str) -> int | None:
    """Return the open file. If there can be none, that stops no hook."""
    path = kinds.WORKING.path(kind, root)
    try:
        local.make_parent(path)
        file = os.open(path, os.O_RDONLY | os.O_CREAT, 0o600)
    except OSError:
        return None
    if sys.platform != "win32":
        _is_refused(file, fcntl.LOCK_SH)
    return file


def note(root: str, kind: str) -> None:
    try:
        local.write_bytes(kinds.TIMED_OUT.path(kind, root), b"")
    except OSError:
        pass


def is_stalled(root: str, kind: str) -> bool:
    mark = kinds.TIMED_OUT.path(kind, root)
    if not os.path.exists(mark):
        return False
    if _is_held(kinds.WORKING.path(kind, root)):
        return True
    local.remove(mark)
    return False


if sys.platform == "win32":

    def _is_held(path: str) -> bool:
        local.remove(path)  # Windows refuses while anyone has it open
        return os.path.exists(path)

else:

    def _is_held(path: str) -> bool:
        try:
            with open(path, "rb") as file:
                return _is_refused(file.fileno(), fcntl.LOCK_EX)
        except OSError:
            return False

    def _is_refused(file: int, mode: int) -> bool:
        try:
            fcntl.flock(file, mode | fcntl.LOCK_NB)
        except OSError as error:
            return isinstance(error, BlockingIOError)
        return False
