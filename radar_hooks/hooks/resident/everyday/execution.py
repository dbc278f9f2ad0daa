"""A worker's side of one command. `handover.py` is the other, and lists the messages."""

import fcntl
import os
import select
import signal
import socket
import sys
import time
from collections.abc import Callable
from typing import NamedTuple

from radar_hooks.hooks import warm
from radar_hooks.hooks.resident.everyday import handover, peer
from radar_hooks.runtime import spawn

_GRACE_SECONDS = 2  # for the caller to say "go"
_FILES = 4  # stdin, stdout, stderr and the lifeline


class Program(NamedTuple):
    accepts: Callable[[list[str]], bool]
    main: Callable[[], None]


def serve(connection: socket.socket, program: Program) -> None:
    if not peer.has_our_rights(connection):
        return
    channel = warm.Channel(connection, time.monotonic() + _GRACE_SECONDS)
    channel.send(handover.identity(), os.getpid())
    arguments, environment, cwd = channel.receive()
    if not program.accepts(arguments):
        return
    os.environ.clear()
    os.environ.update(environment)
    time.tzset()
    os.chdir(cwd)  # before we hold the caller's streams, since it may be on a stalled drive
    signal.signal(signal.SIGINT, signal.default_int_handler)
    channel.send()
    connection.settimeout(None)  # a caller that is slow to say "go" must still be heard
    _, files, _, _ = socket.recv_fds(connection, 1, _FILES)
    if len(files) != _FILES:
        return
    *streams, lifeline = files
    _end_with_caller(lifeline)
    _take_streams(streams)
    # A child that is stuck on the drive must not hide our death from the caller.
    os.register_at_fork(after_in_child=connection.close)
    sys.argv[1:] = arguments
    code = _exit_code(program)
    spawn.silence()  # whoever reads the output need not wait for this process to be cleared away
    channel.give_up = time.monotonic() + _GRACE_SECONDS
    channel.send(code)


def _end_with_caller(lifeline: int) -> None:
    """The kernel kills us when the pipe closes. A watching thread would keep us from forking."""
    os.set_inheritable(lifeline, False)
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
    has_closed, _, _ = select.select([lifeline], [], [], 0)
    if has_closed:
        raise ConnectionResetError


def _take_streams(streams: list[int]) -> None:
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    # The old objects remember what kind of file they were opened on.
    sys.stdin = open(0, closefd=False)  # noqa: SIM115
    sys.stdout = open(1, "w", closefd=False)  # noqa: SIM115
    sys.stderr = open(2, "w", buffering=1, closefd=False)  # noqa: SIM115


def _exit_code(program: Program) -> int:
    code = 0
    try:
        program.main()
    except SystemExit as leaving:
        code = int(leaving.code or 0)
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            code = 120  # as Python does when it cannot flush on its way out
    return code
