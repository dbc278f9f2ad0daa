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
# A worker may send drafts before its answer. The last one counts if the answer never comes.
DRAFT_END = b"\x1e"


def run(job: Json, deadline: float) -> Json:
    data = read_input(deadline)
    if data is None:
        return {"outcome": "bad-input", "error": "stdin was too large or was not closed in time"}
    received = bytearray()
    try:
        if sys.platform == "win32":
            from radar_hooks.events import runner_windows

            failure = runner_windows.work(job, data, deadline, received)
        else:
            failure = _forked(job, data, deadline, received)
    except OSError as error:
        return {"outcome": "no-worker", "error": str(error)}
    *drafts, answer = bytes(received).split(DRAFT_END)
    result: Json = {"outcome": failure or "crashed"}
    if answer.endswith(b"\n"):
        result = _parsed(answer)
    if drafts and "context" not in result:
        return {**_parsed(drafts[-1]), **result}
    return result


def _parsed(answer: bytes) -> Json:
    try:
        return Json(fastjson.loads(answer.decode()))
    except ValueError:
        return {"outcome": "crashed"}


def read_input(deadline: float) -> bytes | None:
    data = bytearray()
    if sys.platform == "win32":
        from radar_hooks.events import runner_windows

        whole = runner_windows.read_until(0, deadline, data)
    else:
        try:
            whole = _read_until(0, deadline, data)
        except OSError:
            return None
    return bytes(data) if whole else None


if sys.platform != "win32":
    import fcntl
    import select

    def _read_until(stream: int, deadline: float, data: bytearray, end: bytes = b"") -> bool:
        """Add to `data` what arrives in time. Returns whether that was all."""
        while (
            len(data) <= MAX_INPUT
            and select.select([stream], [], [], max(0, deadline - time.monotonic()))[0]
        ):
            chunk = os.read(stream, 1 << 16)
            data += chunk
            if not chunk or (end and chunk.endswith(end)):
                return True
            if time.monotonic() > deadline:
                break
        return False

    def _forked(job: Json, data: bytes, deadline: float, received: bytearray) -> str:
        """Returns the outcome if the worker was not started or was cut off."""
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
        if not _read_until(read, deadline, received, end=b"\n"):
            _try_lock(
                stalled, fcntl.LOCK_EX
            )  # shared with the worker through the fork, and free once it is gone
            os.kill(pid, 9)
            return "timeout"
        return ""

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
    """Each kind of event is held up only by its own kind: a late prompt silences no briefing."""
    return "stalled" if kind == "prompt" else f"stalled-{kind}"
