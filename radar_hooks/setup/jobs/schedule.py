"""Set the jobs up on this machine's scheduler, and take them off again."""

import os
import shlex
import subprocess
import sys
import time
from typing import TypedDict

from radar_hooks import hosts
from radar_hooks.core.errors import RadarError, Refused, cause
from radar_hooks.core.settings import config
from radar_hooks.core.settings.records import Config, Schedule
from radar_hooks.core.store import local
from radar_hooks.setup.jobs import schedulers, status

_TRY_CRON = "Try --scheduler cron."
_TRIAL_JOBS = ("index", "janitor", "sync")  # they open the vault, and cost nothing
_TRIAL_SECONDS = 30


class Changes(TypedDict):
    steps: list[str]
    cron: list[str]  # the lines that the person has to add or remove


class Installed(Changes):
    scheduler: str
    jobs: list[str]
    files: dict[str, str]


def install(
    settings: Config,
    chosen: tuple[str, ...],
    digest_host: str,
    scheduler: str,
    dry_run: bool,
    with_import: bool = False,
) -> Installed:
    jobs = _jobs(settings, chosen, digest_host)
    if with_import and "import" not in jobs:
        jobs.append("import")
    scheduler = scheduler or schedulers.detect()
    result = Installed(scheduler=scheduler, jobs=jobs, steps=[], files={}, cron=[])
    if settings["schedule"].get("scheduler", "cron") != "cron":
        result["steps"] += remove(settings, dry_run)["steps"]
    if not dry_run:  # first, so that `remove` also knows of a set-up that failed midway
        _record(scheduler, jobs, digest_host)
    for job in jobs:
        plan = schedulers.PLANNERS[scheduler](job)
        for path, content in plan.files.items():
            result["steps"].append(f"write {path}")
            result["files"][str(path)] = content
            if not dry_run:
                local.write_bytes(str(path), content.encode(), 0o644)
        for argv in plan.on:
            result["steps"].append(_run(argv, dry_run))
        result["cron"] += plan.lines
    if not dry_run:
        result["steps"] += _try_one(scheduler, jobs)
    return result


def _try_one(scheduler: str, jobs: list[str]) -> list[str]:
    """macOS may refuse a job the folders that the person's terminal can read."""
    job = next((job for job in _TRIAL_JOBS if job in jobs), None)
    if job is None:
        return []
    trial = schedulers.PLANNERS[scheduler](job).trial
    if not trial:
        return []
    status.forget(job)
    step = _run(trial, dry_run=False)
    give_up = time.monotonic() + _TRIAL_SECONDS
    while status.last_run(job) is None and time.monotonic() < give_up:
        time.sleep(0.2)
    run = status.last_run(job)
    if run and run.ok:
        return [step]
    raise RadarError(
        f"the jobs are scheduled, but a trial of `{job}` "
        + (f"failed: {run.detail}" if run else f"gave no result in {_TRIAL_SECONDS} s"),
        "macOS keeps jobs out of Documents, Desktop, iCloud Drive and network drives. Allow it "
        f"if it asks, or give {os.path.realpath(sys.executable)} Full Disk Access in System "
        "Settings. `radar-hooks schedule status` shows whether the jobs work.",
    )


def _jobs(settings: Config, chosen: tuple[str, ...], digest_host: str) -> list[str]:
    jobs = list(chosen)
    if not jobs:
        jobs = ["index", "sync", "janitor"]
        can_restart_service = settings["service"] and settings["restart_command"]
        if settings["watchdog_url"] or can_restart_service:
            jobs.append("watchdog")
    if "watchdog" in jobs and not settings["watchdog_url"] and not settings["service"]:
        raise Refused(
            "there is no service to watch", "First run `radar-hooks config watchdog_url URL`."
        )
    if digest_host:
        jobs.append("digest")
    return jobs


def _record(scheduler: str, jobs: list[str], digest_host: str) -> None:
    schedule = Schedule(scheduler=scheduler, jobs=jobs, since=time.time(), digest_host=digest_host)
    # A timer lacks what the shell's profile sets.
    if digest_host:
        schedule["digest_variables"] = hosts.load(digest_host).moved_folder()
    if "import" in jobs:
        schedule["import_variables"] = {}
        for host in hosts.load_all():
            schedule["import_variables"].update(host.moved_folder())
    schedule["path"] = os.environ.get("PATH", "")
    config.save({**config.stored(), "schedule": schedule})


def remove(settings: Config, dry_run: bool) -> Changes:
    schedule = settings["schedule"]
    result = Changes(steps=[], cron=[])
    for job in schedule.get("jobs", []):
        plan = schedulers.PLANNERS[schedule["scheduler"]](job)
        for argv in plan.off:
            try:
                result["steps"].append(_run(argv, dry_run))
            except RadarError as error:  # most often it was never switched on
                result["steps"].append(f"go on although {error.message}")
        for path in plan.files:
            result["steps"].append(f"remove {path}")
            if not dry_run:
                local.remove(str(path))
        result["cron"] += plan.lines
        if not dry_run:
            status.forget(job)
    if schedule and not dry_run:
        config.save({**config.stored(), "schedule": {}})
    return result


def _run(argv: list[str], dry_run: bool) -> str:
    """Run a scheduler's command, and return the step that describes it."""
    step = f"run {shlex.join(argv)}"
    if dry_run:
        return step
    try:
        done = subprocess.run(argv, capture_output=True, timeout=60, stdin=subprocess.DEVNULL)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise RadarError(f"{argv[0]} could not be run: {cause(error)}", _TRY_CRON) from error
    if done.returncode:
        said = " ".join(done.stderr.decode(errors="replace").split())
        raise RadarError(f"`{shlex.join(argv)}` exited {done.returncode}: {said}", _TRY_CRON)
    return step
