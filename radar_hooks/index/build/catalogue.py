"""The list of what an index holds, against which a refresh compares the vault.

It has two files, so that a write neither parses nor rewrites the entries of all notes. The large
one has a line for each note. The small one has the entries that have changed since, and a
digest of all paths and signatures. A listing with that digest shows that nothing has changed, and
then only the entries that hold facts are parsed.
"""

import json
import re
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from radar_hooks.core.store import kinds, local
from radar_hooks.index import store
from radar_hooks.index.build import integrity
from radar_hooks.index.records import CatalogueEntry, IndexState
from radar_hooks.vault.files.excluded import Filters
from radar_hooks.vault.files.listing import FileSignature

_MOST_CHANGES = 200  # with more, they go into the large file
_MOST_LOOKED_UP = 20  # entries; for more it is quicker to parse all
# Any line that does not end as that of a searched note without facts does.
_OTHER_LINE = re.compile(rb'\n.*+(?<!, \{\}, "", false\]\],)')
_PATH_AND_SIGNATURE = re.compile(rb'\n\[("[^"\\]*(?:\\.[^"\\]*)*"), \[(\[[^]]*\])')


@dataclass
class Catalogue:
    state: IndexState
    files: integrity.Files = field(default_factory=dict)
    # By path, the line in which a comment starts that is never closed.
    unclosed_comments: dict[str, int] = field(default_factory=dict)
    excluded: set[str] = field(default_factory=set)  # the notes that are labelled so
    labelled_by: Filters | None = None  # the filters against which all labels were found right
    _digest: int = 0
    _lines: bytes = b""
    _changes: dict[str, CatalogueEntry | None] = field(default_factory=dict)  # None if removed
    _notes: dict[str, CatalogueEntry] | None = None
    _notable: dict[str, CatalogueEntry] | None = None
    _signatures: dict[str, FileSignature] | None = None
    _place: int = 0  # in the lines, of the last one that `get` has found

    @property
    def notes(self) -> dict[str, CatalogueEntry]:
        """Parse all entries. They are changed with `put` and `remove`."""
        if self._notes is None:
            self._notes = self._with_changes(json.loads(self._lines or b"[]"))
        return self._notes

    @property
    def notable(self) -> dict[str, CatalogueEntry]:
        """Return the entries that have facts, or a reason why they are not searched."""
        if self._notable is None:
            entries = self._notes
            if entries is None:
                rows = b"".join(_OTHER_LINE.findall(self._lines)) or b"]"
                entries = self._with_changes(json.loads(b"[" + rows))
            self._notable = {path: one for path, one in entries.items() if _is_notable(one)}
        return self._notable

    @property
    def signatures(self) -> dict[str, FileSignature]:
        if self._signatures is None:
            self._signatures = self._parse_signatures()
        return self._signatures

    def _parse_signatures(self) -> dict[str, FileSignature]:
        """Only the start of each line is parsed, which takes a fraction of the time."""
        starts = b",".join(map(b":".join, _PATH_AND_SIGNATURE.findall(self._lines)))
        stored = json.loads(b"{%b}" % starts)
        signatures = dict(zip(stored, map(FileSignature, stored.values()), strict=True))
        for path, entry in self._changes.items():
            if entry:
                signatures[path] = entry.signature
            else:
                signatures.pop(path, None)
        return signatures

    def searched(self) -> dict[str, FileSignature]:
        signatures = self.signatures.copy()
        for path, entry in self.notable.items():
            if entry.skip_reason:
                del signatures[path]
        return signatures

    def matches(self, listed: dict[str, FileSignature]) -> bool:
        """Say whether it holds exactly these notes. If so, `signatures` need not be parsed."""
        if _digest(listed) != self._digest:
            return False
        self._signatures = listed.copy()
        return True

    def expect(self, lookups: int) -> None:
        """Prepare for this many paths to be asked for. Each may cost a search of all lines."""
        if lookups > _MOST_LOOKED_UP:
            _ = self.notes

    def get(self, path: str) -> CatalogueEntry | None:
        if self._notes is not None:
            return self._notes.get(path)
        if path in self._changes:
            return self._changes[path]
        start = f"\n[{json.dumps(path)}, [[".encode()
        # Notes are mostly asked for in the order in which they were listed.
        place = self._lines.find(start, self._place)
        if place < 0:
            place = self._lines.find(start, 0, self._place + len(start))
        if place < 0:
            return None
        self._place = place
        return _entry(self._row_at(place + 1)[1])

    def holding(self, text: str) -> dict[str, CatalogueEntry]:
        """Return the entries that have this text as a fact, and perhaps some more."""
        return self._with_changes(self._rows_with(json.dumps(text)))

    def put(self, path: str, entry: CatalogueEntry) -> None:
        self._change(path, entry)
        if self._notes is not None:
            self._notes[path] = entry
        if self._signatures is not None:
            self._signatures[path] = entry.signature

    def remove(self, path: str) -> None:
        self._change(path, None)
        if self._notes is not None:
            del self._notes[path]
        if self._signatures is not None:
            del self._signatures[path]
        self.excluded.discard(path)
        self.unclosed_comments.pop(path, None)

    def save(self, folder: str) -> None:
        self.files = integrity.record(folder, self.files)
        if len(self._changes) > _MOST_CHANGES or not self._lines:
            rows = ",\n".join(map(json.dumps, self.notes.items()))
            self._lines = f"[\n{rows}\n]".encode()
            self._changes = {}
            local.write_bytes(kinds.CATALOGUE_NOTES.inside(folder), self._lines)
        stored = {
            "checksum": zlib.crc32(self._lines),
            "digest": self._digest,
            "changes": self._changes,
            "files": self.files,
            "unclosed": self.unclosed_comments,
            "excluded": sorted(self.excluded),
            "labelled_by": self.labelled_by,
        }
        local.write_bytes(kinds.CATALOGUE.inside(folder), json.dumps(stored).encode())

    def _change(self, path: str, entry: CatalogueEntry | None) -> None:
        before = self.get(path)
        if before:
            self._digest -= _digest({path: before.signature})
        if entry:
            self._digest += _digest({path: entry.signature})
        self._changes[path] = entry
        self._notable = None

    def _row_at(self, place: int) -> Any:
        start = self._lines.rfind(b"\n", 0, place)
        end = self._lines.find(b"\n", place)
        return json.loads(self._lines[start:end].removesuffix(b","))

    def _rows_with(self, text: str) -> list[Any]:
        rows = []
        end = 0
        while (place := self._lines.find(text.encode(), end)) >= 0:
            rows.append(self._row_at(place))
            end = self._lines.find(b"\n", place)
        return rows

    def _with_changes(self, rows: list[Any]) -> dict[str, CatalogueEntry]:
        notes = {path: _entry(stored) for path, stored in rows}
        for path, entry in self._changes.items():
            if entry:
                notes[path] = entry
            else:
                notes.pop(path, None)
        return notes


