"""Doing a job, which is the same in a kept worker and in a child."""

from __future__ import annotations

import os
import sys
import time

from radar_hooks.runtime import spawn
from radar_hooks.runtime.channel import Channel, Pipe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.runtime.client import Job


def run(job: Job, channel: Channel) -> bool:
    """A job's function returns whether the process is fit for another."""
    module, name, args = job
    __import__(module)
    return bool(getattr(sys.modules[module], name)(channel, *args))


def run_as_caller(job: Job, environment: dict[str, str], channel: Channel) -> bool:
    """The caller's variables decide on the folders, and so on the settings and the vault."""
    own = dict(os.environ)
    for name in own.keys() - environment.keys():
        del os.environ[name]
    for name, value in environment.items() - own.items():
        os.environ[name] = value
    if sys.platform != "win32" and own.get("TZ") != environment.get("TZ"):
        time.tzset()
    channel.give_up = None
    return run(job, channel)


def run_module(channel: Channel, module: str, *args: str) -> bool:
    """The job behind `spawn.detach`. A program owns its process, which so ends with it."""
    import runpy

    channel.close()
    sys.argv[1:] = args
    runpy.run_module(module, run_name="__main__")
    return False


def standard_streams() -> Pipe:
    """Take the pipes to the parent, so that nothing that is printed gets into them."""
    pipe = Pipe(os.dup(0), os.dup(1))
    spawn.silence()
    return pipe


if __name__ == "__main__":
    try:
        parent = Channel(standard_streams())
        run(parent.receive()[0], parent)
    finally:
        os._exit(0)
