"""Where was I? Catches up with every source, then answers from the cache."""

import os
import time
from typing import Any

from radar_hooks.base.errors import RadarError, Refused, cause
from radar_hooks.base.records import Config
from radar_hooks.catalog import index, setters
from radar_hooks.projects import activity, cache, collect, identity, merge, registry, resume_point
from radar_hooks.projects.collectors import pages
from radar_hooks.projects.collectors.pages import slug
from radar_hooks.search.store import Index
from radar_hooks.vault import marker
from radar_hooks.vault.marker import Vault

Json = dict[str, Any]


def _read_notes(vault: Vault) -> tuple[dict[str, Json], list[str]]:
    shelf = index.shelf(vault)
    relations = Index(vault.root).relations
    with cache.opened(vault.root) as stored:
        known = stored.notes()
    records = setters.Records(vault, shelf.signatures)
    notes, unreadable = {}, []
    for path, facts in shelf.facts.items():
        if (facts.get("_type") in pages.TYPES or "_planned" in facts) and "deprecated" not in facts:
            try:
                notes[path] = merge.read_note(vault, path, known.get(path), records)
            except (OSError, RadarError) as error:
                unreadable.append(f"{path}: {cause(error)}")
    if notes != known:
        with cache.opened(vault.root) as stored:
            stored.keep_notes(notes)
    return {
        path: merge.with_doubts(note, relations.get(path, {})) for path, (_, note) in notes.items()
    }, unreadable


def remember_notes(root: str) -> None:
    """Fill the notes cache. The briefing has no time to search, so it reads only the pages listed there."""
    _read_notes(marker.reach(root))


def all_points(vault: Vault, own: dict[str, Json], now: float | None, current: str = "") -> Json:
    """`own` is what this machine sees right now; it stands in for what it last published."""
    records, unreadable = activity.read(vault)
    for name, fresh in own.items():
        earlier = [
            r
            for r in records
            if r["project"]["id"] == name and r["machine"].lower() == fresh["machine"].lower()
        ]
        records = [r for r in records if r not in earlier] + [
            activity.updated(earlier[0], fresh) if earlier else fresh
        ]
    records = identity.united(records)
    notes, unread_notes = _read_notes(vault)
    merged, unread_board = merge.merge(vault, records, notes)
    with cache.opened(vault.root) as stored:
        stored.keep_statements({project.id: project.statements for project in merged})
        idle = vault.settings["idle_minutes"]
        found = [
            resume_point.of(
                project,
                stored.statements(project.id),
                now,
                idle,
                current in (project.id, *project.earlier),
            )
            for project in merged
        ]
    for point, project in zip(found, merged, strict=True):
        point["names"], point["earlier_ids"] = sorted(project.names), project.earlier
    return {
        "points": sorted(found, key=lambda point: -point["score"]),
        "unreadable": unreadable + unread_notes + unread_board,
    }


def resume(root: str, settings: Config, cwd: str, name: str = "") -> Json:
    here = registry.around(settings, cwd)
    current = identity.current(here)["id"] if here else ""
    result = all_points(marker.reach(root), collect.observe(root, settings), time.time(), current)
    if name:
        known = ", ".join(point["project"] for point in result["points"]) or "none"
        by_path = registry.around(settings, os.path.join(cwd, name)) if name[0] in "./" else None
        wanted = identity.current(by_path)["id"] if by_path else name.lower()
        result["points"] = [
            point
            for point in result["points"]
            if slug(name) in point["names"] or wanted in (point["id"], *point["earlier_ids"])
        ]
        if not result["points"]:
            raise Refused(f"there is no project {name}", f"Known projects: {known}.")
    return result
