"""Start work that nobody waits for, cut off from the caller's streams and folder."""

from __future__ import annotations

import os
import sys
import time

from radar_hooks.core.store import local
from radar_hooks.runtime import client, rights

NO_WINDOW = 0
if sys.platform == "win32":
    NO_WINDOW = 0x08000000  # subprocess.CREATE_NO_WINDOW, without that import
STARTING = ".starting"  # the ending of a server's address file until it listens
_START_UP_SECONDS = 20  # in which no second server is started
_CLOCK_SLACK = 1  # seconds by which a file's time may be ahead
_PATIENCE = 0.02  # seconds; a prompt may be waiting


def python(module: str, *args: str) -> list[str]:
    return [sys.executable, "-I", "-m", module, *args]


def neutral_folder() -> str:
    """Return a folder that is never on the drive, so that no child pins the drive or waits."""
    return os.path.dirname(sys.executable)


def background(job: str, *args: str) -> None:
    detach("radar_hooks", "background", job, *args)


def detach(module: str, *args: str) -> None:
    """Run one of our modules as a program: in a kept worker if one is ready, and otherwise anew."""
    worker = client.warm(client.JOBS, _PATIENCE)
    if worker:
        try:
            worker.begin(("radar_hooks.runtime.worker", "run_module", (module, *args)))
            return
        except OSError:
            pass  # it has not got all of the job, and so does nothing
        finally:
            worker.channel.close()
    _start(python(module, *args))


def warm_up(lane: str, owner: int = 0) -> None:
    """Have a server ready for next time. A sandbox may start one only for an `owner` in it."""
    if client.stays_cold() or rights.is_elevated() or (rights.is_sandboxed() and not owner):
        return
    try:
        server(lane, client.pool_file(lane, owner), str(owner))
    except OSError:
        pass  # the cold path does without


def server(lane: str, file: str, *args: str) -> bool:
    """Of many callers at once, one starts the server. Return False if the last start failed."""
    mark = file + STARTING
    has_failed = False
    local.make_parent(mark)
    try:
        age = time.time() - os.stat(mark).st_mtime + _CLOCK_SLACK
        if 0 <= age < _START_UP_SECONDS:
            return True
        has_failed = True
        os.unlink(mark)
    except FileNotFoundError:
        pass
    try:
        os.close(os.open(mark, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
    except FileExistsError:
        return True
    _start(python("radar_hooks.runtime.server", lane, file, *args))
    return not has_failed


def _start(argv: list[str]) -> None:
    if sys.platform == "win32":
        import subprocess

        null = subprocess.DEVNULL
        flags = NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        subprocess.Popen(
            argv, stdin=null, stdout=null, stderr=null, cwd=neutral_folder(), creationflags=flags
        )
        return
    # Forking twice leaves no zombie with a long-lived caller, and needs no import of subprocess.
    child = os.fork()
    if child:
        os.waitpid(child, 0)
        return
    try:
        os.setsid()
        grandchild = os.fork()
        if grandchild == 0:
            silence()
            os.closerange(3, 256)
            os.chdir(neutral_folder())
            os.execv(argv[0], argv)
    finally:
        os._exit(0)


def silence() -> None:
    null = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(null, stream)
    if null > 2:
        os.close(null)
