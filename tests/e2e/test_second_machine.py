"""The walk-through in the manual, run as it is printed."""

import os
import re
import subprocess

import pytest
from support.machine import REPOSITORY, Machine, paths_in

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the page shows a POSIX shell")
PAGE = (REPOSITORY / "docs/guide/second-machine.md").read_text(encoding="utf-8")


def without_what_varies(briefing, server):
    briefing = briefing.replace(str(server.cli), "radar-hooks")
    briefing = briefing.replace(str(server.home), "/home/user")
    return re.sub(r"\b[0-9a-f]{6}\b", "3fa9c0", briefing)


def test_the_walk_through_works_and_shows_a_real_briefing(tmp_path):
    machines = {name: Machine(tmp_path / name, name) for name in ("laptop", "server")}
    server = machines["server"]
    (server.home / "mnt").mkdir()
    (server.home / "mnt/notes").symlink_to(machines["laptop"].home / "notes")
    for machine in machines.values():
        machine.allow_time()

    printed = ""
    for name, command in re.findall(r"^(\w+)\$ (.*)$", PAGE, re.MULTILINE):
        machine = machines[name]
        argv = ["sh", "-c", command]
        done = subprocess.run(
            argv,
            cwd=machine.home,
            env=machine.env,
            capture_output=True,
            text=True,
            start_new_session=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        printed += done.stdout

    assert "All checks passed." in printed
    assert without_what_varies(server.briefing(), server) in PAGE
    (note,) = paths_in(server.ask("why does the restic backup fail with a stale NFS file handle?"))
    assert note.startswith("inbox/backup-and-nfs")
    server.settle()
