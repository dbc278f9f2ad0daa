"""Remove the vectors of text that an index no longer holds. Needs neither the extra nor the helper."""

import contextlib
import sqlite3
from pathlib import Path

from radar_hooks.base import local
from radar_hooks.search import store


def remove(root: str) -> None:
    """A vector gives away much of its text, so a redaction cannot wait for the helper's next start."""
    for path in Path(store.path(root)).glob("vectors-*.db"):
        wanted = store.Index(root).sections()
        try:
            with contextlib.closing(sqlite3.connect(path, timeout=30)) as database, database:
                database.execute("PRAGMA secure_delete = ON")
                gone = [
                    row
                    for row in database.execute("SELECT gist FROM vectors")
                    if row[0] not in wanted
                ]
                database.executemany("DELETE FROM vectors WHERE gist = ?", gone)
        except sqlite3.Error:
            local.remove(str(path))
