"""A thread of the helper that keeps one vault's vectors equal to its index."""

import contextlib
import os
import sqlite3
import threading
from pathlib import Path

from radar_hooks.base import local
from radar_hooks.base.errors import RadarError, cause
from radar_hooks.search import store
from radar_hooks.search.semantic import client, vectors
from radar_hooks.search.semantic.model import Model
from radar_hooks.search.semantic.space import Space

_FEW = 50  # sections; about two seconds of work
_GAP = 0.1  # with a larger share missing, meaning would favour the notes that happen to be embedded
_PAUSE = 2


class Keeper:
    def __init__(self, root: str, model: Model, key: str) -> None:
        self._root, self._model, self._name = root, model, f"vectors-{key}.db"
        self._changed = threading.Condition()
        self._wanted = threading.Event()
        self._done: object = None  # the revision of the index that was last worked through
        self._space: Space | None = None
        self._failure = ""
        self.total = self.missing = 0
        threading.Thread(target=self._run, daemon=True).start()

    def space(self, wait: float) -> Space | str:
        """Or why there is none. Waits for the newest notes only if they are few."""
        revision = self._revision()
        if revision != self._done:
            self._wanted.set()
            with self._changed:
                self._changed.wait_for(lambda: self._done == revision or self.missing > _FEW, wait)
        if self._failure:
            return self._failure
        if not self._space and not self.missing:
            return client.LOADING
        if self.missing > max(_FEW, _GAP * self.total) or not self._space:
            return (
                f"the helper is still embedding ({self.missing:,} of {self.total:,} sections to go)"
            )
        return self._space

    @property
    def busy(self) -> bool:
        return self._revision() != self._done

    def _revision(self) -> object:
        generation = store.state(self._root).get("generation", "")
        try:
            stat = os.stat(store.path(self._root, generation, "tantivy", "meta.json"))
        except OSError:
            return ()
        return generation, stat.st_ino, stat.st_mtime_ns

    def _run(self) -> None:
        while True:
            self._wanted.clear()
            revision = self._revision()
            if revision != self._done or self._failure:
                if revision != self._done:
                    self._failure = ""  # it was about another index
                try:
                    self._follow()
                    self._failure = ""
                except BaseException as error:  # a Tantivy panic is no Exception
                    why = error.message if isinstance(error, RadarError) else cause(error)
                    self._failure = f"the helper cannot embed the notes: {why}"
                    if type(error) is sqlite3.DatabaseError:  # damaged, as opposed to a full disk
                        local.remove(store.path(self._root, self._name))
                        continue
                self._done = revision
                self._note(0)
            self._wanted.wait(_PAUSE * (30 if self._failure else 1))

    def _follow(self) -> None:
        index = store.Index(self._root)
        wanted = index.sections()
        for old in Path(store.path(self._root)).glob("vectors-*"):
            if not old.name.startswith(self._name):
                local.remove(str(old))
        with contextlib.closing(
            vectors.Vectors(store.path(self._root, self._name), self._model)
        ) as stored:
            stored.forget([gist for gist in stored.known if gist not in wanted])
            self.total = len(wanted)
            missing = len(wanted) - len(stored.known)
            if not self._space and 0 < missing <= _GAP * self.total:
                self._space = stored.space(wanted)
            stored.embed(index, wanted, self._note)
            if not self._space or self._space.places.keys() != wanted.keys():
                self._space = stored.space(wanted)

    def _note(self, missing: int) -> None:
        with self._changed:
            self.missing = missing
            self._changed.notify_all()
