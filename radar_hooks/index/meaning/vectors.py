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

from radar_hooks.index.language import pieces
from radar_hooks.index.meaning.model import Model
from radar_hooks.index.meaning.space import Space
from radar_hooks.index.store import Index

_BATCH = 32  # sections per commit: all that an interruption can cost
_MAX_THREADS = 4


class Vectors:
    """A row holds a section's text hash as `gist`, and 16-bit floats for each of its pieces."""

    def __init__(self, path: str, model: Model) -> None:
        self._model = model
        self._vector_bytes = 2 * model.size
        self._database = sqlite3.connect(path, timeout=30)
        try:
            self._database.executescript(
                "PRAGMA synchronous = OFF; PRAGMA secure_delete = ON;"
                "CREATE TABLE IF NOT EXISTS vectors (gist INTEGER PRIMARY KEY, data BLOB);"
            )
            sizes = dict(self._database.execute("SELECT gist, length(data) FROM vectors"))
            if any(not size or size % self._vector_bytes for size in sizes.values()):
                raise sqlite3.DatabaseError("a vector has the wrong length")
            self.known = set(sizes)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._database.close()

    def forget(self, hashes: Iterable[int]) -> None:
        with self._database:
            for text_hash in hashes:
                self._database.execute("DELETE FROM vectors WHERE gist = ?", (text_hash,))
                self.known.remove(text_hash)

    def embed(
        self, index: Index, wanted: dict[int, tantivy.DocAddress], progress: Callable[[int], None]
    ) -> None:
        """Add those that are missing. `progress` is told how many still are."""

        def row(text_hash: int) -> tuple[int, bytes]:
            shown = json.loads(index.searcher.doc(wanted[text_hash])["shown"][0])
            texts = [text for _, text in pieces.cut(shown["title"], shown["lines"])]
            vectors = [self._model.embed(text) for text in texts]
            return text_hash, np.array(vectors, np.float16).tobytes()

        missing = [text_hash for text_hash in wanted if text_hash not in self.known]
        threads = min(_MAX_THREADS, os.cpu_count() or 1)
        with ThreadPoolExecutor(threads, initializer=_give_way) as pool:
            for start in range(0, len(missing), _BATCH):
                progress(len(missing) - start)
                batch = missing[start : start + _BATCH]
                rows = list(pool.map(row, batch))
                with self._database:
                    self._database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)
                self.known.update(batch)

    def space(self, wanted: Container[int]) -> Space:
        with self._database:
            # A rebuild of the index might otherwise delete rows between the two reads.
            self._database.execute("BEGIN")
            counts = {}
            sizes = self._database.execute("SELECT gist, length(data) FROM vectors ORDER BY gist")
            for text_hash, size in sizes:
                if text_hash in wanted:
                    counts[text_hash] = size // self._vector_bytes
            matrix = np.empty((sum(counts.values()), self._model.size), np.float32)
            filled = 0
            rows = self._database.execute("SELECT gist, data FROM vectors ORDER BY gist")
            for text_hash, data in rows:
                count = counts.get(text_hash)
                if count:
                    vectors = np.frombuffer(data, np.float16).reshape(count, -1)
                    matrix[filled : filled + count] = vectors
                    filled += count
        return Space(list(counts), list(counts.values()), matrix, self._model.floor)


def _give_way() -> None:
    """Lower this thread's priority alone, since other threads of the process answer prompts."""
    with contextlib.suppress(OSError):
        if sys.platform == "win32":
            import ctypes

            ctypes.windll.kernel32.SetThreadPriority(ctypes.c_void_p(-2), -2)  # this thread, lowest
        elif sys.platform == "darwin":
            os.setpriority(3, 0, 0x1000)  # PRIO_DARWIN_THREAD, PRIO_DARWIN_BG
        else:
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), 19)
