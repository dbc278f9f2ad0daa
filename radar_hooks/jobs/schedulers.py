"""Each system's scheduler as a plan: files to write, and commands that switch a job on and off."""

import os
import plistlib
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from radar_hooks.base import spawn
from radar_hooks.hosts import command
from radar_hooks.jobs import status


@dataclass
class Plan:
    files: dict[Path, str] = field(default_factory=dict)
    on: list[list[str]] = field(default_factory=list)
    off: list[list[str]] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)  # for the person to add by hand


def _argv(job: str) -> list[str]:
    return spawn.python("radar_hooks", "schedule", "run", job)


def _systemd(job: str) -> Plan:
    def quoted(word: str) -> str:
        return '"' + word.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%") + '"'

    name, minutes = f"radar-hooks-{job}", status.MINUTES[job]
    folder = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "systemd", "user")
    unit = f"[Unit]\nDescription=radar-hooks {job}\n\n"
    # KillMode: what the watchdog restarts must outlive the watchdog.
    service = ["[Service]", "Type=oneshot", "KillMode=process", "TimeoutStartSec=2h"]
    service += [
        f"Environment={quoted(f'{key}={value}')}"
        for key, value in command.folder_variables().items()
    ]
    service.append("ExecStart=" + " ".join(map(quoted, _argv(job))).replace("$", "$$"))
    when = "Mon 07:00" if job == "digest" else f"*:0/{minutes}"
    timer = f"[Timer]\nOnCalendar={when}\nPersistent=true\n\n[Install]\nWantedBy=timers.target\n"
    files = {
        folder / f"{name}.service": unit + "\n".join(service) + "\n",
        folder / f"{name}.timer": unit + timer,
    }
    control = ["systemctl", "--user"]
    switch_on = [[*control, "daemon-reload"], [*control, "enable", "--now", f"{name}.timer"]]
    return Plan(files, switch_on, [[*control, "disable", "--now", f"{name}.timer"]])


def _launchd(job: str) -> Plan:
    label = f"radar-hooks.{job}"
    path = Path.home() / "Library" / "LaunchAgents" / f"{label}.plist"
    weekly = {"StartCalendarInterval": {"Weekday": 1, "Hour": 7, "Minute": 0}}
    agent: dict[str, object] = {
        "Label": label,
        "ProgramArguments": _argv(job),
        "AbandonProcessGroup": True,
    }
    agent |= {"EnvironmentVariables": command.folder_variables()}
    agent |= weekly if job == "digest" else {"StartInterval": status.MINUTES[job] * 60}
    switch = ["launchctl", "load", "-w", str(path)], ["launchctl", "unload", "-w", str(path)]
    return Plan({path: plistlib.dumps(agent).decode()}, [switch[0]], [switch[1]])


def _task_scheduler(job: str) -> Plan:
    python, *args = _argv(job)
    windowless = subprocess.list2cmdline([python.replace("python.exe", "pythonw.exe"), *args])
    when = (
        ["WEEKLY", "/D", "MON", "/ST", "07:00"]
        if job == "digest"
        else ["MINUTE", "/MO", str(status.MINUTES[job])]
    )
    name = ["/F", "/TN", f"radar-hooks-{job}"]
    return Plan(
        {},
        [["schtasks", "/Create", *name, "/TR", windowless, "/SC", *when]],
        [["schtasks", "/Delete", *name]],
    )


def _cron(job: str) -> Plan:
    when = "0 7 * * 1" if job == "digest" else f"*/{status.MINUTES[job]} * * * *"
    variables = [f"{key}={value}" for key, value in command.folder_variables().items()]
    line = shlex.join(["env"] * bool(variables) + variables + _argv(job)).replace("%", "\\%")
    return Plan(lines=[f"{when} {line} >/dev/null 2>&1"])


PLANNERS: dict[str, Callable[[str], Plan]] = {
    "systemd": _systemd,
    "launchd": _launchd,
    "schtasks": _task_scheduler,
    "cron": _cron,
}


def detect() -> str:
    native = {"win32": "schtasks", "darwin": "launchd"}.get(sys.platform)
    asking = ["systemctl", "--user", "show-environment"]
    answers = (
        not native
        and shutil.which("systemctl")
        and not subprocess.run(asking, capture_output=True).returncode
    )
    return native or ("systemd" if answers else "cron")
