"""Results that can be worked out again, each kept with a stamp of what it was worked out from."""

from __future__ import annotations

import os

from radar_hooks.core import fastjson
from radar_hooks.core.store import local

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeVar

    T = TypeVar("T")

ABSENT = "absent"


def stamp(status: os.stat_result) -> str:
    """Return a text that changes when the file is written or replaced."""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def stamp_of(path: str) -> str:
    try:
        return stamp(os.stat(path))
    except (FileNotFoundError, NotADirectoryError):
        return ABSENT


class Cache:
    """A damaged file is only a missing one, and one that cannot be written only costs time.

    Stamps and values are JSON.
    """

    def __init__(self, path: str) -> None:
        self._path = path
        self._stored = _load(path)
        self._used: dict[str, list[Any]] = {}

    def entries(self) -> dict[str, list[Any]]:
        """Return the stamp and the value for each key, however old they are."""
        return self._stored

    def find(self, key: str, stamp: object) -> Any:
        """Return the value that was kept with this stamp, or None."""
        entry = self._used.get(key) or self._stored.get(key)
        if entry is None or entry[0] != stamp:
            return None
        self._used[key] = entry
        return entry[1]

    def put(self, key: str, stamp: object, value: object) -> None:
        self._used[key] = [stamp, value]

    def get(self, key: str, stamp: object, work_out: Callable[[], T]) -> T:
        """Return the value. A result of None means "not known yet", and is not kept."""
        value: T = self.find(key, stamp)
        if value is None:
            value = work_out()
        if value is not None:
            self.put(key, stamp, value)
        return value

    def save(self, keep_unused: bool = False) -> None:
        entries = self._stored | self._used if keep_unused else self._used
        if entries == self._stored and os.path.exists(self._path):
            return
        content = fastjson.dumps(entries)
        try:
            local.write_bytes(self._path, f"{local.key(content)}\n{content}".encode())
        except OSError:
            pass


def _load(path: str) -> dict[str, list[Any]]:
    """The first line vouches for the rest."""
    try:
        seal, _, content = local.read_bytes(path).decode().partition("\n")
    except (OSError, ValueError):
        return {}
    if seal != local.key(content):
        return {}
    entries: dict[str, list[Any]] = fastjson.loads(content)
    return entries
