"""The briefing's section on the current project.

It follows the rules of `resume`, but asks neither git nor the work orders for news.
"""

import time

from radar_hooks.core import actor, text
from radar_hooks.core.git import worktrees
from radar_hooks.core.store import inputs
from radar_hooks.core.texts import projects as texts
from radar_hooks.core.texts import quoting
from radar_hooks.handover.projects import (
    collect,
    identity,
    known,
    merge,
    project_notes,
    registry,
    resume_point,
    rows,
)
from radar_hooks.handover.projects.project_notes import Relations
from radar_hooks.handover.projects.records import (
    Activity,
    LocalProject,
    ResumePoint,
    StoredStatement,
)
from radar_hooks.handover.projects.shared import activity, activity_files, clocks, unite
from radar_hooks.vault import scope
from radar_hooks.vault.context import Context

_LATEST_PROJECTS = 3
_LONGEST_NAME = 60
_LONGEST_STATEMENT = 240
_LONGEST_PROBLEM = 160


def section(
    context: Context, cwd: str, relations: Relations | None, now: float | None = None
) -> list[str]:
    project = _project_around(context, cwd)
    if not project:
        return []
    return _lines(context, project, relations, now)


def latest(context: Context, relations: Relations | None) -> list[list[str]]:
    """Return a section for each of the projects that were last worked on, on any machine."""
    machine = actor.label(context.machine)
    records, unreadable = activity_files.read(context.vault)
    here = []
    for project in registry.registered(known.with_known(context.config)):
        own = activity.empty(project, machine)
        own["seen"] = _seen_here(context, project)
        records.append(own)
        here.append((project, own))
    records = unite.united(records)
    projects: dict[str, LocalProject] = {}
    for project, own in here:
        projects.setdefault(unite.id_among(records, own), project)
    active_at: dict[str, float] = {}
    for record in records:
        name = record["project"]
        projects.setdefault(name["id"], LocalProject(id=name["id"], name=name["name"]))
        active_at[name["id"]] = max(active_at.get(name["id"], 0), _last_active(record))
    shown = [
        one for one in active_at if not scope.hides_project(context.vault, projects[one]["name"])
    ]
    newest = sorted(shown, key=lambda project_id: -active_at[project_id])[:_LATEST_PROJECTS]
    found = [_lines(context, projects[project_id], relations, None) for project_id in newest]
    found.append([_not_read(problem) for problem in unreadable])
    return [lines for lines in found if lines]


def _last_active(record: Activity) -> float:
    now = time.time()
    times = [one["at"] for one in record["seen"] + record["checkpoints"] + record["ingested"]]
    return max((at for at in times if not clocks.is_ahead(at, now)), default=0)


def _seen_here(context: Context, project: LocalProject) -> list[StoredStatement]:
    return collect.session_statements(project) + known.last_seen(context.config, project)


def _not_read(problem: str) -> str:
    return f"Could not read {text.one_line(problem, _LONGEST_PROBLEM)}"


def _lines(
    context: Context, project: LocalProject, relations: Relations | None, now: float | None
) -> list[str]:
    point = quick_point(context, identity.current(project), relations, now)
    language = context.vault.settings["language"]
    lines = []
    for row in rows.rows(point, language):
        lines.append(rows.line(row.label, row.statement, _LONGEST_STATEMENT))
    for problem in point["unreadable"]:
        lines.append(_not_read(problem))
    if relations is None:
        lines.append("Could not read the project's notes without the index")
    if not lines:
        return []
    name = text.one_line(project["name"], _LONGEST_NAME)
    return quoting.block(language, texts.BRIEFING_HEADING.say(language, name=name), lines)


def quick_point(
    context: Context,
    project: LocalProject,
    relations: Relations | None,
    now: float | None = None,
) -> ResumePoint:
    """Return the project's point from what is published, cached, or left by the last session."""
    vault = context.vault
    own = activity.empty(project, actor.label(context.machine))
    own["seen"] = _seen_here(context, project)
    records, unreadable = activity_files.around(vault, own)
    (wanted,) = merge.named_in(records).values()
    notes = {}
    if relations is not None:  # without them a superseded page would pass for fact
        notes = project_notes.for_caller(
            vault, project_notes.read_quickly(vault, wanted), relations
        )
    points = resume_point.ranked(vault, records, notes, now or time.time(), wanted.id)["points"]
    (point,) = [one for one in points if one["id"] == wanted.id]
    point["unreadable"] = unreadable + point["unreadable"]
    return point


def _project_around(context: Context, cwd: str) -> LocalProject | None:
    """A clone that is not registered here yet is only asked for its name."""
    if not cwd:
        return None
    project = known.around(context.config, cwd)
    if project:
        return project
    top = worktrees.repository_of(cwd)
    if not top or not inputs.names(context.vault.path(activity.FOLDER)):
        return None
    return registry.identify(top)
