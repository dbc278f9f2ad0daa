"""The deadline. A worker with its own streams does the job, and is killed when time is up.

The worker is not awaited, since one that is stuck on a mount can outlive its kill. It then holds
a lock, so that later hooks start no other.
"""

from __future__ import annotations

import os
import sys
import time

from radar_hooks.core import fastjson
from radar_hooks.core.store import local
from radar_hooks.runtime import spawn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.core.settings.records import Config
    from radar_hooks.hooks.records import Job
    from radar_hooks.hosts.records import EventKind
    from radar_hooks.hosts.results import HookResult

MAX_INPUT = 16_000_000
CHUNK_BYTES = 65_536
# A worker may send drafts before its answer. The last one counts if the answer never comes.
DRAFT_END = b"\x1e"
ANSWER_END = b"\n"
_SIGKILL = 9  # the signal module would import enum


def run(config: Config, job: Job, data: bytes, deadline: float) -> HookResult:
    """The deadline is a time of the monotonic clock."""
    if os.environ.get("RADAR_IN_PROCESS") == "1":
        return _run_here(config, job, data)
    received = bytearray()
    try:
        failure = _run_worker(config, job, data, deadline, received)
    except OSError as error:
        return {"outcome": "no-worker", "error": str(error)}
    *drafts, answer = bytes(received).split(DRAFT_END)
    result: HookResult = {"outcome": failure or "crashed"}
    if answer.endswith(ANSWER_END):
        result = _parse(answer)
    if drafts:
        return with_draft(result, _parse(drafts[-1]))
    return result


def _run_here(config: Config, job: Job, data: bytes) -> HookResult:
    """For debuggers and tests. No deadline holds."""
    from radar_hooks.hooks import worker

    drafts: list[HookResult] = []
    answers: list[HookResult] = []
    worker.answer(config, job, data, drafts.append, answers.append)
    return with_draft(answers[-1], drafts[-1] if drafts else None)


def with_draft(result: HookResult, draft: HookResult | None) -> HookResult:
    if draft is None or "context" in result:
        return result
    draft.update(result)
    return draft


def read_input(deadline: float, already_read: bytes = b"") -> bytes | None:
    data = bytearray(already_read)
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
        from radar_hooks.hooks import runner_windows

        return runner_windows.read_until(stream, deadline, data)

    def _run_worker(
        config: Config, job: Job, data: bytes, deadline: float, received: bytearray
    ) -> str:
        from radar_hooks.hooks import runner_windows

        return runner_windows.run_worker(config, job, data, deadline, received)

    def take_stall_lock(root: str, kind: EventKind) -> int | None:
        return None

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
        if _is_held(lock):
            return "stalled"
        read_end, write_end = os.pipe()
        pid = os.fork()
        if pid == 0:
            try:
                spawn.silence()
                os.close(read_end)
                from radar_hooks.hooks import worker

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

    def is_stalled(root: str, kind: EventKind) -> bool:
        lock = _open_lock(stall_lock(root, kind))
        is_held = _is_held(lock)
        if lock is not None:
            os.close(lock)
        return is_held

    def take_stall_lock(root: str, kind: EventKind) -> int | None:
        """Return the locked file, for a warm worker that has missed its deadline."""
        lock = _open_lock(stall_lock(root, kind))
        _try_lock(lock, fcntl.LOCK_EX)
        return lock

    def _is_held(lock: int | None) -> bool:
        if not _try_lock(lock, fcntl.LOCK_SH):
            return True
        _try_lock(lock, fcntl.LOCK_UN)
        return False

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
