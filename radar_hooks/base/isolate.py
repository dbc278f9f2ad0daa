"""Run a function that touches the drive in a child process, so that a stall or a panic cannot take the caller.

A process with one thread stuck on a mount cannot even exit, hence a child that is killed and not awaited.
The child keeps asking the drive for a name that does not exist; when those answers stop, the drive has stalled.
"""

import contextlib
import importlib
import itertools
import json
import os
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from typing import IO, Any

from radar_hooks.base import spawn
from radar_hooks.base.errors import Crashed, RadarError, Unreachable, by_outcome, cause

PATIENCE = 4.0
_START_UP = 20.0
Progress = Callable[[int, int], None]
_listeners: list[Progress] = []


def progress(done: int, total: int) -> None:
    for listener in _listeners:
        listener(done, total)


def call(
    function: Callable[..., Any],
    *args: Any,
    drive: str,
    limit: float | None = None,
    on_progress: Progress | None = None,
) -> Any:
    """Arguments and result are JSON. `limit` bounds the whole call, even while the drive answers."""
    job = {"module": function.__module__, "name": function.__name__, "args": args, "drive": drive}
    pid, stream, reap = _start(job)
    messages: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    reader = threading.Thread(target=_forward, args=(stream, messages), daemon=True)
    reader.start()
    give_up = time.monotonic() + (limit or float("inf"))
    patience = _START_UP
    try:
        while line := messages.get(timeout=max(0, min(patience, give_up - time.monotonic()))):
            patience = PATIENCE
            message = json.loads(line)
            if "progress" in message and on_progress:
                on_progress(*message["progress"])
            elif "result" in message or "error" in message:
                break
    except BaseException as error:
        with contextlib.suppress(OSError):
            os.kill(pid, getattr(signal, "SIGKILL", signal.SIGTERM))
        threading.Thread(target=reap, daemon=True).start()
        if isinstance(error, queue.Empty):
            raise Unreachable(
                f"the drive that holds {drive} does not answer", "Check the mount."
            ) from None
        raise
    reader.join()
    reap()
    if not line:
        raise Crashed(f"the process working on {drive} died", "Run `radar-hooks doctor`.")
    if "error" in message:
        raise by_outcome(message["error"])(message["message"], message["fix"])
    return message["result"]


def _forward(stream: IO[bytes], messages: queue.SimpleQueue[bytes]) -> None:
    with stream:
        for line in stream:
            messages.put(line if line.endswith(b"\n") else b"")
    messages.put(b"")


def _start(job: dict[str, Any]) -> tuple[int, IO[bytes], Callable[[], object]]:
    if sys.platform == "linux" and threading.active_count() == 1:
        read, write = os.pipe()
        if pid := os.fork():
            os.close(write)
            return pid, open(read, "rb"), lambda: os.waitpid(pid, 0)
        os.close(read)
        _serve(job, write)
    child = subprocess.Popen(
        spawn.python("radar_hooks.base.child"),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        cwd=spawn.neutral_folder(),
        creationflags=spawn.NO_WINDOW,
    )
    assert child.stdin and child.stdout
    with child.stdin:
        child.stdin.write(json.dumps(job).encode())
    return child.pid, child.stdout, child.wait


def serve_stdin() -> None:
    _serve(json.load(sys.stdin.buffer), os.dup(1))


def _serve(job: dict[str, Any], channel: int) -> None:
    try:
        spawn.silence()
        os.chdir(spawn.neutral_folder())
        turn = threading.Lock()
        stream = open(channel, "wb")  # noqa: SIM115 - lives until the process ends

        def send(**message: Any) -> None:
            with turn:
                stream.write(json.dumps(message).encode() + b"\n")
                stream.flush()

        try:
            function = getattr(importlib.import_module(job["module"]), job["name"])
            send(alive=True)
            threading.Thread(target=_pulse, args=(job["drive"], send), daemon=True).start()
            _listeners.append(lambda done, total: send(progress=[done, total]))
            send(result=function(*job["args"]))
        except BaseException as error:  # a Tantivy panic is no Exception
            failure = explain(error)
            send(error=failure.outcome, message=failure.message, fix=failure.fix)
    finally:
        os._exit(0)


def explain(error: BaseException) -> RadarError:
    if isinstance(error, RadarError):
        return error
    if isinstance(error, OSError):
        return Unreachable(
            f"cannot use {error.filename or 'a file'}: {cause(error)}", "Run `radar-hooks doctor`."
        )
    return Crashed(
        f"unexpected {type(error).__name__}: {error}", "Run `radar-hooks doctor`, and report this."
    )


def _pulse(drive: str, send: Callable[..., None]) -> None:
    for beat in itertools.count():
        time.sleep(0.5)
        os.path.lexists(os.path.join(drive, f".radar-pulse-{os.getpid()}-{beat}"))
        try:
            send(alive=True)
        except OSError:
            os._exit(1)  # the caller is gone: a late write would surprise everyone
