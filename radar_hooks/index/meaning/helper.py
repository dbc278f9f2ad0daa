"""What the one process that holds the model does. `runtime/server.py` brings it its callers."""

from __future__ import annotations

import os
import threading
import time
from pathlib import Path
from typing import TYPE_CHECKING

from radar_hooks.core.errors import cause
from radar_hooks.core.store import kinds
from radar_hooks.index.meaning import client
from radar_hooks.index.meaning.records import Answer
from radar_hooks.runtime.channel import Channel
from radar_hooks.vault.context import Context

if TYPE_CHECKING:
    from radar_hooks.index.meaning.embedder import Embedder
    from radar_hooks.index.meaning.model import Model

_READ_TIMEOUT = 30  # seconds
_RETRY = 60  # seconds after which a helper that could not load the model makes way for another try


class Helper:
    def __init__(self, key: str) -> None:
        for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
            os.environ[name] = "1"  # idle threads of a BLAS spin
        context = Context.load(environment=False)  # for this process, we are the entry point
        self._key = key
        self._idle_seconds = context.config["helper_idle_s"]
        self._model: Model | None = None
        self._problem = client.LOADING  # why there is no model
        self._loaded = threading.Event()
        self._embedders: dict[str, Embedder] = {}  # by vault
        self._embedders_lock = threading.Lock()
        self._last_used = time.monotonic()
        threading.Thread(target=self._load, args=(context.root,), daemon=True).start()

    def has_idled(self) -> bool:
        embedders = list(self._embedders.values())
        if not self._loaded.is_set() or any(embedder.missing for embedder in embedders):
            self._last_used = time.monotonic()
        unused = time.monotonic() - self._last_used
        if self._model:
            return unused > self._idle_seconds
        return unused > _RETRY

    def _load(self, root: str) -> None:
        try:
            from radar_hooks.index.meaning.model import Model

            self._model = Model(Path(kinds.MODEL.path(self._key)))
            self._embedder(root, self._model)
        except Exception as error:
            self._problem = f"the helper cannot load the model: {cause(error)}"
        self._loaded.set()

    def _embedder(self, root: str, model: Model) -> Embedder:
        from radar_hooks.index.meaning.embedder import Embedder

        with self._embedders_lock:
            if root not in self._embedders:
                self._embedders[root] = Embedder(root, model, self._key)
            return self._embedders[root]

    def serve(self, channel: Channel) -> None:
        """The text is embedded while the caller searches. Its candidates come afterwards."""
        root, text, wait = channel.receive()
        give_up = time.monotonic() + wait
        channel.give_up = give_up + _READ_TIMEOUT
        self._loaded.wait(wait)
        model = self._model
        if not model:
            channel.receive()
            channel.send({"problem": self._problem})
            return
        self._last_used = time.monotonic()
        embedder = self._embedder(root, model)
        space = embedder.space(max(0, give_up - time.monotonic()))
        answer: Answer = {
            "total": embedder.total,
            "missing": embedder.missing,
            "busy": embedder.busy,
        }
        if isinstance(space, str):
            channel.receive()
            answer["problem"] = space
        else:
            similarities = space.similarities(model.embed(text))
            hashes, most = channel.receive()
            answer.update(space.answer(similarities, hashes, most))
        channel.send(answer)
