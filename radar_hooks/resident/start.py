"""Keep the resident process running for as long as the MCP server runs."""

import contextlib
import subprocess
import sys
from collections.abc import Iterator

from radar_hooks.base import spawn

MODULE = "radar_hooks.resident"
_EXIT_SECONDS = 1


@contextlib.contextmanager
def running() -> Iterator[None]:
    """It ends when its stdin closes, and so also when the server is killed."""
    resident = _start()
    try:
        yield
    finally:
        if resident:
            resident.terminate()
            with contextlib.suppress(subprocess.TimeoutExpired):
                resident.communicate(timeout=_EXIT_SECONDS)
            resident.kill()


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
