"""A kept worker's side of one command. `runtime/command.py` lists the messages."""

import io
import os
import signal
import sys
import threading
from typing import Any

from radar_hooks import hosts
from radar_hooks.core import lazy_re
from radar_hooks.core.errors import Bug
from radar_hooks.faces.cli import cli
from radar_hooks.hosts import acting
from radar_hooks.runtime import command
from radar_hooks.runtime.channel import Channel, Pipe

_CANNOT_FLUSH = 120  # Python's own exit code for that
_PULSE_SECONDS = 0.5
_turn = threading.Lock()  # on the channel


def preload() -> None:
    for names in cli.SECTIONS.values():
        for name in names:
            if name not in command.ALWAYS_COLD:
                cli.load(name)
    for host in hosts.NAMES:
        hosts.find(host)
    lazy_re.compile_all()


class _Stream(io.RawIOBase):
    """One of the caller's standard streams. A write returns once the caller has printed it."""

    def __init__(self, channel: Channel, number: int, terminals: list[int]) -> None:
        self._channel = channel
        self._number = number
        self._is_terminal = number in terminals
        self._has_no_reader = False

    def isatty(self) -> bool:
        return self._is_terminal

    def readable(self) -> bool:
        return self._number == 0

    def writable(self) -> bool:
        return self._number != 0

    def readinto(self, buffer: Any) -> int:
        data = self._ask(command.READ, len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def write(self, data: Any) -> int:
        if not self._has_no_reader:
            self._ask(command.WRITE, bytes(data))
        return len(data)

    def _ask(self, kind: int, content: object) -> bytes:
        error_number, data = _exchange(self._channel, kind, self._number, content)
        if error_number:
            error = OSError(error_number, os.strerror(error_number))
            self._has_no_reader = isinstance(error, BrokenPipeError)
            raise error
        return bytes(data)


def _exchange(channel: Channel, kind: int, *content: object) -> tuple[Any, ...]:
    try:
        with _turn:
            channel.send(kind, *content)
            return () if kind == command.ALIVE else channel.receive()
    except OSError:
        os._exit(1)  # the caller is gone, and a cold command would have ended with it


def _pulse(channel: Channel, ended: threading.Event) -> None:
    """Beside this thread `isolate` does not fork, but leaves the drive to a second kept worker."""
    while not ended.wait(_PULSE_SECONDS):
        _exchange(channel, command.ALIVE)


def serve(
    channel: Channel,
    arguments: list[str],
    cwd: str,
    has_terminal: bool,
    terminals: list[int],
    columns: int,
) -> bool:
    ended = threading.Event()

    def interrupt(*_: object) -> None:
        ended.set()  # or the pulse would end us before we have tidied up
        channel.connection = Pipe(-1)  # the caller no longer listens, so our next word ends us
        raise KeyboardInterrupt

    os.chdir(cwd)  # before "go", since it may be on a stalled drive
    signal.signal(signal.SIGINT, interrupt)
    channel.send()
    channel.receive()
    own = sys.stdin, sys.stdout, sys.stderr
    streams = [_Stream(channel, number, terminals) for number in range(3)]
    sys.stdin = io.TextIOWrapper(io.BufferedReader(streams[0]))
    sys.stdout = io.TextIOWrapper(io.BufferedWriter(streams[1]))
    sys.stderr = io.TextIOWrapper(io.BufferedWriter(streams[2]), line_buffering=True)
    sys.argv[1:] = arguments
    if columns:
        os.environ.setdefault("COLUMNS", str(columns))
    acting.CALLER_HAS_TERMINAL.set(has_terminal)
    pulse = threading.Thread(target=_pulse, args=(channel, ended), daemon=True)
    pulse.start()
    code = _exit_code()
    ended.set()
    pulse.join()
    acting.CALLER_HAS_TERMINAL.set(False)
    sys.stdin, sys.stdout, sys.stderr = own
    channel.send(command.EXIT, code)
    return code not in (Bug.code, _CANNOT_FLUSH)


def _exit_code() -> int:
    code = 0
    try:
        cli.main()
    except SystemExit as leaving:
        code = int(leaving.code or 0)
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            code = _CANNOT_FLUSH
    return code
