"""Keep the resident process running for as long as the MCP server runs."""

import contextlib
import subprocess
import sys
import threading
import time
from collections.abc import Iterator

from radar_hooks.runtime import spawn

MODULE = "radar_hooks.hooks.resident"
_EXIT_SECONDS = 1
_FIRST_PAUSE_SECONDS = 1  # for an upgrade to finish before its code is loaded
_SOUND_LIFE_SECONDS = 30


class _Keeper:
    """A resident ends after an upgrade, fails to start in the middle of one, or is killed."""

    def __init__(self, resident: subprocess.Popen[bytes]) -> None:
        self._resident = resident
        self._stopped = threading.Event()

    def keep(self) -> None:
        pause = _FIRST_PAUSE_SECONDS
        while True:
            started = time.monotonic()
            self._resident.wait()
            if time.monotonic() - started > _SOUND_LIFE_SECONDS:
                pause = _FIRST_PAUSE_SECONDS
            if self._stopped.wait(pause):
                return
            pause *= 2  # so that one that can never start costs next to nothing
            self._resident = _start() or self._resident

    def stop(self) -> None:
        self._stopped.set()
        self._resident.terminate()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._resident.wait(_EXIT_SECONDS)
        self._resident.kill()


@contextlib.contextmanager
def running() -> Iterator[None]:
    """It ends when its stdin closes, and so also when the server is killed."""
    resident = _start()
    if resident is None:
        yield
        return
    keeper = _Keeper(resident)
    threading.Thread(target=keeper.keep, daemon=True).start()
    try:
        yield
    finally:
        keeper.stop()


def _start() -> subprocess.Popen[bytes] | None:
    if sys.platform == "win32":
        return None
    try:
        return subprocess.Popen(
            spawn.python(MODULE),
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            cwd=spawn.neutral_folder(),
            start_new_session=True,  # it serves other conversations while this one is suspended
        )
    except OSError:
        return None  # the tools work without it, and hooks take the cold path
