"""Where was I? Catch up with every source, and say where each project stands."""

import os
import time
from collections.abc import Mapping
from typing import Any

from radar_hooks.core.errors import RadarError, Refused, cause
from radar_hooks.core.git import worktrees
from radar_hooks.core.settings.records import Config
from radar_hooks.handover.projects import (
    collect,
    identity,
    known,
    project_notes,
    registry,
    resume_point,
)
from radar_hooks.handover.projects.collectors import pages
from radar_hooks.handover.projects.records import Activity, NoteContent, Resumed, ResumePoint
from radar_hooks.handover.projects.shared import activity, activity_files, unite
from radar_hooks.handover.projects.shared.activity_files import Found
from radar_hooks.index.build import indexer
from radar_hooks.index.store import Index
from radar_hooks.knowledge.catalog import index, setters
from radar_hooks.vault import scope
from radar_hooks.vault.context import Context
from radar_hooks.vault.copies.privacy import Privacy
from radar_hooks.vault.marker import Vault


def resume(context: Context, name: str = "") -> Resumed:
    collect.note_unended(context)
    settings = known.with_known(context.config)
    current_id = _id_around(settings, context.folder)
    vault = context.vault
    found = with_own(activity_files.read(vault), observe_here(context))
    result = points_of(vault, found, time.time(), current_id, for_caller=True)
    if name:
        result["points"] = _points_named(result["points"], name, settings, context.folder)
    result["unregistered"] = _how_to_share(result["points"], context.config)
    return result


def observe_here(context: Context) -> dict[str, Activity]:
    """Observe the known projects too. The result is for this machine alone."""
    return collect.observe(context.but(config=known.with_known(context.config)))


def _how_to_share(points: list[ResumePoint], settings: Config) -> dict[str, str]:
    paths = {identity.current(one)["id"]: one["path"] for one in known.projects(settings)}
    found = {}
    for point in points:
        for project_id in paths.keys() & {point["id"], *point["earlier_ids"]}:
            found[point["id"]] = (
                f"What happens in {paths[project_id]} stays on this machine. "
                "To share it, make a checkpoint or run `radar-hooks project add .` there."
            )
    return found


def all_points(vault: Vault) -> Resumed:
    """Return every project's point as it is published, for no time in particular."""
    return points_of(vault, with_own(activity_files.read(vault), {}), None)


def shared_points(vault: Vault, now: float | None) -> Resumed:
    """Return the points for a page, to which private notes add nothing."""
    published = with_own(activity_files.read(vault), {})
    return points_of(vault, published, now, privacy=Privacy(vault), for_caller=True)


def with_own(published: Found, own: dict[str, Activity]) -> Found:
    """Bring this machine's records up to date, and give each project's records one id."""
    records = published.records
    for observation in own.values():
        records = activity.with_observation(records, observation)
    return Found(unite.united(records), published.unreadable)


def points_of(
    vault: Vault,
    found: Found,
    now: float | None,
    current_id: str = "",
    privacy: Privacy | None = None,
    for_caller: bool = False,
) -> Resumed:
    notes, unread_notes = read_notes(vault, privacy, for_caller)
    result = resume_point.ranked(vault, found.records, notes, now, current_id)
    result["unreadable"] = found.unreadable + unread_notes + result["unreadable"]
    if for_caller:
        points = result["points"]
        result["points"] = [one for one in points if not scope.hides_project(vault, one["project"])]
    return result


def remember_notes(context: Context) -> None:
    """Fill the cache of notes. The briefing has no time to search, and reads only those."""
    read_notes(context.vault)


def read_notes(
    vault: Vault, privacy: Privacy | None = None, for_caller: bool = False
) -> tuple[dict[str, NoteContent], list[str]]:
    indexed = index.note_set(vault)
    relations: project_notes.Relations = Index(vault.root).relations
    cached = project_notes.cached(vault)
    records = setters.Records(vault, indexed.signatures)
    is_left_out = indexer.left_out(vault)  # a template for project pages is no project
    notes = {}
    unreadable = []
    for path, facts in indexed.facts.items():
        is_about_project = facts.get("_type") in pages.TYPES or "_planned" in facts
        if not is_about_project or "deprecated" in facts or is_left_out(path):
            continue
        try:
            notes[path] = project_notes.read_note(vault, path, cached.get(path), records)
        except (OSError, RadarError) as error:
            is_private = privacy and privacy.is_private(path)
            if not is_private and not (for_caller and indexed.hides(path)):
                unreadable.append(f"{path}: {cause(error)}")
    project_notes.remember(vault, notes)
    if privacy:
        notes = {path: note for path, note in notes.items() if not privacy.is_private(path)}
        relations = {path: _without_private(relations.get(path, {}), privacy) for path in notes}
    if for_caller:
        return project_notes.for_caller(vault, notes, relations), unreadable
    return project_notes.with_doubts(notes, relations), unreadable


def _without_private(flags: Mapping[str, Any], privacy: Privacy) -> Mapping[str, Any]:
    if "conflicts" not in flags:
        return flags
    others = ["a private note" if privacy.is_private(path) else path for path in flags["conflicts"]]
    return {**flags, "conflicts": others}


def _id_around(settings: Config, folder: str) -> str:
    project = registry.around(settings, folder)
    if not project:
        return ""
    return identity.current(project)["id"]


def _id_of_clone(folder: str) -> str:
    """A clone that is not registered here is only asked for its name."""
    top = worktrees.repository_of(os.path.realpath(folder))
    if not top:
        return ""
    return registry.identify(top)["id"]


def _points_named(
    points: list[ResumePoint], name: str, settings: Config, cwd: str
) -> list[ResumePoint]:
    wanted_id = name.lower()
    if name.startswith((".", "/")):
        folder = os.path.join(cwd, name)
        if os.path.isabs(folder):  # a caller on another machine has no folder here
            wanted_id = _id_around(settings, folder) or _id_of_clone(folder) or wanted_id
    found = []
    for point in points:
        if pages.slug(name) in point["names"] or wanted_id in (point["id"], *point["earlier_ids"]):
            found.append(point)
    if not found:
        names = ", ".join(point["project"] for point in points) or "none"
        raise Refused(f"there is no project {name}", f"Known projects: {names}.")
    return found
