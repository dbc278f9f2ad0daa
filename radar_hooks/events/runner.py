"""The deadline. A worker with its own streams does the job, and is killed when time is up.

The worker is not awaited, since one that is stuck on a mount can outlive its kill. It then holds
a lock, so that later hooks start no other.
"""

from __future__ import annotations

import os
import sys
import time

from radar_hooks.base import fastjson, local, spawn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.base.records import Config
    from radar_hooks.events.records import Job
    from radar_hooks.hosts.records import EventKind
    from radar_hooks.hosts.results import HookResult

MAX_INPUT = 16_000_000
CHUNK_BYTES = 65_536
# A worker may send drafts before its answer. The last one counts if the answer never comes.
DRAFT_END = b"\x1e"
ANSWER_END = b"\n"
_LONGEST_RESUME_MS = 4000  # it must end before the host cuts the prompt hook off
_SIGKILL = 9  # the signal module would import enum


def run(config: Config, job: Job, deadline: float) -> HookResult:
    """The deadline is a time of the monotonic clock."""
    data = read_input(deadline)
    if data is None:
        return {"outcome": "bad-input", "error": "stdin was too large or was not closed in time"}
    if job["kind"] == "prompt":
        from radar_hooks.events import requests

        language = requests.resume_language_of_input(job["host"], data)
        if language:
            return _run_for_resume_point(config, job, data, deadline, language)
    return _run(config, job, data, deadline)


def _run_for_resume_point(
    config: Config, job: Job, data: bytes, deadline: float, language: str
) -> HookResult:
    """Whoever asks "where was I?" waits longer, and is told if the answer did not come."""
    from radar_hooks.events import prompt_resume

    allowed_ms = min(config["briefing_deadline_ms"], _LONGEST_RESUME_MS)
    extra = max(0, allowed_ms - config["deadline_ms"]) / 1000
    result = _run(config, {**job, "deadline": job["deadline"] + extra}, data, deadline + extra)
    if "context" not in result:
        why = result.get("error") or result["outcome"]
        result["context"] = prompt_resume.not_read(config["vault"], job["host"], language, why)
    return result


def _run(config: Config, job: Job, data: bytes, deadline: float) -> HookResult:
    received = bytearray()
    try:
        failure = _run_worker(config, job, data, deadline, received)
    except OSError as error:
        return {"outcome": "no-worker", "error": str(error)}
    *drafts, answer = bytes(received).split(DRAFT_END)
    result: HookResult = {"outcome": failure or "crashed"}
    if answer.endswith(ANSWER_END):
        result = _parse(answer)
    if drafts and "context" not in result:
        draft = _parse(drafts[-1])
        draft.update(result)
        return draft
    return result


def read_input(deadline: float) -> bytes | None:
    data = bytearray()
    try:
        is_whole = _read_until(0, deadline, data)
    except OSError:
        return None
    if not is_whole:
        return None
    return bytes(data)


def write_all(stream: int, data: bytes) -> None:
    while data:
        written = os.write(stream, data)
        data = data[written:]


def stall_lock(root: str, kind: EventKind) -> str:
    """A stuck worker holds up only its own vault and kind: a late prompt silences no briefing."""
    return local.state_path(f"stalled-{kind}-{local.key(root)}")


def _parse(answer: bytes) -> HookResult:
    try:
        result: HookResult = fastjson.loads(answer.decode())
    except ValueError:
        return {"outcome": "crashed"}
    return result


if sys.platform == "win32":

    def _read_until(stream: int, deadline: float, data: bytearray) -> bool:
        from radar_hooks.events import runner_windows

        return runner_windows.read_until(stream, deadline, data)

    def _run_worker(
        config: Config, job: Job, data: bytes, deadline: float, received: bytearray
    ) -> str:
        from radar_hooks.events import runner_windows

        return runner_windows.run_worker(config, job, data, deadline, received)

else:
    import fcntl
    import select

    def _read_until(stream: int, deadline: float, data: bytearray, end: bytes = b"") -> bool:
        """Add to `data` what arrives in time. Return whether that was all."""
        while len(data) <= MAX_INPUT:
            seconds_left = max(0, deadline - time.monotonic())
            readable, _, _ = select.select([stream], [], [], seconds_left)
            if not readable:
                break
            chunk = os.read(stream, CHUNK_BYTES)
            data += chunk
            if not chunk or (end and chunk.endswith(end)):
                return True
            if time.monotonic() > deadline:
                break
        return False

    def _run_worker(
        config: Config, job: Job, data: bytes, deadline: float, received: bytearray
    ) -> str:
        """Return the outcome if the worker was not started or was cut off."""
        lock = _open_lock(stall_lock(config["vault"], job["kind"]))
        is_free = _try_lock(lock, fcntl.LOCK_SH)
        if not is_free:
            return "stalled"
        _try_lock(lock, fcntl.LOCK_UN)
        read_end, write_end = os.pipe()
        pid = os.fork()
        if pid == 0:
            try:
                spawn.silence()
                os.close(read_end)
                from radar_hooks.events import worker

                worker.serve(config, job, data, write_end)
            finally:
                os._exit(0)
        os.close(write_end)
        in_time = _read_until(read_end, deadline, received, end=ANSWER_END)
        if in_time:
            return ""
        # The worker shares the lock through the fork, so it is free once the worker is gone.
        _try_lock(lock, fcntl.LOCK_EX)
        os.kill(pid, _SIGKILL)
        return "timeout"

    def _open_lock(path: str) -> int | None:
        try:
            local.make_parent(path)
            return os.open(path, os.O_RDONLY | os.O_CREAT, 0o600)
        except OSError:
            return None

    def _try_lock(lock: int | None, mode: int) -> bool:
        """Return False only if another process holds it. A lock that cannot work stops no hook."""
        if lock is None:
            return True
        try:
            fcntl.flock(lock, mode | fcntl.LOCK_NB)
        except OSError as error:
            return not isinstance(error, BlockingIOError)
        return True
