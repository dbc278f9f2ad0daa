"""The caller's side of a command in a kept worker. Each import here delays every such command.

`faces/cli/warm.py` is the other side:

    worker: that it is ready
    caller: "go"
    worker: READ or WRITE, which the caller does on its own streams and answers; or ALIVE
    worker: EXIT and the code

Up to "go" the worker has done nothing, so the command may run cold. After it, it never does.
"""

import os
import sys
import time

from radar_hooks.runtime import client, rights
from radar_hooks.runtime.channel import write_all

READ, WRITE, ALIVE, EXIT = range(4)
# These set up the machine, start other programs, serve for long or are told a secret, and so need
# a process of their own. Every other command may run in a kept worker.
ALWAYS_COLD = (
    *("install", "uninstall", "vault", "doctor", "config", "completion", "schedule", "watchdog"),
    *("background", "merge-driver", "desk", "mcp", "serve"),
    *("token", "login", "logout", "redact"),
)
_PATIENCE = 0.1  # seconds, after which the command runs cold unless a worker is ready
_SILENCE = 60.0  # seconds without an ALIVE, after which a worker counts as frozen
_TIDYING = 5.0
_SIGINT = 2  # the signal module would import enum
_SHOW_CURSOR = "\033[?25h"
# Any other that starts with PYTHON changes how an interpreter starts, which none can imitate.
_HARMLESS_VARIABLES = ("PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE")
_OWN_FILES = ("/dev/fd/", "/dev/std", "/proc/self/")  # these would name the worker's files


def run(arguments: list[str]) -> int | None:
    """Return the exit code, or None if the command has not begun and is to run cold."""
    if client.stays_cold() or _needs_own_process(arguments) or _is_unusual(arguments):
        return None
    worker = client.warm(client.JOBS, _PATIENCE)
    if worker is None:
        from radar_hooks.runtime import spawn

        spawn.warm_up(client.JOBS)
        return None
    try:
        caller = (os.getcwd(), rights.has_terminal(), _terminals(), _columns())
        worker.begin(("radar_hooks.faces.cli.warm", "serve", (arguments, *caller)))
        worker.channel.receive()
    except OSError:
        worker.channel.close()
        return None
    try:
        worker.channel.give_up = time.monotonic() + _SILENCE
        worker.channel.send()
        return _lend_streams(worker)
    except KeyboardInterrupt:
        return _interrupt(worker)
    except TimeoutError:
        worker.kill()  # it is frozen, and must not write when it wakes
        return _report_death()
    except OSError:
        return _report_death()


def _interrupt(worker: client.Worker) -> int:
    """A message may be half sent, so we only wait until the worker has tidied up and is gone."""
    worker.channel.give_up = time.monotonic() + _TIDYING
    try:
        os.kill(worker.pid, _SIGINT)
        while True:
            worker.channel.take(1)
    except TimeoutError:
        worker.kill()
    except OSError:
        pass
    if 2 in _terminals():
        print(_SHOW_CURSOR, end="", file=sys.stderr)  # a progress bar hides it
    print("\nAborted!", file=sys.stderr, flush=True)
    return 1


def _needs_own_process(arguments: list[str]) -> bool:
    if not arguments or arguments[0].startswith("-"):
        return True
    if arguments[0] == "board" and "done" in arguments:
        return True  # it asks the system what kind of file stdin is
    if arguments[0] == "review" and 0 in _terminals():
        return True  # it reads single keys
    return arguments[0] in ALWAYS_COLD


def _is_unusual(arguments: list[str]) -> bool:
    if None in (sys.stdin, sys.stdout, sys.stderr):
        return True
    if sys.platform == "win32" and rights.has_terminal():
        return True  # a console takes no plain bytes
    for name in os.environ:
        if name.startswith("PYTHON") and name not in _HARMLESS_VARIABLES:
            return True
    return any(folder in argument for folder in _OWN_FILES for argument in arguments)


def _terminals() -> list[int]:
    """Return the standard streams that are terminals. Windows would count NUL among them."""
    if sys.platform == "win32":
        return []
    return [stream for stream in (0, 1, 2) if os.isatty(stream)]


def _columns() -> int:
    """Return the terminal's width, or 0."""
    terminals = _terminals()
    return os.get_terminal_size(terminals[0]).columns if terminals else 0


def _lend_streams(worker: client.Worker) -> int:
    while True:
        worker.channel.give_up = time.monotonic() + _SILENCE
        kind, *content = worker.channel.receive()
        if kind == EXIT:
            return int(content[0])
        if kind == ALIVE:
            continue
        data = b""
        error_number = 0
        try:
            if kind == READ:
                data = os.read(*content)
            else:
                write_all(*content)
        except OSError as error:
            error_number = error.errno or 1
        worker.channel.give_up = time.monotonic() + _SILENCE  # our own streams may have been slow
        worker.channel.send(error_number, data)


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
