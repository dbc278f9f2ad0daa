"""The deadline where there is no `fork` and no `select` on pipes: Windows."""

from __future__ import annotations

import os
import subprocess
import threading
import time

from radar_hooks.base import fastjson, local, spawn
from radar_hooks.base.fastjson import Json
from radar_hooks.events import runner


def read_until(stream: int, deadline: float, limit: int, end: bytes = b"") -> bytes | None:
    data = bytearray()

    def read() -> None:
        try:
            while len(data) <= limit and not (end and data.endswith(end)) and (chunk := os.read(stream, 1 << 16)):
                data.extend(chunk)
        except OSError:
            pass

    reader = threading.Thread(target=read, daemon=True)
    reader.start()
    reader.join(max(0, deadline - time.monotonic()))
    return None if reader.is_alive() or len(data) > limit else bytes(data)


def work(job: Json, data: bytes, deadline: float) -> bytes | str:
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
    threading.Thread(target=_feed, args=(child, fastjson.dumps(job).encode() + b"\n" + data), daemon=True).start()
    assert child.stdout
    answer = read_until(child.stdout.fileno(), deadline, runner.MAX_INPUT, end=b"\n")
    if answer is None:
        child.kill()
        local.write_json(stalled, {"file": held})
        return "timeout"
    for name in local.names(local.state_path()):  # this worker may still hold its own; the next run takes that
        if name.startswith("worker-") and name != os.path.basename(local.read_json(stalled).get("file", "")):
            local.remove(local.state_path(name))
    return answer


def _feed(child: subprocess.Popen[bytes], data: bytes) -> None:
    assert child.stdin
    try:
        with child.stdin:
            while data:
                data = data[child.stdin.write(data) :]
    except OSError:
        pass
