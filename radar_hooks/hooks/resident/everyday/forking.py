"""Fork a worker for each command. This process has no threads and no vault."""

import os
import select
import signal
import socket
import time

from radar_hooks.hooks.resident.code import LoadedCode
from radar_hooks.hooks.resident.everyday import execution, handover
from radar_hooks.hooks.resident.listener import Listener

IDLE_SECONDS = 600.0
_CHECK_SECONDS = 5
_SERVER = 0  # our stdin, which the server holds open and never writes to


def serve(program: execution.Program, code: LoadedCode) -> None:
    """Serve until the server ends, the code changes or nobody asks. Running commands finish."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # the kernel reaps the workers
    server = os.getppid()
    listener = Listener(handover.socket_folder())
    last_asked = time.monotonic()
    try:
        while os.getppid() == server and time.monotonic() - last_asked < IDLE_SECONDS:
            watched = [_SERVER, listener.socket.fileno()]
            readable, _, _ = select.select(watched, [], [], min(_CHECK_SECONDS, IDLE_SECONDS))
            if _SERVER in readable or not code.is_current():
                return
            if readable:
                last_asked = time.monotonic()
                _fork_worker(listener.socket, program)
            if listener.is_lost():
                listener.close()
                listener = Listener(handover.socket_folder())
    finally:
        listener.close()


def _fork_worker(listener: socket.socket, program: execution.Program) -> None:
    connection, _ = listener.accept()
    with connection:
        if os.fork() == 0:
            try:
                listener.close()
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                execution.serve(connection, program)
            finally:
                os._exit(0)
