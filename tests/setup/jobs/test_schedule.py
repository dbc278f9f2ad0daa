import json
import os
import plistlib
import shlex
import subprocess
import sys
import time

import pytest
from support.clients import Client
from support.machine import write_notes


@pytest.mark.skipif(sys.platform != "linux", reason="systemd is the scheduler on Linux only")
@pytest.mark.slow
def test_timers_are_judged_by_their_results(machine, vault):
    stub = (
        write_notes(machine.home, {"bin/systemctl": '#!/bin/sh\necho "$@" >> "$HOME/calls"\n'})
        / "bin/systemctl"
    )
    stub.chmod(0o755)
    machine.env["PATH"] = f"{stub.parent}:{machine.env['PATH']}"
    units = machine.home / ".config/systemd/user"
    assert "OnCalendar=*:0/5" in machine.run("schedule", "install", "--dry-run").stdout
    assert not units.exists()
    machine.run("schedule", "install")
    assert "--user enable --now radar-hooks-janitor.timer" in (machine.home / "calls").read_text()
    assert {job["ok"] for job in machine.json("schedule", "status")["jobs"]} == {None}
    for unit in units.glob("*.service"):
        subprocess.run(
            shlex.split(unit.read_text().partition("ExecStart=")[2]), env=machine.env, check=True
        )
    assert machine.json("schedule", "status")["ok"]
    (machine.state / "jobs/sync.json").write_text(
        json.dumps({"ok": True, "detail": "", "at": time.time() - 7200})
    )
    assert "job sync: ran 120 min ago" in machine.failed_checks()
    vault.rename(vault.with_name("away"))
    machine.run("schedule", "run", "index", code=1)
    assert "FAIL index" in machine.run("schedule", "status", code=1).stdout
    machine.run("uninstall")
    assert not list(units.iterdir())
    assert "disable --now radar-hooks-sync.timer" in (machine.home / "calls").read_text()


def test_the_other_schedulers_plans(machine):
    def plan(name):
        return machine.json(
            "schedule", "install", "--dry-run", "--job", "janitor", "--digest", "--scheduler", name
        )

    janitor, digest = (plistlib.loads(text.encode()) for text in plan("launchd")["files"].values())
    assert (janitor["StartInterval"], digest["ProgramArguments"][-1]) == (300, "digest")
    assert "/SC MINUTE /MO 5" in plan("schtasks")["steps"][0]
    line = plan("cron")["cron"][0]
    if os.name != "nt":
        subprocess.run(line.removeprefix("*/5 * * * * "), shell=True, env=machine.env, check=True)


@pytest.mark.clients
def test_a_digest_that_does_nothing_is_a_failure(machine):
    claude = Client(machine, "claude")
    machine.run(
        "schedule", "install", "--scheduler", "cron", "--digest", env={"PATH": claude.env["PATH"]}
    )
    done = claude.offline(machine.cli, "schedule", "run", "digest")
    assert done.returncode == 1
    assert "left the work list as it was" in done.stdout
