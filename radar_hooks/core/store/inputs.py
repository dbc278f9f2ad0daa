"""Note what a result is worked out from, so that a hook can tell cheaply whether it still holds.

Outside a `Recording`, these functions only read, or do nothing. A thing is noted before it is
used, so that a change in between outdates the result.
"""

from __future__ import annotations

import _thread
import zlib

from radar_hooks.core.folding import fold
from radar_hooks.core.store import cache, local

NEVER = 1e18
_CONTENT = "content"
_STATUS = "status"
_NAMES = "names"
_recordings: dict[int, Recording] = {}  # by thread


class Recording:
    """What this thread reads inside a `with` block, which works as of the time `now`."""

    def __init__(self, now: float) -> None:
        self.now = now
        self.until = NEVER
        self.is_reliable = True
        self._stamps: dict[tuple[str, str, str], str] = {}

    def __enter__(self) -> Recording:
        _recordings[_thread.get_ident()] = self
        return self

    def __exit__(self, *_: object) -> None:
        del _recordings[_thread.get_ident()]

    def add(self, kind: str, path: str, word: str, stamp: str) -> None:
        if self._stamps.setdefault((kind, path, word), stamp) != stamp:
            self.is_reliable = False  # it changed between two readings

    def rows(self) -> list[list[str]]:
        return [[*what, stamp] for what, stamp in self._stamps.items()]


def are_unchanged(rows: list[list[str]]) -> bool:
    try:
        return all(_stamp(kind, path, word) == stamp for kind, path, word, stamp in rows)
    except OSError:
        return False


def read_bytes(path: str) -> bytes:
    recording = _current()
    if not recording:
        return local.read_bytes(path)
    try:
        data = local.read_bytes(path)
    except FileNotFoundError:
        recording.add(_CONTENT, path, "", cache.ABSENT)
        raise
    except OSError:
        doubt()
        raise
    recording.add(_CONTENT, path, "", _checksum(data))
    return data


def names(folder: str) -> list[str]:
    try:
        found = local.names(folder)
    except OSError:
        doubt()
        raise
    recording = _current()
    if recording:
        recording.add(_NAMES, folder, "", _names_stamp(found, ""))
    return found


def note_content(path: str) -> None:
    """This suits the drive, which may report old sizes and times until a file is opened."""
    _note(_CONTENT, path)


def note_status(path: str) -> None:
    _note(_STATUS, path)


def note_names(folder: str, holding: str) -> None:
    """Note only the names that hold this word, however it is spelled."""
    _note(_NAMES, folder, fold(holding))


def note_moment(at: float) -> None:
    """The result may be another once this time has passed."""
    recording = _current()
    if recording and at >= recording.now:
        recording.until = min(recording.until, at)


def doubt() -> None:
    """Something failed that may work next time, so the result must not be kept."""
    recording = _current()
    if recording:
        recording.is_reliable = False


def is_recording() -> bool:
    return _current() is not None


def _current() -> Recording | None:
    return _recordings.get(_thread.get_ident())


def _note(kind: str, path: str, word: str = "") -> None:
    recording = _current()
    if not recording:
        return
    try:
        recording.add(kind, path, word, _stamp(kind, path, word))
    except OSError:
        doubt()


def _stamp(kind: str, path: str, word: str) -> str:
    try:
        if kind == _NAMES:
            return _names_stamp(local.names(path), word)
        if kind == _CONTENT:
            return _checksum(local.read_bytes(path))
        return cache.stamp_of(path)
    except (FileNotFoundError, NotADirectoryError):
        return cache.ABSENT


def _names_stamp(found: list[str], word: str) -> str:
    return local.key("/".join([name for name in found if word in fold(name)]))


def _checksum(data: bytes) -> str:
    return f"{len(data)} {zlib.crc32(data)} {zlib.adler32(data)}"