def _entry(stored: list[Any]) -> CatalogueEntry:
    return CatalogueEntry(FileSignature(stored[0]), *stored[1:])


def _is_notable(entry: CatalogueEntry) -> bool:
    return bool(entry.facts or entry.skip_reason)


def _digest(signatures: Mapping[str, FileSignature]) -> int:
    """A sum depends on no order, and can follow single changes. Numbers hash alike in each run."""
    paths = map(zlib.crc32, map(str.encode, signatures))
    numbers = chain.from_iterable(signatures.values())  # each path takes the next three
    return sum(map(hash, zip(paths, numbers, numbers, numbers, strict=True)))


def load_catalogue(root: str) -> Catalogue | None:
    """Return None if the index is missing or outdated, or someone else has touched its files."""
    state = store.state(root)
    if not state:
        return None
    folder = kinds.CATALOGUE.folder(root, state["generation"])
    stored = local.read_json(kinds.CATALOGUE.inside(folder))
    if "digest" not in stored or not stored["files"]:
        return None
    if not integrity.is_untouched(folder, stored["files"]):
        return None
    try:
        lines = local.read_bytes(kinds.CATALOGUE_NOTES.inside(folder))
    except OSError:
        return None
    if zlib.crc32(lines) != stored.get("checksum"):
        return None
    return Catalogue(
        state,
        stored["files"],
        stored["unclosed"],
        set(stored["excluded"]),
        stored["labelled_by"],
        stored["digest"],
        lines,
        {path: entry and _entry(entry) for path, entry in stored["changes"].items()},
    )
