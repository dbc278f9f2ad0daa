"""A warm worker's side of one hook. `hooks/warm.py` is the other, and lists the messages."""

import os
import signal
import socket
import time

from radar_hooks.core import outcomes
from radar_hooks.core.errors import BadConfig
from radar_hooks.hooks import runner, warm, worker
from radar_hooks.hooks.run import Run, log_own_bug
from radar_hooks.runtime import spawn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.hosts.results import HookResult

_GRACE_SECONDS = 2  # after which a worker ends itself, in case its front was killed


def serve(connection: socket.socket) -> bool:
    """Return False after a failed event, since nobody knows what that has left in this process.

    Returning before the DEADLINE message leaves the event to the cold path.
    """
    channel = warm.Channel(connection, time.monotonic() + _GRACE_SECONDS)
    channel.send(warm.HELLO, warm.identity(), os.getpid())
    host, event_name, spent, cwd, environment, data = channel.receive()
    started = time.monotonic() - spent
    _take_environment(environment)
    run = Run(host, event_name, started, "warm")
    try:
        settings = run.load_settings()
    except BadConfig:
        return True
    if runner.is_stalled(run.root, run.kind):
        return True
    job = run.job(settings, data)
    channel.give_up = max(run.deadline, time.monotonic()) + _GRACE_SECONDS
    signal.setitimer(signal.ITIMER_REAL, channel.give_up - time.monotonic())
    channel.send(warm.DEADLINE, run.deadline - started)
    os.chdir(cwd)  # only now, since it may be on the drive

    def send_draft(draft: "HookResult") -> None:
        channel.send(warm.DRAFT, draft)

    def have_printed(reply: bytes) -> None:
        channel.send(warm.REPLY, reply)
        channel.receive()

    results: list[HookResult] = []
    worker.answer(settings, job, data, send_draft, results.append)
    try:
        run.finish(results[0], have_printed)
    except OSError:
        pass  # the front has hung up, or the outcome log cannot be written
    except Exception as error:
        log_own_bug(error)
    channel.send(warm.DONE, None)
    os.chdir(spawn.neutral_folder())
    signal.setitimer(signal.ITIMER_REAL, 0)
    return results[0]["outcome"] in outcomes.HEALTHY


def _take_environment(environment: dict[str, str]) -> None:
    """The hook's variables decide on the folders, and so on the settings and the vault."""
    own = dict(os.environ)
    for name in own.keys() - environment.keys():
        del os.environ[name]
    for name, value in environment.items() - own.items():
        os.environ[name] = value
    if own.get("TZ") != environment.get("TZ"):
        time.tzset()
