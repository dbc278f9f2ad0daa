"""Change a JSON record that other processes change at the same time, and lose no one's change.

A hook reads a record, works, and may store its change only after it has printed its answer. So no
lock is held meanwhile: what it changed is carried over to the record as it then is.
"""

from __future__ import annotations

import sys
import time

from radar_hooks.core import fastjson
from radar_hooks.core.store import local

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Update = tuple[str, str, str]  # a file, its record as it was read, and as it was changed

_COUNTERS = ("calls", "failures", "holds", "reminders")  # here, both sides' steps are added up
_PATIENCE = 0.25  # seconds; whoever holds the lock for longer is frozen, and must not delay a hook
_POLL = 0.001


def apply(path: str, before: str, after: str) -> None:
    if before == after:
        return
    with Lock(path):
        merged = _merged(fastjson.loads(before), fastjson.loads(after), local.read_json(path))
        local.write_json(path, merged)


def _merged(before: Any, ours: Any, theirs: Any, key: str = "") -> Any:
    if key in _COUNTERS and isinstance(theirs, int):
        return theirs + ours - (before or 0)
    if theirs == before or type(theirs) is not type(ours):
        return ours
    if type(before) is not type(ours):  # both sides have made it anew
        before = type(ours)()
    if isinstance(ours, dict):
        return _merged_dict(before, ours, theirs)
    if isinstance(ours, list):
        return _merged_list(before, ours, theirs)
    return ours


def _merged_dict(before: Any, ours: Any, theirs: Any) -> dict[str, Any]:
    merged = {key: value for key, value in theirs.items() if key in ours or key not in before}
    for key, value in ours.items():
        if key not in before or value != before[key]:
            merged[key] = _merged(before.get(key), value, merged.pop(key, None), key)
    return merged


def _merged_list(before: list[Any], ours: list[Any], theirs: list[Any]) -> list[Any]:
    removed = set(map(repr, before)) - set(map(repr, ours))
    known = set(map(repr, before + theirs))
    kept = [item for item in theirs if repr(item) not in removed]
    return kept + [item for item in ours if repr(item) not in known]


class Lock:
    """The system frees it when its holder dies. `filelock` is too slow an import for a hook."""

    def __init__(self, path: str) -> None:
        self._path = f"{path}.lock"

    def __enter__(self) -> None:
        local.make_parent(self._path)
        self._file = open(self._path, "ab", buffering=0)
        give_up = time.monotonic() + _PATIENCE
        while not _take(self._file.fileno()) and time.monotonic() < give_up:
            time.sleep(_POLL)

    def __exit__(self, *_: object) -> None:
        self._file.close()


def _take(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    except OSError:
        pass  # this file system has no locks, so waiting would not help
    return True
