"""Run one scheduled job, and record what really came of it."""

import os
import time
from collections.abc import Callable
from typing import NamedTuple

from radar_hooks.core import actor, crashes, text
from radar_hooks.core.actor import Actor
from radar_hooks.core.errors import RadarError
from radar_hooks.knowledge.catalog import index
from radar_hooks.operations import git_sync, importing, maintenance, projects
from radar_hooks.operations.perform import perform
from radar_hooks.operations.upkeep import janitor
from radar_hooks.setup.jobs import digest, status, watchdog
from radar_hooks.vault.context import Context


class JobResult(NamedTuple):
    ok: bool
    detail: str


def _index(context: Context) -> str:
    maintenance.update_copy(context)
    report = context.look(index.index)
    return text.count(report["notes"], "note")


def _sync(context: Context) -> str:
    result = projects.sync(context)
    for one in context.vaults():
        if one.is_git_synced:
            git_sync.sync(one, may_yield=True)  # `doctor` and the briefing say what stopped it
    return "; ".join([f"{result['added']} added", *result["warnings"]])


def _janitor(context: Context) -> str:
    who = Actor("process:janitor", actor.label(context.machine))
    result = perform(context.but(actor=who), janitor.run)
    if result["not_repaired"]:
        raise RadarError(result["not_repaired"][0])
    return f"{len(result['repaired'])} repaired, {result['inbox']} in the inbox"


def _watchdog(context: Context) -> str:
    verdict = watchdog.watch(context)
    if not verdict["ok"]:
        raise RadarError(f"{verdict['state']}: {verdict['problem']}")
    return verdict["state"]


def _import(context: Context) -> str:
    os.environ.update(context.config["schedule"].get("import_variables", {}))
    report = importing.run(context, write=True)
    done = f"{len(report['items'])} imported, {report['unchanged']} unchanged"
    if report["problems"]:
        first = report["problems"][0]
        raise RadarError(f"{done}; left out {first['origin']}: {first['cause']}")
    return done


# Each says what it did, or raises.
_JOBS: dict[str, Callable[[Context], str]] = {
    "index": _index,
    "sync": _sync,
    "janitor": _janitor,
    "watchdog": _watchdog,
    "import": _import,
    "digest": digest.run,
}


def run(context: Context, job: str) -> JobResult:
    results = [_attempt(one, job) for one in _vaults_for(context, job)]
    result = JobResult(all(one.ok for one in results), "; ".join(one.detail for one in results))
    status.record(job, result.ok, result.detail, time.time())
    return result


def _vaults_for(context: Context, job: str) -> list[Context]:
    if job == "index":
        return context.vaults()
    if job == "janitor":
        return [one for one in context.vaults() if not one.is_read_only]
    return [context]  # the rest deal with this machine's own projects, memories and service


def _attempt(context: Context, job: str) -> JobResult:
    where = f"{context.vault_name}: " if context.vault_name else ""
    try:
        return JobResult(True, where + _JOBS[job](context))
    except Exception as error:
        return JobResult(False, where + crashes.explain(error).message)
