"""A machine's servers: finding them, and starting one with a fault planted in it."""

import contextlib
import subprocess
import sys
from pathlib import Path

from radar_hooks.runtime import client
from support.machine import wait_for

_FAULTY_SERVER = """
import os, signal, sys, time
from radar_hooks.core.store import local
from radar_hooks.runtime import client, lanes, listener, pool, rights, server
from radar_hooks.runtime.channel import Channel
def die(*args):
    os.kill(os.getpid(), signal.SIGKILL)
def freeze(*args):
    os.kill(os.getpid(), signal.SIGSTOP)
{fault}
file = client.pool_file({lane!r})
local.write_bytes(file + ".starting", b"")
server.main({lane!r}, file, "0")
"""


def files(machine, lane):
    return [file for file in machine.state.glob(f"runtime/{lane}-*") if not file.suffix]


def address(machine, lane):
    (file,) = wait_for(lambda: files(machine, lane))
    return client.read_address(file)


def children(pid):
    return [int(one) for one in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]


@contextlib.contextmanager
def running(machine, lane, fault=""):
    argv = [sys.executable, "-I", "-c", _FAULTY_SERVER.format(lane=lane, fault=fault)]
    with subprocess.Popen(argv, env=machine.env, start_new_session=True) as process:

        def is_up():
            assert process.poll() is None
            found = map(client.read_address, files(machine, lane))
            return any(one["pid"] == process.pid for one in found)

        try:
            wait_for(is_up)
            yield process
        finally:
            process.kill()
