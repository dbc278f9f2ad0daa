"""The front's side of one hook: hand the event to a worker, and keep the deadline.

`worker.py` is the other side, in a kept worker and in a child alike:

    worker: DEADLINE, or it hangs up and leaves the event to the front
    worker: any DRAFT, then REPLY if there is something to print
    front:  that it is printed, after which the worker notes what was shown
    worker: DONE
"""

import os
import sys
import time

from radar_hooks.runtime import client
from radar_hooks.runtime.channel import CHUNK_BYTES, Pipe, write_all

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from radar_hooks.core.settings.records import WorkerKind
    from radar_hooks.hosts.results import HookResult

DEADLINE, DRAFT, REPLY, DONE = range(4)
MAX_INPUT = 16_000_000
# Seconds, after which the cold path takes over unless a worker has begun. Windows has a slow one.
_PATIENCE = 0.25 if sys.platform == "win32" else 0.1
_BOOKKEEPING = 0.1  # seconds for which the front waits after printing


class Attempt:
    """The cold path goes on from what is recorded here. Times are those of the monotonic clock."""

    def __init__(self, host: str, event_name: str, started: float) -> None:
        self.host = host
        self.event_name = event_name
        self.started = started
        self.lacks_server = False
        self.is_answered = False
        self.is_late = False  # a worker took the event and missed the deadline
        self.draft: HookResult | None = None  # it counts if the answer never comes
        self._deadline: float | None = None  # as a worker has told it
        self._stdin = Pipe(0)
        self._input = bytearray()
        self._has_all_input = False

    def ask_kept_worker(self, call: client.Call | None) -> None:
        give_up = time.monotonic() + _PATIENCE
        data = self.read_input(give_up)
        if data is None:
            if call:
                call.hang_up()
            return
        worker = client.answering(call, give_up)
        if worker is None:
            self.lacks_server = True
            return
        try:
            worker.begin(self.job("warm", data))
        except OSError:
            worker.channel.close()
            return
        self.follow(worker)

    def read_input(self, give_up: float) -> bytes | None:
        """Return all of stdin, or None if it is too long or has not ended in time."""
        while len(self._input) <= MAX_INPUT:
            if self._has_all_input:
                return bytes(self._input)
            self._stdin.settimeout(max(0, give_up - time.monotonic()))
            try:
                chunk = self._stdin.recv(CHUNK_BYTES)
            except OSError:
                return None
            self._input += chunk
            self._has_all_input = not chunk
        return None

    def job(self, path: "WorkerKind", data: bytes) -> "client.Job":
        try:
            cwd = os.getcwd()
        except OSError:
            cwd = ""
        arguments = (self.host, self.event_name, self.started, path, data, cwd)
        return "radar_hooks.hooks.worker", "serve", arguments

    def follow(self, worker: client.Worker) -> None:
        """Listen until the worker is done, gone or late."""
        channel = worker.channel
        self._deadline = None
        try:
            while True:
                kind, content = channel.receive()
                self.hear(kind, content)
                channel.give_up = self._deadline
                if kind == DONE:
                    break
                if kind == REPLY:
                    channel.send()
        except TimeoutError:
            if not self.is_answered:
                worker.kill()
                self.is_late = self._deadline is not None
        except OSError:
            pass  # the worker has declined or died, or the host has hung up
        channel.close()

    def hear(self, kind: int, content: "Any") -> None:
        if kind == DEADLINE:
            self._deadline = content
        elif kind == DRAFT:
            self.draft = content
        else:
            self.is_answered = True
        if kind == REPLY:
            write_all(1, content)
            self._deadline = max(self._deadline or 0, time.monotonic() + _BOOKKEEPING)
