"""The vectors of an index's sections, kept on disk by the hash of each section's text."""

import contextlib
import json
import os
import sqlite3
import sys
import threading
from collections.abc import Callable, Container, Iterable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import tantivy

from radar_hooks.search.semantic import pieces
from radar_hooks.search.semantic.model import Model
from radar_hooks.search.semantic.space import Space
from radar_hooks.search.store import Index

_BATCH = 32  # sections per commit: all that an interruption can cost


class Vectors:
    """A row holds one vector of 16-bit floats for each piece of a section."""

    def __init__(self, path: str, model: Model) -> None:
        self._model = model
        self._database = sqlite3.connect(path, timeout=30)
        try:
            self._database.executescript(
                "PRAGMA synchronous = OFF; PRAGMA secure_delete = ON;"
                "CREATE TABLE IF NOT EXISTS vectors (gist INTEGER PRIMARY KEY, data BLOB);"
            )
            sizes = dict(self._database.execute("SELECT gist, length(data) FROM vectors"))
            if any(not size or size % (2 * model.size) for size in sizes.values()):
                raise sqlite3.DatabaseError("a vector has the wrong length")
            self.known = set(sizes)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._database.close()

    def forget(self, gists: Iterable[int]) -> None:
        with self._database:
            for gist in gists:
                self._database.execute("DELETE FROM vectors WHERE gist = ?", (gist,))
                self.known.remove(gist)

    def embed(
        self, index: Index, wanted: dict[int, tantivy.DocAddress], progress: Callable[[int], None]
    ) -> None:
        """Add those that are missing. `progress` is told how many still are."""

        def row(gist: int) -> tuple[int, bytes]:
            shown = json.loads(index.searcher.doc(wanted[gist])["shown"][0])
            vectors = [
                self._model.embed(text) for _, text in pieces.cut(shown["title"], shown["lines"])
            ]
            return gist, np.array(vectors, np.float16).tobytes()

        missing = [gist for gist in wanted if gist not in self.known]
        with ThreadPoolExecutor(min(4, os.cpu_count() or 1), initializer=_give_way) as pool:
            for start in range(0, len(missing), _BATCH):
                progress(len(missing) - start)
                rows = list(pool.map(row, missing[start : start + _BATCH]))
                with self._database:
                    self._database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)
                self.known.update(gist for gist, _ in rows)

    def space(self, wanted: Container[int]) -> Space:
        with self._database:
            self._database.execute(
                "BEGIN"
            )  # a rebuild of the index may delete rows between the two reads
            sizes = self._database.execute("SELECT gist, length(data) FROM vectors ORDER BY gist")
            counts = {
                gist: size // (2 * self._model.size) for gist, size in sizes if gist in wanted
            }
            matrix, row = np.empty((sum(counts.values()), self._model.size), np.float32), 0
            for gist, data in self._database.execute(
                "SELECT gist, data FROM vectors ORDER BY gist"
            ):
                if count := counts.get(gist):
                    matrix[row : row + count] = np.frombuffer(data, np.float16).reshape(count, -1)
                    row += count
        return Space(list(counts), list(counts.values()), matrix, self._model.floor)


def _give_way() -> None:
    """Lower this thread's priority alone: prompts are answered by other threads of the same process."""
    with contextlib.suppress(OSError):
        if sys.platform == "win32":
            import ctypes

            ctypes.windll.kernel32.SetThreadPriority(ctypes.c_void_p(-2), -2)  # this thread, lowest
        elif sys.platform == "darwin":
            os.setpriority(3, 0, 0x1000)  # PRIO_DARWIN_THREAD, PRIO_DARWIN_BG
        else:
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), 19)
