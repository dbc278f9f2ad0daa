"""The caller's side of a warm command. Each import here delays every command.

`execution.py` is the other side:

    worker: its identity and process id
    caller: the arguments, environment and working folder
    worker: that it is ready, or it hangs up
    caller: one byte that says "go", with stdin, stdout, stderr and a lifeline
    worker: the exit code

Up to that byte the worker has done nothing, so the command may run cold. After it, it never does.
"""

import _locale  # type: ignore[import-not-found,unused-ignore]
import os
import sys
import time
import zlib

from radar_hooks.core.store import folders
from radar_hooks.hooks import warm

TYPE_CHECKING = False
if TYPE_CHECKING:
    import socket as sockets
else:
    import _socket as sockets

_PATIENCE = 0.1  # seconds, after which the command runs cold unless a worker is ready
_FOREVER = 1e8  # seconds; a command that has begun keeps its own time limits
_SIGINT = 2  # the signal module would import enum
# These change how an interpreter starts, which a running one cannot imitate.
_UNUSUAL_VARIABLES = ("PYTHON", "LD_PRELOAD", "RADAR_IN_PROCESS")
_HARMLESS_VARIABLES = ("PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE")
_OWN_FILES = ("/dev/fd/", "/proc/self/")  # these would name the worker's files


def socket_folder() -> str:
    """Each installation has its own, within the state folder."""
    installation = zlib.crc32(os.fsencode(sys.prefix + __file__))
    return f"commands/{installation:08x}"


def bell_path() -> str:
    return folders.state_path(f"{socket_folder()}.bell")


def identity() -> str:
    return f"{warm.identity()}\n{_locale.getencoding()} {sys.flags.utf8_mode}"


def run(arguments: list[str]) -> int | None:
    """Return the exit code, or None if the command has not begun and is to run cold."""
    if _is_at_terminal() or _is_unusual(arguments):
        return None
    give_up = time.monotonic() + _PATIENCE
    for entry in _entries():
        try:
            channel = warm.Channel(sockets.socket(sockets.AF_UNIX), give_up)
        except OSError:
            return None  # a sandbox forbids sockets
        worker = _start(channel, entry, arguments)
        if worker:
            return _await_exit(channel, worker)
        channel.connection.close()
        if time.monotonic() > give_up:
            break
    _ring()
    return None


def _is_at_terminal() -> bool:
    """A terminal decides on colours and on whether a person signs, and a worker has none."""
    if any(os.isatty(stream) for stream in (0, 1, 2)):
        return True
    try:
        os.close(os.open("/dev/tty", os.O_RDONLY))
    except OSError:
        return False
    return True


def _is_unusual(arguments: list[str]) -> bool:
    if None in (sys.stdin, sys.stdout, sys.stderr):
        return True
    for name in os.environ:
        if name.startswith(_UNUSUAL_VARIABLES) and name not in _HARMLESS_VARIABLES:
            return True
    return any(folder in argument for folder in _OWN_FILES for argument in arguments)


def _entries() -> list[str]:
    folder = folders.state_path(socket_folder())
    try:
        return [os.path.join(folder, name) for name in os.listdir(folder)]
    except OSError:
        return []


def _start(channel: warm.Channel, entry: str, arguments: list[str]) -> int | None:
    """Return the worker's process id if it has been told to go."""
    try:
        if not _connect(channel, entry):
            return None
        ours = identity()  # while the worker is forked
        theirs, worker = channel.receive()
        if theirs != ours or not isinstance(worker, int):
            return None
        channel.send(arguments, dict(os.environ), os.getcwd())
        channel.receive()
        _say_go(channel)
    except (OSError, ValueError, EOFError, TypeError):
        return None  # it has declined, died or frozen, or another release speaks in another way
    return worker


def _connect(channel: warm.Channel, entry: str) -> bool:
    try:
        path = entry
        if len(os.fsencode(entry)) > warm.MAX_SOCKET_PATH:
            path = os.readlink(entry)
        if os.stat(path).st_uid != os.getuid():
            return False
        channel.connection.settimeout(_PATIENCE)
        channel.connection.connect(path)
        channel.connection.recv(1, sockets.MSG_PEEK)
    except (ConnectionRefusedError, FileNotFoundError, TimeoutError):
        os.unlink(entry)  # so that no later command waits for it; a live process puts it back
        return False
    return True


def _say_go(channel: warm.Channel) -> None:
    lifeline, _ = os.pipe()  # the other end stays open for as long as we live
    files = b"".join(file.to_bytes(4, sys.byteorder) for file in (0, 1, 2, lifeline))
    channel.connection.sendmsg([b"\0"], [(sockets.SOL_SOCKET, sockets.SCM_RIGHTS, files)])


def _await_exit(channel: warm.Channel, worker: int) -> int:
    channel.give_up = time.monotonic() + _FOREVER
    try:
        try:
            message = channel.receive()
        except KeyboardInterrupt:
            os.kill(worker, _SIGINT)
            message = channel.receive()
    except OSError:
        return _report_death()
    return int(message[0])


def _report_death() -> int:
    import json

    from radar_hooks.core.errors import Crashed

    failure = Crashed(
        "the process running this command died",
        "If it was a write, look at the note and at `radar-hooks outbox` before you repeat it.",
    )
    if "--json" in sys.argv:
        print(json.dumps({"error": failure.message, "fix": failure.fix}), flush=True)
    print(f"radar-hooks: {failure}", file=sys.stderr, flush=True)
    return failure.code


def _ring() -> None:
    """Ask the running MCP servers, if there are any, to load the commands for next time."""
    try:
        bell = os.open(bell_path(), os.O_WRONLY | os.O_NONBLOCK)
        try:
            os.write(bell, b"\0")
        finally:
            os.close(bell)
    except OSError:
        pass
