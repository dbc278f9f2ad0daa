"""The one process per user that holds the model.

It names its address in a file that only the user can read, and lives as long as that file is its own.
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
from typing import TYPE_CHECKING, Any

import filelock

from radar_hooks.base import config, local, outcomes
from radar_hooks.base.errors import cause
from radar_hooks.search.semantic import client

if TYPE_CHECKING:
    from radar_hooks.search.semantic.keeper import Keeper
    from radar_hooks.search.semantic.model import Model

Json = dict[str, Any]
_TICK = 0.4
_MAX_PATH = 100  # bytes; a socket's name has no room for more
_MAX_LINE = 1_000_000
_RETRY = 60  # seconds after which a helper that could not load the model makes way for another try


lock = client.lock  # OLD NAME


class Helper:
    def __init__(self, key: str) -> None:
        self._key = key
        self._model: Model | None = None
        self._problem = client.LOADING
        self._loaded = threading.Event()
        self._keepers: dict[str, Keeper] = {}
        self._turn = threading.Lock()
        self._used = time.monotonic()
        self._card: Json = {"pid": os.getpid(), "stamp": client.stamp(key)}
        self._card |= {name: os.urandom(16).hex() for name in ("token", "greeting")}

    def run(self, root: str, idle: float) -> None:
        with contextlib.ExitStack() as stack:
            listener = self._listen(stack)
            local.write_json(client.path("address.json"), self._card)
            accepting = threading.Thread(target=self._accept, args=(listener,), daemon=True)
            accepting.start()
            threading.Thread(target=self._load, args=(root,), daemon=True).start()
            while local.read_json(client.path("address.json")) == self._card:
                if not self._loaded.is_set() or any(
                    keeper.missing for keeper in list(self._keepers.values())
                ):
                    self._used = time.monotonic()
                # A helper that nobody can reach would keep every other from starting.
                deaf = not accepting.is_alive() or (
                    "socket" in self._card and not os.path.exists(self._card["socket"])
                )
                if deaf or time.monotonic() - self._used > (idle if self._model else _RETRY):
                    local.remove(client.path("address.json"))
                    break
                time.sleep(_TICK)

    def _listen(self, stack: contextlib.ExitStack) -> socket.socket:
        if family := getattr(socket, "AF_UNIX", None):
            address = client.path("socket")
            if len(os.fsencode(address)) > _MAX_PATH:
                folder = tempfile.mkdtemp(prefix="radar-", dir="/tmp")
                stack.callback(shutil.rmtree, folder, ignore_errors=True)
                address = os.path.join(folder, "socket")
            os.chmod(os.path.dirname(address), 0o700)
            local.remove(address)
            listener = socket.create_server(address, family=family, backlog=256)
            stack.callback(local.remove, address)
            self._card["socket"] = address
        else:  # Windows: anyone can knock, but only the address file holds the token
            listener = socket.create_server(("127.0.0.1", 0), backlog=256)
            self._card["port"] = listener.getsockname()[1]
        return listener

    def _load(self, root: str) -> None:
        try:
            from radar_hooks.search.semantic.model import Model

            self._model = Model(Path(local.state_path("models", self._key)))
            self._keeper(root, self._model)
        except Exception as error:
            self._problem = f"the helper cannot load the model: {cause(error)}"
        local.remove(client.path("starting"))
        self._loaded.set()

    def _keeper(self, root: str, model: Model) -> Keeper:
        from radar_hooks.search.semantic.keeper import Keeper

        with self._turn:
            if root not in self._keepers:
                self._keepers[root] = Keeper(root, model, self._key)
            return self._keepers[root]

    def _accept(self, listener: socket.socket) -> None:
        while True:
            threading.Thread(target=self._serve, args=(listener.accept()[0],), daemon=True).start()

    def _serve(self, connection: socket.socket) -> None:
        """The text comes first, and is embedded while the caller searches. Then come its candidates."""
        with (
            connection,
            connection.makefile("rb") as lines,
            contextlib.suppress(OSError, ValueError),
        ):
            connection.settimeout(30)
            if "port" in self._card:
                connection.sendall(self._card["greeting"].encode() + b"\n")
            request = json.loads(lines.readline(_MAX_LINE))
            if not hmac.compare_digest(
                str(request.get("token")).encode(), self._card["token"].encode()
            ):
                return
            give_up = time.monotonic() + request["wait"]
            self._loaded.wait(request["wait"])
            space, answer = self._problem, {}
            if model := self._model:
                self._used = time.monotonic()
                keeper = self._keeper(request["root"], model)
                found = keeper.space(max(0, give_up - time.monotonic()))
                answer = {"total": keeper.total, "missing": keeper.missing, "busy": keeper.busy}
                if not isinstance(found, str):
                    similarities = found.similarities(model.embed(request["text"]))
                    answer |= found.answer(similarities, **json.loads(lines.readline(_MAX_LINE)))
                    return connection.sendall(json.dumps(answer).encode() + b"\n")
                space = found
            lines.readline(_MAX_LINE)
            connection.sendall(json.dumps({"problem": space, **answer}).encode() + b"\n")


def main() -> None:
    for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        os.environ[name] = "1"  # idle threads of a BLAS spin
    settings = config.load(environment=False)
    if local.read_json(client.path("address.json")).get("stamp") != client.stamp(settings["model"]):
        local.remove(client.path("address.json"))  # a helper of another release or model now leaves
    try:
        with contextlib.suppress(filelock.Timeout), lock().acquire(timeout=4 * _TICK):
            if settings["model"]:
                Helper(settings["model"]).run(settings["vault"], settings["helper_idle_s"])
            os._exit(0)  # without waiting for the embedding threads
    except OSError as error:
        outcomes.record("helper", "crashed", time.time(), 0, {"error": str(error)})


if __name__ == "__main__":
    main()
