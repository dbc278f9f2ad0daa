"""The server of one lane. It never touches the vault, and nothing depends on it.

The first caller that finds none starts it. It leaves when it is idle, when its address file or
socket is gone or another's, and when its code changes. A worker that is busy finishes its job.
"""

import contextlib
import os
import pkgutil
import select
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable

from radar_hooks.core import crashes, outcomes
from radar_hooks.core.store import local
from radar_hooks.runtime import client, lanes, listener, spawn, version
from radar_hooks.runtime.channel import Channel
from radar_hooks.runtime.listener import Listener
from radar_hooks.runtime.pool import Pool

_TICK_SECONDS = 0.5
_POLL_SECONDS = 0.002  # while a caller waits for a worker
_VERSION_SECONDS = 5  # workers check before each job, and this is for a server that nobody calls
_FROZEN_SECONDS = 3


def main(lane: str, file: str, detail: str) -> None:
    """The detail is the owner of a pool, or what a threaded lane's object is made from."""
    if _is_served(file):
        local.remove(file + spawn.STARTING)
        return
    if sys.platform != "win32":
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    if lane in lanes.THREADED:
        with contextlib.closing(Listener(file)) as door:
            _serve_with_threads(lane, file, door, detail)
    elif file == client.pool_file(lane, int(detail)):  # or the starter has other code or rights
        with contextlib.closing(Listener(file, int(detail))) as door:
            _serve_with_pool(lane, file, door)


def _is_served(file: str) -> bool:
    """On a busy machine, a caller may have given up on a server that is well."""
    try:
        client.connect(file, time.monotonic() + _FROZEN_SECONDS).channel.close()
    except OSError:
        return False
    return True


def _serve_with_pool(lane: str, file: str, door: Listener) -> None:
    if sys.platform != "win32":
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # the kernel reaps the workers
    pool = Pool(lane, file, door.address)
    door.publish()
    last_call = last_check = time.monotonic()
    while time.monotonic() - last_call < lanes.POOLS[lane].idle_seconds:
        seconds = _POLL_SECONDS if pool.waiting else _TICK_SECONDS
        readable, _, _ = select.select([door.socket, *pool.links()], [], [], seconds)
        if door.socket in readable:
            with contextlib.suppress(ConnectionError):
                pool.waiting.append(door.socket.accept()[0])
            last_call = time.monotonic()
        pool.tend()
        if door.socket in readable:
            continue  # the checks would take the processor from the caller
        if door.is_lost():
            return
        if time.monotonic() - last_check > _VERSION_SECONDS:
            last_check = time.monotonic()
            if not version.is_current():
                return


def _serve_with_threads(lane: str, file: str, door: Listener, detail: str) -> None:
    """It runs no job that a caller names, so even a sandbox may call."""
    resident = pkgutil.resolve_name(lanes.THREADED[lane])(detail)
    door.publish()
    while not door.is_lost() and not resident.has_idled() and version.is_current():
        if select.select([door.socket], [], [], _TICK_SECONDS)[0]:
            with contextlib.suppress(ConnectionError):
                call = (resident.serve, door.socket.accept()[0], file, door)
                threading.Thread(target=_answer, args=call, daemon=True).start()


def _answer(
    serve: Callable[[Channel], None], connection: socket.socket, file: str, door: Listener
) -> None:
    try:
        with connection:
            serve(listener.admit(connection, file, door.address))
    except OSError:
        pass  # the caller has gone
    except Exception as error:
        crashes.record(error, with_message=False)  # the message may hold a prompt


def _report(lane: str, error: Exception) -> None:
    if os.path.isdir(client.folder()):  # a home folder that was removed stays so
        failure = crashes.explain(error)
        outcomes.record(f"{lane} server", failure.outcome, time.time(), 0, {"error": str(failure)})


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except (FileNotFoundError, PermissionError):
        pass  # it was stopped while it started, or a sandbox forbids sockets
    except Exception as failure:
        _report(sys.argv[1], failure)
    finally:
        os._exit(0)  # without waiting for threads
