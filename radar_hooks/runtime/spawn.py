"""Start one of our modules in a new interpreter, cut off from the caller's streams and folder."""

from __future__ import annotations

import os
import sys

NO_WINDOW = 0
if sys.platform == "win32":
    NO_WINDOW = 0x08000000  # subprocess.CREATE_NO_WINDOW, without that import


def python(module: str, *args: str) -> list[str]:
    return [sys.executable, "-I", "-m", module, *args]


def neutral_folder() -> str:
    """Return a folder that is never on the drive, so that no child pins the drive or waits."""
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


def background(job: str, *args: str) -> None:
    detach("radar_hooks", "background", job, *args)


def silence() -> None:
    null = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(null, stream)
