"""Start our own interpreter on one of our modules, cut off from the caller's streams and folder."""

from __future__ import annotations

import os
import sys

NO_WINDOW = 0x08000000 if sys.platform == "win32" else 0


def python(module: str, *args: str) -> list[str]:
    return [sys.executable, "-I", "-m", module, *args]


def neutral_folder() -> str:
    """A working folder that is never on the drive, so that no child pins or waits for it."""
    return os.path.dirname(sys.executable)


def detach(module: str, *args: str) -> None:
    argv = python(module, *args)
    if sys.platform == "win32":
        import subprocess

        null = subprocess.DEVNULL
        flags = NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        subprocess.Popen(
            argv, stdin=null, stdout=null, stderr=null, cwd=neutral_folder(), creationflags=flags
        )
        return
    # Forking twice leaves no zombie with a long-lived caller, and spares the import of subprocess.
    if child := os.fork():
        os.waitpid(child, 0)
        return
    try:
        os.setsid()
        if not os.fork():
            silence()
            os.closerange(3, 256)
            os.chdir(neutral_folder())
            os.execv(argv[0], argv)
    finally:
        os._exit(0)


def background(job: str, *args: str) -> None:
    detach("radar_hooks", "background", job, *args)


def silence() -> None:
    null = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(null, stream)
