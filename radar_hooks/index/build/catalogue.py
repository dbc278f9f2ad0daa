"""The list of what an index holds, against which a refresh compares the vault.

It has two files, so that a write neither parses nor rewrites the entries of all notes. The large
one has a line for each note. The small one has the entries that have changed since.
"""

import json
import zlib
from dataclasses import dataclass, field
from typing import Any

from radar_hooks.core.store import kinds, local
from radar_hooks.index import store
from radar_hooks.index.build import integrity
from radar_hooks.index.records import CatalogueEntry, IndexState
from radar_hooks.vault.files.listing import FileSignature

_MOST_CHANGES = 200  # with more, they go into the large file


@dataclass
class Catalogue:
    state: IndexState
    files: integrity.Files = field(default_factory=dict)
    # By path, the line in which a comment starts that is never closed.
    unclosed_comments: dict[str, int] = field(default_factory=dict)
    excluded: set[str] = field(default_factory=set)  # the notes that are labelled so
    _lines: bytes = b""
    _changes: dict[str, CatalogueEntry | None] = field(default_factory=dict)  # None if removed
    _notes: dict[str, CatalogueEntry] | None = None

    @property
    def notes(self) -> dict[str, CatalogueEntry]:
        """Parse all entries. They are changed with `put` and `remove`."""
        if self._notes is None:
            self._notes = self._with_changes(json.loads(self._lines or b"[]"))
        return self._notes

    def get(self, path: str) -> CatalogueEntry | None:
        if self._notes is not None:
            return self._notes.get(path)
        if path in self._changes:
            return self._changes[path]
        rows = self._rows_with(f"[{json.dumps(path)}, [[")
        return _entry(rows[0][1]) if rows else None

    def holding(self, text: str) -> dict[str, CatalogueEntry]:
        """Return the entries that have this text as a fact, and perhaps some more."""
        return self._with_changes(self._rows_with(json.dumps(text)))

    def put(self, path: str, entry: CatalogueEntry) -> None:
        self._changes[path] = entry
        if self._notes is not None:
            self._notes[path] = entry

    def remove(self, path: str) -> None:
        self._changes[path] = None
        if self._notes is not None:
            del self._notes[path]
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
            "changes": self._changes,
            "files": self.files,
            "unclosed": self.unclosed_comments,
            "excluded": sorted(self.excluded),
        }
        local.write_bytes(kinds.CATALOGUE.inside(folder), json.dumps(stored).encode())

    def _rows_with(self, text: str) -> list[Any]:
        rows = []
        end = 0
        while (place := self._lines.find(text.encode(), end)) >= 0:
            start = self._lines.rfind(b"\n", 0, place)
            end = self._lines.find(b"\n", place)
            rows.append(json.loads(self._lines[start:end].removesuffix(b",")))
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


def load_catalogue(root: str) -> Catalogue | None:
    """Return None if the index is missing or outdated, or someone else has touched its files."""
    state = store.state(root)
    if not state:
        return None
    folder = kinds.CATALOGUE.folder(root, state["generation"])
    stored = local.read_json(kinds.CATALOGUE.inside(folder))
    if not stored.get("files") or not integrity.is_untouched(folder, stored["files"]):
        return None
    try:
        lines = local.read_bytes(kinds.CATALOGUE_NOTES.inside(folder))
    except OSError:
        return None
    if zlib.crc32(lines) != stored.get("checksum"):
        return None
    changes = {path: entry and _entry(entry) for path, entry in stored["changes"].items()}
    excluded = set(stored["excluded"])
    return Catalogue(state, stored["files"], stored["unclosed"], excluded, lines, changes)
