"""The one process per user that holds the model.

It names its address in a file that only the user can read, and lives while that file is its own.
"""

from __future__ import annotations

import contextlib
import hmac
import json
import os
import shutil
import socket
import tempfile
import threading
import time
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import filelock

from radar_hooks.core import crashes, outcomes
from radar_hooks.core.errors import cause
from radar_hooks.core.settings import config
from radar_hooks.core.store import local
from radar_hooks.index.meaning import client
from radar_hooks.index.meaning.records import Address, Answer, Request

if TYPE_CHECKING:
    from radar_hooks.index.meaning.embedder import Embedder
    from radar_hooks.index.meaning.model import Model

_TICK = 0.4  # seconds
_READ_TIMEOUT = 30  # seconds
_BACKLOG = 256
_MAX_PATH = 100  # bytes; a socket's name has no room for more
_MAX_LINE = 1_000_000
_RETRY = 60  # seconds after which a helper that could not load the model makes way for another try


class Helper:
    def __init__(self, key: str) -> None:
        self._key = key
        self._model: Model | None = None
        self._problem = client.LOADING  # why there is no model
        self._loaded = threading.Event()
        self._embedders: dict[str, Embedder] = {}  # by vault
        self._embedders_lock = threading.Lock()
        self._last_used = time.monotonic()
        self._address: Address = {
            "pid": os.getpid(),
            "stamp": client.stamp(key),
            "token": os.urandom(16).hex(),
            "greeting": os.urandom(16).hex(),
        }

    def run(self, root: str, idle: float) -> None:
        with contextlib.ExitStack() as stack:
            listener = self._listen(stack)
            local.write_json(client.path("address.json"), dict(self._address))
            accepting = threading.Thread(target=self._accept, args=(listener,), daemon=True)
            accepting.start()
            threading.Thread(target=self._load, args=(root,), daemon=True).start()
            while client.read_address() == self._address:
                if self._is_working():
                    self._last_used = time.monotonic()
                # A helper that nobody can reach would keep every other from starting.
                is_reachable = accepting.is_alive() and not self._has_lost_socket()
                if not is_reachable or self._has_idled(idle):
                    local.remove(client.path("address.json"))
                    break
                time.sleep(_TICK)

    def _is_working(self) -> bool:
        embedders = list(self._embedders.values())
        return not self._loaded.is_set() or any(embedder.missing for embedder in embedders)

    def _has_lost_socket(self) -> bool:
        return "socket" in self._address and not os.path.exists(self._address["socket"])

    def _has_idled(self, idle: float) -> bool:
        unused = time.monotonic() - self._last_used
        if self._model:
            return unused > idle
        return unused > _RETRY

    def _listen(self, stack: contextlib.ExitStack) -> socket.socket:
        family = getattr(socket, "AF_UNIX", None)
        if not family:  # Windows: anyone can knock, but only the address file holds the token
            listener = socket.create_server(("127.0.0.1", 0), backlog=_BACKLOG)
            self._address["port"] = listener.getsockname()[1]
            return listener
        path = client.path("socket")
        if len(os.fsencode(path)) > _MAX_PATH:
            folder = tempfile.mkdtemp(prefix="radar-", dir="/tmp")
            stack.callback(shutil.rmtree, folder, ignore_errors=True)
            path = os.path.join(folder, "socket")
        os.chmod(os.path.dirname(path), 0o700)
        local.remove(path)
        listener = socket.create_server(path, family=family, backlog=_BACKLOG)
        stack.callback(local.remove, path)
        self._address["socket"] = path
        return listener

    def _load(self, root: str) -> None:
        try:
            from radar_hooks.index.meaning.model import Model

            self._model = Model(Path(local.state_path("models", self._key)))
            self._embedder(root, self._model)
        except Exception as error:
            self._problem = f"the helper cannot load the model: {cause(error)}"
        local.remove(client.path("starting"))
        self._loaded.set()

    def _embedder(self, root: str, model: Model) -> Embedder:
        from radar_hooks.index.meaning.embedder import Embedder

        with self._embedders_lock:
            if root not in self._embedders:
                self._embedders[root] = Embedder(root, model, self._key)
            return self._embedders[root]

    def _accept(self, listener: socket.socket) -> None:
        while True:
            connection, _ = listener.accept()
            threading.Thread(target=self._serve, args=(connection,), daemon=True).start()

    def _serve(self, connection: socket.socket) -> None:
        try:
            with connection, connection.makefile("rb") as lines:
                connection.settimeout(_READ_TIMEOUT)
                if "port" in self._address:
                    connection.sendall(self._address["greeting"].encode() + b"\n")
                request: Request = json.loads(lines.readline(_MAX_LINE))
                token = str(request.get("token"))
                if hmac.compare_digest(token.encode(), self._address["token"].encode()):
                    answer = self._answer(request, lines)
                    connection.sendall(json.dumps(answer).encode() + b"\n")
        except (OSError, ValueError):
            pass  # the caller has gone
        except Exception as error:
            crashes.record(error, with_message=False)  # the message may hold the prompt

    def _answer(self, request: Request, lines: BinaryIO) -> Answer:
        """The text is embedded while the caller searches. Its candidates come in a second line."""
        give_up = time.monotonic() + request["wait"]
        self._loaded.wait(request["wait"])
        model = self._model
        if not model:
            lines.readline(_MAX_LINE)
            return {"problem": self._problem}
        self._last_used = time.monotonic()
        embedder = self._embedder(request["root"], model)
        space = embedder.space(max(0, give_up - time.monotonic()))
        answer: Answer = {
            "total": embedder.total,
            "missing": embedder.missing,
            "busy": embedder.busy,
        }
        if isinstance(space, str):
            lines.readline(_MAX_LINE)
            answer["problem"] = space
            return answer
        similarities = space.similarities(model.embed(request["text"]))
        wanted = json.loads(lines.readline(_MAX_LINE))
        answer.update(space.answer(similarities, wanted["gists"], wanted["most"]))
        return answer


def main() -> None:
    for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        os.environ[name] = "1"  # idle threads of a BLAS spin
    settings = config.load(environment=False)
    if client.read_address().get("stamp") != client.stamp(settings["model"]):
        local.remove(client.path("address.json"))  # a helper of another release or model now leaves
    try:
        with client.lock().acquire(timeout=4 * _TICK):
            if settings["model"]:
                Helper(settings["model"]).run(settings["vault"], settings["helper_idle_s"])
            os._exit(0)  # without waiting for the embedding threads
    except filelock.Timeout:
        pass  # another helper is running
    except OSError as error:
        outcomes.record("helper", "crashed", time.time(), 0, {"error": str(error)})
    except Exception as error:
        bug = crashes.explain(error)
        outcomes.record("helper", bug.outcome, time.time(), 0, {"error": bug.message})


if __name__ == "__main__":
    main()
