"""Children that do one isolated job after another, for a server whose callers are waiting.

A process with threads cannot fork, and a new interpreter for each job takes too long. A child that
stalls is abandoned like any other. The rest end when their parent's end of the pipe closes.
"""

import contextlib
import gc
import importlib
import json
import os
import queue
import subprocess
import sys
import threading
from collections.abc import Sequence
from typing import Any

from radar_hooks.core.fastjson import Json
from radar_hooks.runtime import isolate, spawn
from radar_hooks.runtime.isolate import Job

# A catalogue is many objects and no garbage, so the collector's usual pace only costs time.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


class _Child:
    def __init__(self, preload: Sequence[str] = ()) -> None:
        # In a group of its own, Ctrl-C does not break off a write that the server still awaits.
        flags = spawn.NO_WINDOW
        if sys.platform == "win32":
            flags |= subprocess.CREATE_NEW_PROCESS_GROUP
        self._popen = subprocess.Popen(
            spawn.python(__name__, *preload),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=spawn.neutral_folder(),
            start_new_session=True,
            creationflags=flags,
        )
        assert self._popen.stdin
        assert self._popen.stdout
        self._jobs = self._popen.stdin
        self._process = isolate.Process(self._popen.pid, self._popen.stdout, self._popen.wait)
        self._lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        arguments = (self._popen.stdout, self._lines)
        threading.Thread(target=isolate.forward, args=arguments, daemon=True).start()

    @property
    def is_alive(self) -> bool:
        return self._popen.poll() is None

    def ask(self, job: Job, limit: float | None) -> Json | None:
        with contextlib.suppress(OSError):  # it has died, which its answer will tell
            self._jobs.write(json.dumps(job).encode() + b"\n")
            self._jobs.flush()
        return isolate.answer_from(self._process, self._lines, job, limit)

    def dismiss(self) -> None:
        with contextlib.suppress(OSError):
            self._jobs.close()
        threading.Thread(target=self._popen.wait, daemon=True).start()


class KeptChildren:
    """Pass `run` to `isolate.running_with`. Jobs beyond `most` wait for their turn."""

    def __init__(self, most: int) -> None:
        self._turns = threading.Semaphore(most)
        # The child that worked last has the most loaded, so it is asked first.
        self._idle: queue.LifoQueue[_Child] = queue.LifoQueue()

    def start_one(self, preload: Sequence[str]) -> None:
        """Have a child import these modules before its first job comes."""
        if not isolate.in_process():
            self._idle.put(_Child(preload))

    def run(self, job: Job, limit: float | None) -> Any:
        with self._turns:
            child = self._take()
            answer = None
            try:
                answer = child.ask(job, limit)
            finally:
                if answer and answer.get("fit", True):
                    self._idle.put(child)
                else:
                    child.dismiss()
        return isolate.result_of(answer, job)

    def _take(self) -> _Child:
        while True:
            try:
                child = self._idle.get_nowait()
            except queue.Empty:
                return _Child()
            if child.is_alive:
                return child
            child.dismiss()


def _be_child(preload: Sequence[str]) -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    with open(os.dup(0), "rb") as jobs:
        answers = isolate.become_child(os.dup(1))
        for module in preload:
            with contextlib.suppress(Exception):  # the job that needs it reports why
                importlib.import_module(module)
        for line in jobs:
            if not isolate.work(json.loads(line), answers):
                return


if __name__ == "__main__":
    try:
        _be_child(sys.argv[1:])
    finally:
        os._exit(0)
