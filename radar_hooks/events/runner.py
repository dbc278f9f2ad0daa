"""The deadline. A worker with its own streams does the job; at the deadline it is killed and not awaited.

A worker stuck on a mount can outlive its kill. It then holds the `stalled` lock, so that later hooks start no other.
"""

from __future__ import annotations

import os
import sys
import time

from radar_hooks.base import fastjson, local, spawn
from radar_hooks.base.fastjson import Json

MAX_INPUT = 16_000_000


def run(job: Json, deadline: float) -> Json:
    data = read_input(deadline)
    if data is None:
        return {"outcome": "bad-input", "error": "stdin was too large or was not closed in time"}
    try:
        if sys.platform == "win32":
            from radar_hooks.events import spawned

            answer = spawned.work(job, data, deadline)
        else:
            answer = _forked(job, data, deadline)
    except OSError as error:
        return {"outcome": "no-worker", "error": str(error)}
    if isinstance(answer, str):
        return {"outcome": answer}
    try:
        return Json(fastjson.loads(answer.decode()))
    except ValueError:
        return {"outcome": "crashed"}


def read_input(deadline: float) -> bytes | None:
    if sys.platform == "win32":
        from radar_hooks.events import spawned

        return spawned.read_until(0, deadline, MAX_INPUT)
    else:
        try:
            return _read_until(0, deadline, MAX_INPUT)
        except OSError:
            return None


if sys.platform != "win32":
    import fcntl
    import select

    def _read_until(stream: int, deadline: float, limit: int, end: bytes = b"") -> bytes | None:
        data = bytearray()
        while len(data) <= limit and select.select([stream], [], [], max(0, deadline - time.monotonic()))[0]:
            chunk = os.read(stream, 1 << 16)
            data += chunk
            if not chunk or (end and chunk.endswith(end)):
                return bytes(data)
            if time.monotonic() > deadline:
                break
        return None

    def _forked(job: Json, data: bytes, deadline: float) -> bytes | str:
        stalled = _open_lock(job["kind"])
        if not _try_lock(stalled, fcntl.LOCK_SH):
            return "stalled"
        _try_lock(stalled, fcntl.LOCK_UN)
        read, write = os.pipe()
        if not (pid := os.fork()):
            try:
                spawn.silence()
                os.close(read)
                from radar_hooks.events import worker

                worker.serve(job, data, write)
            finally:
                os._exit(0)
        os.close(write)
        answer = _read_until(read, deadline, MAX_INPUT, end=b"\n")
        if answer is None:
            _try_lock(stalled, fcntl.LOCK_EX)  # shared with the worker through the fork, and free once it is gone
            os.kill(pid, 9)
            return "timeout"
        return answer

    def _open_lock(kind: str) -> int | None:
        path = local.state_path(lock_name(kind))
        try:
            local.make_parent(path)
            return os.open(path, os.O_RDONLY | os.O_CREAT, 0o600)
        except OSError:
            return None

    def _try_lock(stream: int | None, mode: int) -> bool:
        try:
            if stream is not None:
                fcntl.flock(stream, mode | fcntl.LOCK_NB)
        except OSError as error:
            return not isinstance(error, BlockingIOError)
        return True


def lock_name(kind: str) -> str:
    """Recall and the briefing always ask the drive. The others rarely do, so each is held up only by its own kind."""
    return "stalled" if kind in ("prompt", "start") else f"stalled-{kind}"
