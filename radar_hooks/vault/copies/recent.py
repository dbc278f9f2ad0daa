"""What a note's latest writes displaced and wrote, which we keep since editors ignore our lock.

Each write has up to four files in one folder. They share their id with its temp file:

    ID.json   the record
    ID.old    the displaced file itself, to which an editor may still be writing
    ID.new    a copy of what we wrote, which an editor may overwrite from its older buffer
    ID.left   what stood under the temp file's name when the write was broken off

An editor's buffer can be any age, so a note's last `.new` stays until our next write to that note.
After an hour its files move to a folder of their own below `older/`, to keep this one short.
"""

from __future__ import annotations

import os
import zlib

from radar_hooks.core import fastjson
from radar_hooks.core.store import local
from radar_hooks.vault.markdown import marks
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.traces import away

FOLDER = away.RECORDS
OLDER = f"{FOLDER}/older"
RESCUE_ALARM = "rescued."  # how the name of an alarm about a rescued version starts
SECONDS = 3600
_LOUD_SECONDS = 24 * 3600
_SAMPLE = 50
_BYLINES = 4


class Record:
    """It is no dataclass, since the briefing reads records and has no time for that import."""

    def __init__(
        self,
        id: str,
        path: str,
        at: float,
        old: str,
        new: str,
        added: list[int],
        removed: list[int],
        busy: bool = False,
        bylines: list[int] | None = None,
    ) -> None:
        self.id = id
        self.path = path
        self.at = at  # it only orders the writes to one note
        self.old = old  # the fingerprint of the displaced file; empty if there was none
        self.new = new
        self.added = added  # checksums of some lines that the write added
        self.removed = removed
        self.busy = busy  # an editor may have had the displaced file open
        self.bylines = bylines or []  # checksums, of this and other recent entries

    def changed(self, **values: object) -> Record:
        return Record(**{**vars(self), **values})

    @classmethod
    def for_write(cls, id: str, path: str, at: float, old: bytes | None, new: bytes) -> Record:
        displaced = ""
        if old is not None:
            displaced = fingerprint(old)
        return cls(id, path, at, old=displaced, new=fingerprint(new), added=[], removed=[])

    def file(self, vault: Vault, suffix: str) -> str:
        return vault.path(f"{FOLDER}/{self.id}.{suffix}")

    def temp(self, vault: Vault) -> str:
        return away.temp_of(vault.path(self.path), self.id)

    def encoded(self) -> bytes:
        return fastjson.dumps(vars(self)).encode()

    def with_lines(self, old: bytes, new: bytes, earlier: list[Record]) -> Record:
        before = _lines(old)
        after = _lines(new)
        added = sorted(map(zlib.crc32, after - before))
        removed = sorted(map(zlib.crc32, before - after))
        bylines = [zlib.crc32(line) for line in after - before if _is_byline(line)]
        if earlier:
            present = _checksums(new)
            bylines += [byline for byline in earlier[-1].bylines if byline in present]
        return self.changed(
            added=added[:_SAMPLE], removed=removed[:_SAMPLE], bylines=bylines[:_BYLINES]
        )

    def as_left_in(self, note: bytes) -> Record:
        present = _checksums(note)
        return self.changed(
            new=fingerprint(note),
            added=[line for line in self.added if line in present],
            bylines=[line for line in self.bylines if line in present],
            busy=False,
        )

    def is_incomplete_in(self, note: bytes) -> bool:
        return not _checksums(note).issuperset([*self.added, *self.bylines])

    def has_more_than(self, note: bytes, kept: bytes) -> bool:
        """Say whether the kept text has a line that is neither in the note nor ours."""
        return bool(_checksums(kept) - _checksums(note) - set(self.added))

    def is_undone_in(self, note: bytes) -> bool:
        """This is how a save from an older buffer looks, unlike an edit of what we wrote."""
        present = _checksums(note)
        if not present.issuperset(self.bylines):
            return True
        # Lines such as a code fence may also stand in what the editor added.
        missing = set(self.added) - present
        return 2 * len(missing) > len(self.added) and present.issuperset(self.removed)


def fingerprint(data: bytes) -> str:
    return f"{len(data):x}-{zlib.crc32(data):08x}{zlib.adler32(data):08x}"


def _lines(data: bytes) -> set[bytes]:
    return set(map(bytes.strip, data.splitlines())) - {b""}


def _checksums(data: bytes) -> set[int]:
    return set(map(zlib.crc32, _lines(data)))


def _is_byline(line: bytes) -> bool:
    return marks.START.encode() in line.replace(b"\0", b"")  # UTF-16 pads each letter


def content(file: str) -> bytes | None:
    try:
        return away.read_file(file)
    except FileNotFoundError:
        return None


def ids(vault: Vault, folder: str = FOLDER) -> dict[str, set[str]]:
    """Return the suffixes of each write's files."""
    found: dict[str, set[str]] = {}
    for name in local.names(vault.path(folder)):
        id, _, suffix = name.partition(".")
        if id and suffix:
            found.setdefault(id, set()).add(suffix)
    return found


def load(vault: Vault, id: str, folder: str = FOLDER) -> Record | None:
    """Return None if the record is missing or damaged."""
    data = content(vault.path(f"{folder}/{id}.json"))
    try:
        record = Record(**fastjson.loads((data or b"").decode()))
        inside = ".." not in record.path.replace("\\", "/").split("/")
    except (ValueError, TypeError, AttributeError):
        return None
    if inside and record.id == id:
        return record
    return None


def written_in_time(vault: Vault, record: Record) -> bool:
    """Say whether the note was last saved soon after this write, by the drive's own clock.

    Much later, someone has more likely tidied the note up than saved an older buffer.
    """
    saved = os.stat(vault.path(record.path)).st_mtime
    written = os.stat(record.file(vault, "new")).st_mtime
    return saved - written < _LOUD_SECONDS


def clashes(vault: Vault, most: int) -> list[str]:
    """Return the notes that have text to rescue, by at most that many writes. This only reads."""
    paths = []
    for id in list(ids(vault))[:most]:
        try:
            record = load(vault, id)
            if record and not os.path.lexists(record.temp(vault)) and _clashed(vault, record):
                paths.append(record.path)
        except OSError:
            continue  # it is another account's, or was settled while we looked
    return list(dict.fromkeys(paths))


def _clashed(vault: Vault, record: Record) -> bool:
    left = content(record.file(vault, "left"))
    if left is not None and fingerprint(left) == record.new:
        return False  # the write never reached the note
    displaced = left or content(record.file(vault, "old"))
    if displaced and fingerprint(displaced) not in (record.old, record.new):
        return True
    if not os.path.exists(record.file(vault, "new")):
        return False
    note = content(vault.path(record.path))
    return note is not None and record.is_undone_in(note) and written_in_time(vault, record)
