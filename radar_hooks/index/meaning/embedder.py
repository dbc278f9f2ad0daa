"""A thread of the helper that keeps one vault's vectors equal to its index."""

import contextlib
import os
import sqlite3
import threading

from radar_hooks.core.errors import RadarError, cause
from radar_hooks.core.store import cache, kinds, local
from radar_hooks.index import store
from radar_hooks.index.meaning import client, vectors
from radar_hooks.index.meaning.model import Model
from radar_hooks.index.meaning.space import Space

_FEW = 50  # sections; about two seconds of work
_GAP = 0.1  # with a larger share missing, meaning would favour the notes that are embedded
_PAUSE = 2  # seconds between two looks at the index
_PAUSE_AFTER_FAILURE = 60


class Embedder:
    def __init__(self, root: str, model: Model, key: str) -> None:
        self.total = 0
        self.missing = 0
        self._root = root
        self._model = model
        self._file = kinds.VECTORS.path(root, key, "db")
        self._progressed = threading.Condition()
        self._wanted = threading.Event()
        self._done: str | None = None  # the revision of the index that was last worked through
        self._space: Space | None = None
        self._failure = ""
        threading.Thread(target=self._run, daemon=True).start()

    def space(self, wait: float) -> Space | str:
        """Return the space, or why there is none. New notes are waited for only if they are few."""
        revision = self._revision()
        if revision != self._done:
            self._wanted.set()
            with self._progressed:
                self._progressed.wait_for(
                    lambda: self._done == revision or self.missing > _FEW, wait
                )
        if self._failure:
            return self._failure
        if not self._space and not self.missing:
            return client.LOADING
        if self.missing > max(_FEW, _GAP * self.total) or not self._space:
            left = f"{self.missing:,} of {self.total:,} sections to go"
            return f"the helper is still embedding ({left})"
        return self._space

    @property
    def busy(self) -> bool:
        return self._revision() != self._done

    def _revision(self) -> str:
        """Return a text that changes with each commit to the index."""
        generation = store.state(self._root).get("generation", "")
        stamp = cache.stamp_of(
            os.path.join(kinds.SECTIONS.path(self._root, generation), "meta.json")
        )
        return "" if stamp == cache.ABSENT else f"{generation} {stamp}"

    def _run(self) -> None:
        while True:
            self._wanted.clear()
            revision = self._revision()
            if revision != self._done:
                self._failure = ""  # it was about another index
                self._work_through(revision)
            elif self._failure:
                self._work_through(revision)
            if revision != self._done:
                continue  # the vectors were damaged, and are made again at once
            if self._failure:
                self._wanted.wait(_PAUSE_AFTER_FAILURE)
            else:
                self._wanted.wait(_PAUSE)

    def _work_through(self, revision: str) -> None:
        try:
            self._follow_index()
            self._failure = ""
        except RadarError as error:
            self._failure = f"the helper cannot embed the notes: {error.message}"
        except BaseException as error:  # a Tantivy panic is no Exception
            self._failure = f"the helper cannot embed the notes: {cause(error)}"
            if type(error) is sqlite3.DatabaseError:  # damaged, as opposed to a full disk
                local.remove(self._file)
                self._done = None
                return
        self._done = revision
        self._set_missing(0)

    def _follow_index(self) -> None:
        index = store.Index(self._root)
        wanted = index.sections()
        for file in kinds.VECTORS.files(self._root):
            if not file.startswith(self._file):  # it belongs to another model
                local.remove(file)
        with contextlib.closing(vectors.Vectors(self._file, self._model)) as stored:
            stored.forget(stored.known.difference(wanted))
            self.total = len(wanted)
            missing = len(wanted) - len(stored.known)
            if not self._space and 0 < missing <= _GAP * self.total:
                self._space = stored.space(wanted)
            stored.embed(index, wanted, self._set_missing)
            if not self._space or self._space.places.keys() != wanted.keys():
                self._space = stored.space(wanted)

    def _set_missing(self, missing: int) -> None:
        with self._progressed:
            self.missing = missing
            self._progressed.notify_all()
