"""Start the commands' process when a command rings, so that plain recall pays no memory for it.

The bell is a named pipe that all MCP servers of one installation share. Ringing never waits.
"""

import contextlib
import os
import select
import stat
import subprocess
import sys
import threading

from radar_hooks.core.store import local
from radar_hooks.hooks.resident.everyday import peer
from radar_hooks.runtime import spawn

MODULE = "radar_hooks.faces.cli.warm_commands"
_PIPE_BYTES = 65_536


def answer_in_background() -> None:
    if sys.platform == "linux":
        threading.Thread(target=_answer, daemon=True).start()


def _answer() -> None:
    with contextlib.suppress(OSError):  # commands then run cold
        if peer.may_hide_a_sandbox():
            return  # every caller would be declined
        bell = _open()
        while stat.S_ISFIFO(os.fstat(bell).st_mode):
            os.read(bell, _PIPE_BYTES)
            _run_unless_running(bell)


def _open() -> int:
    from radar_hooks.hooks.resident.everyday import handover

    path = handover.bell_path()
    local.make_parent(path)
    with contextlib.suppress(FileExistsError):
        os.mkfifo(path, 0o600)
    return os.open(path, os.O_RDWR)  # with a writer of our own, reading waits instead of ending


def _run_unless_running(bell: int) -> None:
    import fcntl

    try:
        fcntl.flock(bell, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return  # another server has started it
    with subprocess.Popen(
        spawn.python(MODULE),
        stdin=subprocess.PIPE,  # it ends when this closes, and so also when the server is killed
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd=spawn.neutral_folder(),
        start_new_session=True,
    ) as process:
        process.wait()
    has_rung, _, _ = select.select([bell], [], [], 0)
    if has_rung:
        os.read(bell, _PIPE_BYTES)  # those who rang meanwhile have long run cold
    fcntl.flock(bell, fcntl.LOCK_UN)
