"""The cold path: a child of the caller's own does one job. It has the caller's sandbox."""

from __future__ import annotations

import os
import sys

from radar_hooks.runtime import spawn, worker
from radar_hooks.runtime.channel import Channel, Pipe
from radar_hooks.runtime.client import Worker

TYPE_CHECKING = False
if TYPE_CHECKING:
    import subprocess
    from collections.abc import Callable

    from radar_hooks.runtime.client import Job


class _Child(Worker):
    def __init__(self, channel: Channel, pid: int, wait: Callable[[], object]) -> None:
        super().__init__(channel, pid)
        self._wait = wait

    def reap(self) -> None:
        self._wait()


def start(job: Job, may_fork: bool, give_up: float) -> Worker:
    """A fork has the caller's modules loaded, but is unsafe beside threads. Windows has none."""
    if sys.platform != "win32" and may_fork:
        ours, theirs = pipes()
        pid = os.fork()
        if pid == 0:
            try:
                Pipe(*ours).close()
                spawn.silence()
                worker.run(job, Channel(Pipe(*theirs)))
            finally:
                os._exit(0)
        Pipe(*theirs).close()
        return _Child(Channel(Pipe(*ours), give_up), pid, lambda: os.waitpid(pid, 0))
    ours, theirs = pipes()
    try:
        process = interpreter(worker.__name__, *theirs)
    finally:
        Pipe(*theirs).close()
    child = _Child(Channel(Pipe(*ours), give_up), process.pid, process.wait)
    try:
        child.begin(job)
    except OSError:
        pass  # it has died or is late, which waiting for its answer will tell
    return child


def pipes() -> tuple[tuple[int, int], tuple[int, int]]:
    """Return for each of two processes the end that it reads and the end that it writes."""
    they_read, we_write = os.pipe()
    we_read, they_write = os.pipe()
    return (we_read, we_write), (they_read, they_write)


def interpreter(module: str, reading: int, writing: int) -> subprocess.Popen[bytes]:
    import subprocess

    # In a group of its own, Ctrl-C does not break off a write that the caller still awaits.
    flags = spawn.NO_WINDOW
    if sys.platform == "win32":
        flags |= subprocess.CREATE_NEW_PROCESS_GROUP
    return subprocess.Popen(
        spawn.python(module),
        stdin=reading,
        stdout=writing,
        stderr=subprocess.DEVNULL,
        cwd=spawn.neutral_folder(),
        start_new_session=True,
        creationflags=flags,
    )
