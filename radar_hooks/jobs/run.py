"""Run one scheduled job, and record what really came of it."""

import os
import shutil
import subprocess
import time
from typing import Any

from radar_hooks.base import actor, isolate, local, spawn, text
from radar_hooks.base.actor import Actor
from radar_hooks.base.errors import RadarError
from radar_hooks.base.records import Config
from radar_hooks.catalog import index
from radar_hooks.digest import work_list
from radar_hooks.hosts import registration
from radar_hooks.hosts.spec import HOSTS
from radar_hooks.jobs import status, watchdog
from radar_hooks.operations import dispatch, projects

Json = dict[str, Any]
_DIGEST_PROMPT = "Call the radar `digest` tool and follow its steps until its lists are empty. Only propose; never decide."
_DIGEST_SECONDS = 3600


def _index(config: Config) -> str:
    return text.count(
        isolate.call(index.index, config["vault"], drive=config["vault"])["notes"], "note"
    )


def _sync(config: Config) -> str:
    result = projects.sync(config)
    return "; ".join([f"{result['added']} added", *result["warnings"]])


def _janitor(config: Config) -> str:
    result = dispatch.perform(
        config, Actor("process:janitor", actor.label(config["machine"])), "janitor", {}
    )
    if result["not_repaired"]:
        raise RadarError(result["not_repaired"][0])
    return f"{len(result['repaired'])} repaired, {result['inbox']} in the inbox"


def _watchdog(config: Config) -> str:
    result = watchdog.watch(config)
    if not result["ok"]:
        raise RadarError(f"{result['state']}: {result['problem']}")
    return str(result["state"])


def _open_work(work: Json) -> int:
    return int(work["without_topic_total"]) + sum(
        len(work[name]) for name in ("captures", "topics", "stale")
    )


def _digest(config: Config) -> str:
    """A host's exit code proves nothing, so the work list is compared instead."""
    schedule = config["schedule"]
    if schedule.get("digest_host") not in HOSTS:
        raise RadarError("no digest is set up; run `radar-hooks schedule install --digest HOST`")
    before = isolate.call(work_list.work_list, config["vault"], drive=config["vault"])
    if not _open_work(before):
        return "nothing to digest"
    host, search_path = HOSTS[schedule["digest_host"]], schedule["path"]
    if not (program := shutil.which(host.name, path=search_path)):
        raise RadarError(f"`{host.name}` is not on the PATH")
    # The host finds its settings by these, and so do we.
    os.environ.update(schedule.get("digest_variables", {}))
    server = registration.server_name(host)
    arguments = [word.format(server=server) for word in host.headless]
    try:
        done = subprocess.run(
            [program, *arguments],
            input=_DIGEST_PROMPT.encode(),  # as an argument, a Windows .cmd file would parse it
            capture_output=True,
            timeout=_DIGEST_SECONDS,
            cwd=local.state_path(),
            env={**os.environ, "PATH": search_path},
            creationflags=spawn.NO_WINDOW,
        )
    except subprocess.TimeoutExpired:
        raise RadarError(f"{host.title} did not finish in an hour") from None
    if (
        after := isolate.call(work_list.work_list, config["vault"], drive=config["vault"])
    ) == before:
        said = text.one_line((done.stderr or done.stdout).decode(errors="replace"), 200)
        raise RadarError(
            f"{host.title} exited {done.returncode} and left the work list as it was: {said}"
        )
    return f"{_open_work(before)} items before, {_open_work(after)} after"


def run(config: Config, job: str) -> tuple[bool, str]:
    work = {
        "index": _index,
        "sync": _sync,
        "janitor": _janitor,
        "watchdog": _watchdog,
        "digest": _digest,
    }[job]
    try:
        ok, detail = True, work(config)
    except Exception as error:
        ok, detail = False, isolate.explain(error).message
    status.record(job, ok, detail, time.time())
    return ok, detail
