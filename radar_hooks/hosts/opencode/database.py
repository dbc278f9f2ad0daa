"""Read the client's SQLite database without waiting for it or changing it.

This is on the prompt path. Whatever cannot be read, an unknown schema included, is an OSError.
"""

from __future__ import annotations

import os
import time

from radar_hooks.hosts.transcript import parse

try:
    import _sqlite3  # the package around it would import datetime too
except ImportError:  # Python can be built without it
    _HAS_SQLITE = False
else:
    _HAS_SQLITE = True

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from radar_hooks.core.fastjson import Json

_MAX_PART_CHARACTERS = 1_000_000  # a longer part is an attachment
_MESSAGES_PER_QUERY = 50
_STEPS_BETWEEN_LOOKS_AT_THE_CLOCK = 10_000
_IN_URI = {ord("%"): "%25", ord("?"): "%3F", ord("#"): "%23", ord(os.sep): "/"}

_MESSAGES = """
    SELECT time_created, id, data FROM message
    WHERE session_id = ? AND (time_created, id) < (?, ?)
    ORDER BY time_created DESC, id DESC LIMIT ?
"""
_PARTS = """
    SELECT time_updated, data FROM part WHERE message_id = ? AND length(data) <= ? ORDER BY id
"""
# The latest message may have no parts yet.
_LAST_CHANGE = """
    SELECT max(time_updated) FROM part WHERE message_id IN
    (SELECT id FROM message WHERE session_id = ? ORDER BY time_created DESC, id DESC LIMIT 2)
"""


class Part:
    def __init__(self, changed: int, data: bytes) -> None:
        self.changed = changed  # milliseconds since 1970, like all times here
        self.data = data
        self.values = parse(data)


class Message:
    def __init__(self, created: int, values: Json, parts: list[Part]) -> None:
        self.created = created
        self.values = values
        self.parts = parts

    @property
    def at(self) -> str:
        try:
            return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(self.created // 1000))
        except (OverflowError, OSError, ValueError):
            return ""

    @property
    def size(self) -> int:
        return sum(len(part.data) for part in self.parts)


class Database:
    """Each query is finished at once, since an open one would hold up the client's checkpoints."""

    def __init__(self, path: str, give_up: float = float("inf")) -> None:
        self._path = path
        os.stat(path)  # this names the cause, which SQLite would not
        if not _HAS_SQLITE:
            raise self._unreadable("this Python has no SQLite")
        try:
            self._connection = _sqlite3.connect(_uri(path), timeout=0, uri=True)
        except _sqlite3.Error as error:
            raise self._unreadable(error) from error
        self._connection.text_factory = bytes
        self._connection.set_progress_handler(
            lambda: time.time() > give_up, _STEPS_BETWEEN_LOOKS_AT_THE_CLOCK
        )

    def __enter__(self) -> Database:
        return self

    def __exit__(self, *_: object) -> None:
        self._connection.close()

    def sessions(self) -> list[str]:
        """Return those that a person began, and not a subagent's."""
        rows = self._rows("SELECT id FROM session WHERE parent_id IS NULL", (), (bytes,))
        return [name.decode(errors="replace") for (name,) in rows]

    def last_change(self, session: str) -> int:
        rows = self._rows(_LAST_CHANGE, (session,), (int,))
        return max((changed for (changed,) in rows), default=0)

    def messages_backwards(self, session: str) -> Iterator[Message]:
        before: tuple[float, str] = (float("inf"), "")
        while True:
            values = (session, *before, _MESSAGES_PER_QUERY)
            rows = self._rows(_MESSAGES, values, (int, bytes, bytes))
            for created, name, data in rows:
                before = (created, name.decode(errors="replace"))
                parts = self._rows(_PARTS, (before[1], _MAX_PART_CHARACTERS), (int, bytes))
                yield Message(created, parse(data), [Part(*row) for row in parts])
            if len(rows) < _MESSAGES_PER_QUERY:
                return

    def _rows(self, query: str, values: tuple[Any, ...], types: tuple[type, ...]) -> list[Any]:
        """SQLite lets any column hold any type, so rows with other types are left out."""
        try:
            rows = self._connection.execute(query, values).fetchall()
        except (_sqlite3.Error, UnicodeError) as error:
            raise self._unreadable(error) from error
        return [row for row in rows if tuple(map(type, row)) == types]

    def _unreadable(self, why: object) -> OSError:
        return OSError(None, str(why), self._path)


def _uri(path: str) -> str:
    path = os.path.realpath(path)  # the log lies beside the target of a link
    location = path.translate(_IN_URI)
    if not location.startswith("/"):
        location = f"/{location}"  # it begins with a drive letter
    # Without a log no client has the file open, and even a reader would leave a new log behind.
    if not os.path.exists(f"{path}-wal"):
        return f"file://{location}?immutable=1"
    return f"file://{location}?mode=ro"
