"""Each scheduler as a plan: files to write, and commands that switch a job on and off."""

import os
import plistlib
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from radar_hooks.hosts import command
from radar_hooks.runtime import spawn
from radar_hooks.setup.jobs import status

_WEEKLY = "digest"  # this job runs on Mondays at seven, and the others at their intervals


@dataclass
class Plan:
    files: dict[Path, str] = field(default_factory=dict)
    on: list[list[str]] = field(default_factory=list)
    off: list[list[str]] = field(default_factory=list)
    trial: list[str] = field(default_factory=list)  # runs it now, where it may lack our rights
    lines: list[str] = field(default_factory=list)  # for the person to add by hand


def _argv(job: str) -> list[str]:
    return spawn.python("radar_hooks", "schedule", "run", job)


def _systemd(job: str) -> Plan:
    name = f"radar-hooks-{job}"
    folder = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "systemd", "user")
    unit = ["[Unit]", f"Description=radar-hooks {job}", ""]

    # KillMode: what the watchdog restarts must outlive the watchdog.
    service = [*unit, "[Service]", "Type=oneshot", "KillMode=process", "TimeoutStartSec=2h"]
    for assignment in _assignments():
        service.append(f"Environment={_systemd_word(assignment)}")
    start = " ".join(_systemd_word(word) for word in _argv(job))
    service.append("ExecStart=" + start.replace("$", "$$"))

    when = f"*:0/{status.MINUTES[job]}"
    if job == _WEEKLY:
        when = "Mon 07:00"
    timer = [*unit, "[Timer]", f"OnCalendar={when}", "Persistent=true", ""]
    timer += ["[Install]", "WantedBy=timers.target"]

    control = ["systemctl", "--user"]
    return Plan(
        files={
            folder / f"{name}.service": "\n".join(service) + "\n",
            folder / f"{name}.timer": "\n".join(timer) + "\n",
        },
        on=[[*control, "daemon-reload"], [*control, "enable", "--now", f"{name}.timer"]],
        off=[[*control, "disable", "--now", f"{name}.timer"]],
    )


def _systemd_word(word: str) -> str:
    escaped = word.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%")
    return f'"{escaped}"'


def _assignments() -> list[str]:
    return [f"{name}={value}" for name, value in command.folder_variables().items()]


def _launchd(job: str) -> Plan:
    label = f"radar-hooks.{job}"
    path = Path.home() / "Library" / "LaunchAgents" / f"{label}.plist"
    agent: dict[str, object] = {
        "Label": label,
        "ProgramArguments": _argv(job),
        "AbandonProcessGroup": True,
        "EnvironmentVariables": command.folder_variables(),
    }
    if job == _WEEKLY:
        agent["StartCalendarInterval"] = {"Weekday": 1, "Hour": 7, "Minute": 0}
    else:
        agent["StartInterval"] = status.MINUTES[job] * 60
    domain = f"gui/{_user_id()}"
    service = f"{domain}/{label}"
    # `load` exits 0 when it fails. `bootstrap` does not, but refuses a job that was disabled.
    return Plan(
        files={path: plistlib.dumps(agent).decode()},
        on=[["launchctl", "enable", service], ["launchctl", "bootstrap", domain, str(path)]],
        off=[["launchctl", "bootout", service]],
        trial=["launchctl", "kickstart", service],
    )


def _user_id() -> int:
    if sys.platform == "win32":  # only a dry run plans for launchd there
        return 0
    return os.getuid()


def _task_scheduler(job: str) -> Plan:
    python, *args = _argv(job)
    windowless = subprocess.list2cmdline([python.replace("python.exe", "pythonw.exe"), *args])
    when = ["MINUTE", "/MO", str(status.MINUTES[job])]
    if job == _WEEKLY:
        when = ["WEEKLY", "/D", "MON", "/ST", "07:00"]
    task = ["/F", "/TN", f"radar-hooks-{job}"]
    return Plan(
        on=[["schtasks", "/Create", *task, "/TR", windowless, "/SC", *when]],
        off=[["schtasks", "/Delete", *task]],
    )


def _cron(job: str) -> Plan:
    when = f"*/{status.MINUTES[job]} * * * *"
    if job == _WEEKLY:
        when = "0 7 * * 1"
    argv = _argv(job)
    assignments = _assignments()
    if assignments:
        argv = ["env", *assignments, *argv]
    line = shlex.join(argv).replace("%", "\\%")
    return Plan(lines=[f"{when} {line} >/dev/null 2>&1"])


PLANNERS: dict[str, Callable[[str], Plan]] = {
    "systemd": _systemd,
    "launchd": _launchd,
    "schtasks": _task_scheduler,
    "cron": _cron,
}


def detect() -> str:
    native = {"win32": "schtasks", "darwin": "launchd"}.get(sys.platform)
    if native:
        return native
    if shutil.which("systemctl"):
        # Containers and some logins have the program, but no user manager that answers.
        asked = subprocess.run(["systemctl", "--user", "show-environment"], capture_output=True)
        if asked.returncode == 0:
            return "systemd"
    return "cron"
