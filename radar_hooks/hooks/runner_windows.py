"""The deadline where there is no `fork` and no `select` on pipes: Windows."""

from __future__ import annotations

import os
import subprocess
import threading
import time

from radar_hooks.core import fastjson
from radar_hooks.core.store import local
from radar_hooks.hooks import runner
from radar_hooks.runtime import spawn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.core.settings.records import Config
    from radar_hooks.hooks.records import Job


def read_until(stream: int, deadline: float, data: bytearray, end: bytes = b"") -> bool:
    """Add to `data` what arrives in time. Return whether that was all."""

    def read() -> None:
        while len(data) <= runner.MAX_INPUT:
            try:
                chunk = os.read(stream, runner.CHUNK_BYTES)
            except OSError:
                return
            data.extend(chunk)
            if not chunk or (end and chunk.endswith(end)):
                return

    reader = threading.Thread(target=read, daemon=True)
    reader.start()
    reader.join(max(0, deadline - time.monotonic()))
    return not reader.is_alive() and len(data) <= runner.MAX_INPUT


def run_worker(config: Config, job: Job, data: bytes, deadline: float, received: bytearray) -> str:
    """Return the outcome if the worker was not started or was cut off.

    Each worker holds a file open, which Windows refuses to remove for as long as the worker lives.
    """
    stall_record = runner.stall_lock(config["vault"], job["kind"]) + ".json"
    held_by_stalled = local.read_json(stall_record).get("file")
    if held_by_stalled:
        local.remove(held_by_stalled)
        if os.path.exists(held_by_stalled):
            return "stalled"
        local.remove(stall_record)

    held = local.state_path(f"worker-{os.getpid()}")
    child = _start_worker(held)
    request = fastjson.dumps([config, job]).encode() + b"\n" + data
    threading.Thread(target=_feed, args=(child, request), daemon=True).start()
    assert child.stdout
    in_time = read_until(child.stdout.fileno(), deadline, received, end=runner.ANSWER_END)
    if not in_time:
        child.kill()
        local.write_json(stall_record, {"file": held})
        return "timeout"
    _remove_files_of_finished_workers()
    return ""


def _start_worker(held: str) -> subprocess.Popen[bytes]:
    local.make_parent(held)
    with open(held, "wb") as errors:
        return subprocess.Popen(
            spawn.python("radar_hooks.hooks.worker"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            bufsize=0,
            cwd=spawn.neutral_folder(),
            creationflags=spawn.NO_WINDOW,
        )


def _feed(child: subprocess.Popen[bytes], data: bytes) -> None:
    assert child.stdin
    try:
        with child.stdin:
            runner.write_all(child.stdin.fileno(), data)
    except OSError:
        pass


def _remove_files_of_finished_workers() -> None:
    """A file that its worker still holds stays, and a later run removes it."""
    for name in local.names(local.state_path()):
        if name.startswith("worker-"):
            local.remove(local.state_path(name))
