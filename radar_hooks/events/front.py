"""The process that a host starts. It prints all or nothing, exits 0 and never touches the vault.

Each import here delays every hook, so the rest is imported only if no warm worker answers.
"""

import gc
import os
import sys
import time

from radar_hooks.core.store import folders

# The folder, within the state folder, in which each running MCP server has a socket.
SOCKETS = "warm"


def main() -> None:
    """The arguments are the host, its name for the event, and NAME=FOLDER for each folder."""
    started = time.monotonic()
    gc.disable()  # a hook ends before its garbage matters, and collecting costs it about 2 ms
    try:
        host, event_name, *given_folders = sys.argv[1:]
        for folder in given_folders:
            name, _, value = folder.partition("=")
            if name in folders.VARIABLES:
                os.environ[name] = value
        _answer(host, event_name, started)
    except OSError:
        pass  # the host has hung up, or the outcome log cannot be written
    except Exception as error:
        from radar_hooks.hooks import run

        run.log_own_bug(error)
    finally:
        os._exit(0)


def _answer(host: str, event_name: str, started: float) -> None:
    attempt = None
    sockets = _sockets()
    if sockets:
        from radar_hooks.hooks import warm

        attempt = warm.Attempt(host, event_name, started)
        attempt.ask(sockets)
        if attempt.is_answered:
            return
    from radar_hooks.hooks import cold

    cold.answer(host, event_name, started, attempt)


def _sockets() -> list[str]:
    folder = folders.state_path(SOCKETS)
    try:
        return [os.path.join(folder, name) for name in os.listdir(folder)]
    except OSError:
        return []
