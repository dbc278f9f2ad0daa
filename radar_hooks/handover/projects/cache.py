"""A local SQLite cache of what the vault's notes say. It can be deleted at any time."""

import contextlib
import json
import sqlite3
from collections.abc import Iterator
from typing import NamedTuple

from radar_hooks.core.errors import BadIndex
from radar_hooks.core.store import inputs, local
from radar_hooks.handover.projects.records import NoteContent

_PATIENCE = 20  # seconds to wait for another process's write
# Release 0.1.0 kept a second table here, whose copies of notes' text nothing would update.
_SCHEMA = """
CREATE TABLE IF NOT EXISTS notes (path TEXT PRIMARY KEY, signature TEXT, content TEXT);
DROP TABLE IF EXISTS statements;
"""


class CachedNote(NamedTuple):
    signature: str  # changes with everything that the content was worked out from
    content: NoteContent


class Cache:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def notes(self) -> dict[str, CachedNote]:
        rows = self._database.execute("SELECT path, signature, content FROM notes")
        return {path: CachedNote(signature, json.loads(text)) for path, signature, text in rows}

    def replace_notes(self, notes: dict[str, CachedNote]) -> None:
        rows = [(path, note.signature, json.dumps(note.content)) for path, note in notes.items()]
        self._database.execute("DELETE FROM notes")
        self._database.executemany("INSERT OR IGNORE INTO notes VALUES (?, ?, ?)", rows)


def _connect(path: str, patience: float) -> sqlite3.Connection:
    database = sqlite3.connect(path, timeout=patience)
    try:
        database.execute("PRAGMA secure_delete = ON")  # or else replaced text stays in free pages
        database.executescript(_SCHEMA)
        if database.execute("PRAGMA quick_check").fetchone() != ("ok",):
            raise sqlite3.DatabaseError
    except sqlite3.Error:
        database.close()
        raise
    return database


@contextlib.contextmanager
def opened(root: str, patience: float = _PATIENCE) -> Iterator[Cache]:
    path = local.cache_path(f"continuity-2-{local.key(root)}.sqlite")
    local.make_parent(path)
    try:
        try:
            database = _connect(path, patience)
        except sqlite3.OperationalError:
            raise
        except sqlite3.DatabaseError:
            local.remove(path)
            database = _connect(path, patience)
        inputs.note_status(path)
        with contextlib.closing(database), database:
            yield Cache(database)
    except sqlite3.Error as error:
        raise BadIndex(
            f"cannot use the cache {path}: {error}", "Delete that file; it is rebuilt."
        ) from error
