"""The deadline where there is no `fork` and no `select` on pipes: Windows."""

from __future__ import annotations

import os
import subprocess
import threading
import time

from radar_hooks.base import fastjson, local, spawn
from radar_hooks.base.fastjson import Json
from radar_hooks.events import runner


def read_until(stream: int, deadline: float, data: bytearray, end: bytes = b"") -> bool:
    """Add to `data` what arrives in time. Returns whether that was all."""
    limit = runner.MAX_INPUT

    def read() -> None:
        try:
            while (
                len(data) <= limit
                and not (end and data.endswith(end))
                and (chunk := os.read(stream, 1 << 16))
            ):
                data.extend(chunk)
        except OSError:
            pass

    reader = threading.Thread(target=read, daemon=True)
    reader.start()
    reader.join(max(0, deadline - time.monotonic()))
    return not reader.is_alive() and len(data) <= limit


def work(job: Json, data: bytes, deadline: float, received: bytearray) -> str:
    """Returns the outcome if the worker was not started or was cut off."""
    stalled = local.state_path(runner.lock_name(job["kind"]) + ".json")
    if held := local.read_json(stalled).get("file"):
        local.remove(held)  # fails as long as the stalled worker has it open
        if os.path.exists(held):
            return "stalled"
        local.remove(stalled)
    held = local.state_path(f"worker-{os.getpid()}")
    local.make_parent(held)
    with open(held, "wb") as errors:
        child = subprocess.Popen(
            spawn.python("radar_hooks.events.worker"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            bufsize=0,
            cwd=spawn.neutral_folder(),
            creationflags=spawn.NO_WINDOW,
        )
    threading.Thread(
        target=_feed, args=(child, fastjson.dumps(job).encode() + b"\n" + data), daemon=True
    ).start()
    assert child.stdout
    if not read_until(child.stdout.fileno(), deadline, received, end=b"\n"):
        child.kill()
        local.write_json(stalled, {"file": held})
        return "timeout"
    for name in local.names(
        local.state_path()
    ):  # this worker may still hold its own; the next run takes that
        if name.startswith("worker-") and name != os.path.basename(
            local.read_json(stalled).get("file", "")
        ):
            local.remove(local.state_path(name))
    return ""


def _feed(child: subprocess.Popen[bytes], data: bytes) -> None:
    assert child.stdin
    try:
        with child.stdin:
            while data:
                data = data[child.stdin.write(data) :]
    except OSError:
        pass
