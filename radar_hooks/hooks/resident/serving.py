"""The life of a warm worker. It goes on only while it is as it began.

A new fork would be cleaner still, but copying its pages takes as long as the search itself.
"""

import _thread
import gc
import os
import select
import socket
import sys
import time

from radar_hooks.hooks.resident import exchange
from radar_hooks.hooks.resident.code import LoadedCode
from radar_hooks.runtime import spawn

# What a worker writes into its pipe to the supervisor.
BUSY = b"b"
READY = b"r"
_MAX_EVENTS = 200  # so that no leak of memory adds up
_THREAD_EXIT_SECONDS = 0.002


class _Traces:
    """What an event could leave behind."""

    def __init__(self) -> None:
        self._threads = _thread._count()
        self._files = set(os.listdir("/dev/fd"))  # an open file may be a lock
        self._modules = len(sys.modules)  # those imported later are not watched for changes

    def are_unchanged(self) -> bool:
        gc.collect()
        if _thread._count() > self._threads:
            time.sleep(_THREAD_EXIT_SECONDS)
        return vars(_Traces()) == vars(self)


def work(
    listener: socket.socket, dismissal: int, pipe: int, code: LoadedCode, is_extra: bool
) -> None:
    """An extra worker answers one hook, which has come while the main worker was busy.

    EOF in `dismissal` says that the supervisor has dismissed us, or is gone.
    """
    spawn.silence()
    traces = _Traces()
    for _ in range(_MAX_EVENTS):
        connection = _next_hook(listener, dismissal, is_extra)
        if connection is None:
            return
        with connection:
            os.write(pipe, BUSY)
            if not code.is_current() or not exchange.serve(connection):
                return
        if is_extra or not traces.are_unchanged():
            return
        os.write(pipe, READY)


def _next_hook(listener: socket.socket, dismissal: int, is_extra: bool) -> socket.socket | None:
    while True:
        if not is_extra:
            readable, _, _ = select.select([dismissal, listener.fileno()], [], [])
            if dismissal in readable:
                return None
        try:
            return listener.accept()[0]
        except BlockingIOError:  # another worker was quicker
            if is_extra:
                return None
