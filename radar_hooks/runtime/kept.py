"""The life of a kept worker. It goes on only while it is as it began.

A new fork for each job would be cleaner still, but copying its pages takes as long as a search.
"""

import _thread
import contextlib
import gc
import os
import signal
import socket
import sys
import time
from typing import TYPE_CHECKING

from radar_hooks.runtime import client, lanes, listener, spawn, version, worker
from radar_hooks.runtime.channel import Channel

if TYPE_CHECKING:
    from radar_hooks.runtime.client import Address

_MAX_JOBS = 200  # so that no leak of memory adds up
_HEAVY_JOB_SECONDS = 2  # of computing; Python does not give back the memory of such a job
_HANG_UP_SECONDS = 2
_THREAD_EXIT_SECONDS = 0.002


def live(server: Channel, file: str, address: "Address") -> None:
    """Say that we are ready, and do a caller's job, until the server hangs up."""
    held = [server]

    def let_go() -> None:
        """A child that is stuck on the drive must not hide our death."""
        for channel in held:
            channel.close()

    if sys.platform != "win32":
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        os.register_at_fork(after_in_child=let_go)
    before = _traces()
    for _ in range(_MAX_JOBS):
        server.put(os.getpid().to_bytes(client.PID_BYTES))
        with _next_caller(server) as connection:
            held[1:] = [Channel(connection)]
            if not version.is_current() or not _serve(connection, file, address):
                return
        os.chdir(spawn.neutral_folder())
        gc.collect(1)
        if _traces() != before:
            time.sleep(_THREAD_EXIT_SECONDS)
            if _traces() != before:
                return
        version.watch()
        if version.ASKING_IS_SLOW and not version.is_current(thorough=True):
            return


def _next_caller(server: Channel) -> socket.socket:
    if sys.platform == "win32":
        return socket.fromshare(server.receive()[0])
    else:
        assert isinstance(server.connection, socket.socket)
        _, files, _, _ = socket.recv_fds(server.connection, 1, 1)
        if not files:
            raise ConnectionResetError
        os.set_inheritable(files[0], False)
        return socket.socket(fileno=files[0])


def _serve(connection: socket.socket, file: str, address: "Address") -> bool:
    try:
        if not listener.has_our_rights(connection, address["owner"]):
            return True
        channel = listener.admit(connection, file, address)
        job, environment = channel.receive()
    except OSError:
        return True  # a stranger, or a caller that has gone cold
    started = time.process_time()
    if not worker.run_as_caller(job, environment, channel):
        return False
    # Until the caller hangs up it may still kill us, and that must not hit another's job.
    channel.give_up = time.monotonic() + _HANG_UP_SECONDS
    with contextlib.suppress(ConnectionError):
        channel.take(1)
    return time.process_time() - started < _HEAVY_JOB_SECONDS


def _traces() -> tuple[int, set[str]]:
    """Return what a job could leave behind. An open file may be a lock."""
    files: set[str] = set()
    if sys.platform != "win32":
        files = set(os.listdir("/dev/fd"))
    return _thread._count(), files


def _main() -> None:
    """Where a server cannot fork, each worker loads the code for itself."""
    if sys.platform == "win32":
        server = Channel(worker.standard_streams())
    else:
        server = Channel(socket.socket(fileno=os.dup(0)))
        spawn.silence()
    lane, file, address = server.receive()
    lanes.load(lane)
    live(server, file, address)


if __name__ == "__main__":
    try:
        _main()
    finally:
        os._exit(0)
