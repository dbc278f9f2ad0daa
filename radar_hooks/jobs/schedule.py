"""Set the jobs up on this machine's scheduler, and take them off again."""

import os
import shlex
import subprocess
import time
from typing import Any

from radar_hooks.base import config, local
from radar_hooks.base.errors import RadarError, Refused, cause
from radar_hooks.base.records import Config
from radar_hooks.hosts.spec import HOSTS
from radar_hooks.jobs import schedulers

Json = dict[str, Any]


def install(
    settings: Config, chosen: tuple[str, ...], digest_host: str, scheduler: str, dry_run: bool
) -> Json:
    watched = settings["watchdog_url"] or (settings["service"] and settings["restart_command"])
    names = list(chosen or ["index", "sync", "janitor", *["watchdog"] * bool(watched)])
    if "watchdog" in names and not (watched or settings["service"]):
        raise Refused(
            "there is no service to watch", "First run `radar-hooks config watchdog_url URL`."
        )
    names += ["digest"] * bool(digest_host)
    scheduler = scheduler or schedulers.detect()
    steps = (
        remove(settings, dry_run)["steps"]
        if settings["schedule"].get("scheduler", "cron") != "cron"
        else []
    )
    if not dry_run:  # first, so that `remove` also knows of a set-up that failed midway
        recorded = {
            "scheduler": scheduler,
            "jobs": names,
            "since": time.time(),
            "digest_host": digest_host,
        }
        if digest_host:  # a timer lacks what the shell's profile sets
            recorded["digest_variables"] = HOSTS[digest_host].moved_folder()
        config.save(
            {**config.stored(), "schedule": {**recorded, "path": os.environ.get("PATH", "")}}
        )
    plans = [schedulers.PLANNERS[scheduler](name) for name in names]
    for plan in plans:
        for path, content in plan.files.items():
            steps.append(f"write {path}")
            if not dry_run:
                local.write_bytes(str(path), content.encode(), 0o644)
        steps += [_run(argv, dry_run) for argv in plan.on]
    files = {str(path): content for plan in plans for path, content in plan.files.items()}
    cron = [line for plan in plans for line in plan.lines]
    return {"scheduler": scheduler, "jobs": names, "steps": steps, "files": files, "cron": cron}


def remove(settings: Config, dry_run: bool) -> Json:
    steps, cron = [], []
    for name in settings["schedule"].get("jobs", ()):
        plan = schedulers.PLANNERS[settings["schedule"]["scheduler"]](name)
        for argv in plan.off:
            try:
                steps.append(_run(argv, dry_run))
            except RadarError as error:  # most often it was never switched on
                steps.append(f"go on although {error.message}")
        steps += [f"remove {path}" for path in plan.files]
        cron += plan.lines
        for path in (
            [] if dry_run else [*map(str, plan.files), local.state_path("jobs", f"{name}.json")]
        ):
            local.remove(path)
    if settings["schedule"] and not dry_run:
        config.save({**config.stored(), "schedule": {}})
    return {"steps": steps, "cron": cron}


def _run(argv: list[str], dry_run: bool) -> str:
    try:
        done = (
            None
            if dry_run
            else subprocess.run(argv, capture_output=True, timeout=60, stdin=subprocess.DEVNULL)
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise RadarError(
            f"{argv[0]} could not be run: {cause(error)}", "Try --scheduler cron."
        ) from error
    if done and done.returncode:
        said = " ".join(done.stderr.decode(errors="replace").split())
        raise RadarError(
            f"`{shlex.join(argv)}` exited {done.returncode}: {said}", "Try --scheduler cron."
        )
    return f"run {shlex.join(argv)}"
