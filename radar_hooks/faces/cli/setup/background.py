import contextlib
import json
import os
import sys
import time
from collections.abc import Callable

import click

from radar_hooks.core import crashes, outcomes
from radar_hooks.core.errors import BadConfig, NotWritten, RadarError, Unreachable
from radar_hooks.core.store import failed_jobs, kinds
from radar_hooks.runtime import client
from radar_hooks.vault.context import Context

# These only delay the job, and the hooks report them for just as long as they last.
_REPORTED_BY_HOOKS: dict[str, tuple[type[RadarError], ...]] = {
    "index": (Unreachable, BadConfig),
    "outbox": (Unreachable,),
}
_NICENESS = 10
_SECONDS_TO_WAIT_FOR_THE_INDEX = 20


@click.command("background", hidden=True)
@click.argument("job")
@click.argument("root")
@click.argument("details", default="[]")
def command(job: str, root: str, details: str) -> None:
    """What hooks start detached. Nobody sees its output, so a failure goes to the briefing."""
    if sys.platform != "win32":
        os.nice(_NICENESS)
        os.environ[client.COLD_VARIABLE] = "1"  # only a child of ours is as nice
    if job == "checkpoint":
        _attempt(job, job, root, lambda: _close_session(root, details))
    elif job == "outbox":
        _attempt(job, job, root, lambda: _empty_outbox(root))
    elif job == "git":
        _share(root, is_wanted=True)
    else:
        if kinds.is_copy(root):
            _follow_service(root)
        _attempt("grants", "grants", root, lambda: _follow_ignore(root))
        _attempt(job, "index", root, lambda: _refresh(job, root, details))
        _share(root, is_wanted=any(json.loads(details)))  # only a new conversation names a folder


def _attempt(job: str, kind: str, root: str, work: Callable[[], None]) -> None:
    started = time.monotonic()
    try:
        work()
    except Exception as error:
        failure = crashes.explain(error)
        if not isinstance(failure, _REPORTED_BY_HOOKS.get(kind, ())):
            failed_jobs.note(root, kind, failure.message)
        milliseconds = (time.monotonic() - started) * 1000
        outcomes.record(job, failure.outcome, time.time(), milliseconds, {"error": failure.message})
    else:
        failed_jobs.clear(root, kind)


def _as_for_hooks(root: str) -> Context:
    """A project's variables must not redirect what is published or briefed."""
    return Context.load(environment=False).but(root=root)


def _as_for_commands(root: str) -> Context:
    """A write can start a job too, also where RADAR_VAULT stands in for a config."""
    return Context.load().but(root=root)


def _share(root: str, is_wanted: bool) -> None:
    """A sync keeps its own record of what stopped it."""
    with contextlib.suppress(RadarError):  # the hooks report a missing config or drive
        context = _as_for_commands(root)
        if context.is_git_synced:
            from radar_hooks.operations import git_sync

            if is_wanted or git_sync.is_due(root, time.time()):
                git_sync.sync(context, may_yield=True)
        elif is_wanted:
            from radar_hooks.knowledge.git import standing

            context.look(standing.ask_remote)


def _follow_service(root: str) -> None:
    """An update keeps its own record of what stopped it."""
    from radar_hooks.operations import maintenance

    with contextlib.suppress(RadarError):
        maintenance.update_copy(_as_for_commands(root), wait=0)
        if kinds.OUTBOX.files(root):  # the service is back
            _attempt("outbox", "outbox", root, lambda: _empty_outbox(root))


def _follow_ignore(root: str) -> None:
    from radar_hooks.setup.install import withdrawal

    withdrawal.follow_ignore(_as_for_commands(root))


def _refresh(job: str, root: str, details: str) -> None:
    _update_index(job, root)
    _attempt("project", "project", root, lambda: _notice_project(root, *json.loads(details)))
    _prepare_briefing(root, *json.loads(details))


def _notice_project(root: str, cwd: str = "") -> None:
    """This comes at the start too, since a terminal that is closed ends no session."""
    if not cwd:
        return
    from radar_hooks.operations import projects

    with contextlib.suppress(BadConfig):  # the hooks report it
        projects.notice(_as_for_hooks(root), cwd)


def _close_session(root: str, details: str) -> None:
    from radar_hooks.operations import projects

    project, event = json.loads(details)
    if not project:
        project = projects.notice(_as_for_hooks(root), event["folder"])
    if not project:
        return
    projects.close_session(_as_for_hooks(root), project, event)
    _prepare_briefing(root, project["path"])


def _prepare_briefing(root: str, cwd: str = "") -> None:
    from radar_hooks.hooks.briefing import ahead

    with contextlib.suppress(BadConfig):  # without a config there are no hooks to brief
        _as_for_hooks(root).but(folder=cwd).look(ahead.prepare)


def _empty_outbox(root: str) -> None:
    from radar_hooks.operations import maintenance

    report = maintenance.empty_outbox(_as_for_hooks(root))
    if report["waiting"] and report.get("warnings"):
        raise NotWritten(report["warnings"][-1])


def _update_index(job: str, root: str) -> None:
    from radar_hooks.handover.projects import resume
    from radar_hooks.knowledge.catalog import index

    context = _as_for_commands(root)
    if job == "rebuild":  # it does so only if the index really is damaged
        report = context.look(index.repair, _SECONDS_TO_WAIT_FOR_THE_INDEX)
    elif job == "refresh":  # it yields to one that is running, while the others must not be lost
        report = context.look(index.index, rebuild=False, wait=0)
    else:
        report = context.look(index.index, rebuild=False, wait=_SECONDS_TO_WAIT_FOR_THE_INDEX)
    has_changed = report.get("added") or report.get("changed") or report.get("removed")
    if has_changed or (report and not os.path.exists(kinds.PROJECT_NOTES.path(root))):
        context.look(resume.remember_notes)
