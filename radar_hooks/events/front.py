"""The process that a host starts. It prints all or nothing, exits 0 and never touches the vault.

Each import here delays every hook, so the rest is imported only if no kept worker answers.
"""

import gc
import os
import sys
import time

from radar_hooks import bundle


def main() -> None:
    """The arguments are the host, its name for the event, and NAME=FOLDER for each folder."""
    started = time.monotonic()
    gc.disable()  # a hook ends before its garbage matters, and collecting costs it about 2 ms
    try:
        host, event_name, *given_folders = sys.argv[1:]
        _answer(host, event_name, given_folders, started)
    except OSError:
        pass  # the host has hung up, or the outcome log cannot be written
    except Exception as error:
        from radar_hooks.hooks import run

        run.log_own_bug(error)
    finally:
        os._exit(0)


def _answer(host: str, event_name: str, given_folders: list[str], started: float) -> None:
    loaded = bundle.use("front")
    from radar_hooks import folders
    from radar_hooks.runtime import client

    for folder in given_folders:
        name, _, value = folder.partition("=")
        if name in folders.VARIABLES:
            os.environ[name] = value
    call = client.knock(client.HOOKS)  # first, so that a worker gets ready while we do
    from radar_hooks.hooks.attempt import Attempt

    loaded.close()
    attempt = Attempt(host, event_name, started)
    attempt.ask_kept_worker(call)
    if attempt.is_answered:
        return
    if not client.in_process():
        bundle.use(event_name)
    from radar_hooks.hooks import cold

    cold.answer(attempt)
