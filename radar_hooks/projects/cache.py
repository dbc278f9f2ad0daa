"""The local SQLite cache: what the vault's notes say, and the merged view. It can be deleted at any time."""

import contextlib
import json
import sqlite3
from collections.abc import Iterator
from typing import Any

from radar_hooks.base import local
from radar_hooks.base.errors import BadIndex
from radar_hooks.projects import statements
from radar_hooks.projects.statements import Statement

Json = dict[str, Any]
_SCHEMA = """
CREATE TABLE IF NOT EXISTS notes (path TEXT PRIMARY KEY, signature TEXT, content TEXT);
CREATE TABLE IF NOT EXISTS statements (project TEXT, id TEXT, at REAL, content TEXT, PRIMARY KEY (project, id));
"""


class Cache:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def notes(self) -> dict[str, tuple[str, Json]]:
        return {
            path: (mark, json.loads(content))
            for path, mark, content in self._database.execute("SELECT * FROM notes")
        }

    def keep_notes(self, notes: dict[str, tuple[str, Json]]) -> None:
        rows = [(path, mark, json.dumps(content)) for path, (mark, content) in notes.items()]
        self._replace("notes", rows, "?, ?, ?")

    def keep_statements(self, by_project: dict[str, list[Statement]]) -> None:
        rows = [
            (project, s.id, s.at, json.dumps(s.dump()))
            for project, found in by_project.items()
            for s in found
        ]
        self._replace("statements", rows, "?, ?, ?, ?")

    def _replace(self, table: str, rows: list[Any], places: str) -> None:
        self._database.execute(f"DELETE FROM {table}")
        self._database.executemany(f"INSERT OR IGNORE INTO {table} VALUES ({places})", rows)

    def statements(self, project: str) -> list[Statement]:
        """Newest first; what is equally new stays in its source's order."""
        query = "SELECT content FROM statements WHERE project = ? ORDER BY at DESC, rowid"
        return [
            statements.load(json.loads(content))
            for (content,) in self._database.execute(query, (project,))
        ]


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
def opened(root: str, patience: float = 20) -> Iterator[Cache]:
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
        with contextlib.closing(database), database:
            yield Cache(database)
    except sqlite3.Error as error:
        raise BadIndex(
            f"cannot use the cache {path}: {error}", "Delete that file; it is rebuilt."
        ) from error
