"""Remove the vectors of text that an index no longer holds, without the extra or the helper."""

import contextlib
import fnmatch
import sqlite3

from radar_hooks.core.store import kinds, local
from radar_hooks.index import store


def remove(root: str) -> None:
    """A vector gives away much of its text, so a redaction cannot wait for the helper."""
    for path in fnmatch.filter(kinds.VECTORS.files(root), "*.db"):
        wanted = store.Index(root).sections()
        try:
            with contextlib.closing(sqlite3.connect(path, timeout=30)) as database, database:
                database.execute("PRAGMA secure_delete = ON")
                stored = database.execute("SELECT gist FROM vectors")
                gone = [(text_hash,) for (text_hash,) in stored if text_hash not in wanted]
                database.executemany("DELETE FROM vectors WHERE gist = ?", gone)
        except sqlite3.Error:
            local.remove(path)
