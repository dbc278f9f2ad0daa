"""The briefing's section on the current project, read straight from the vault."""

import contextlib
import time
from typing import Any

from radar_hooks.base import actor, git, local, text
from radar_hooks.base.errors import RadarError
from radar_hooks.base.records import Config
from radar_hooks.projects import activity, cache, collect, identity, merge, registry, resume_point
from radar_hooks.vault.marker import Vault

Json = dict[str, Any]


def _project(vault: Vault, config: Config, cwd: str) -> Json | None:
    """A clone that is not registered here yet is only asked for its name."""
    if project := registry.around(config, cwd):
        return project
    top = git.top_of(cwd) if cwd else None
    if not top or not local.names(vault.path(activity.FOLDER)):
        return None
    return registry.identify(top)


def section(vault: Vault, config: Config, cwd: str, relations: Json | None) -> list[str]:
    """Without the index's relations a superseded page would pass for fact, so no page is read."""
    if not (project := _project(vault, config, cwd)):
        return []
    project = identity.current(project)
    own = {
        **activity.empty(project, actor.label(config["machine"])),
        "seen": collect.session_statements(project),
    }
    records, unreadable = activity.around(vault, own)
    (wanted,) = merge.named_in(records).values()
    with cache.opened(vault.root, patience=0.05) as stored:
        known = stored.notes()
    notes: dict[str, Json] = {}
    for path, entry in sorted(known.items(), key=lambda item: not item[1][1]["page"]):
        if relations is not None and merge.belongs(entry[1], wanted) and len(notes) < 12:
            with contextlib.suppress(OSError, RadarError):
                notes[path] = merge.with_doubts(
                    merge.read_note(vault, path, entry)[1], relations.get(path, {})
                )
                wanted.names.update(entry[1]["names"] if entry[1]["page"] else ())
    merged, _ = merge.merge(vault, records, notes)
    found = sorted(merged[0].statements, key=lambda statement: -statement.at)
    point = resume_point.of(merged[0], found, time.time(), vault.settings["idle_minutes"])
    german = vault.settings["language"] == "de"
    lines = [resume_point.line(label, one, 240) for label, one in resume_point.rows(point, german)]
    lines += [
        f"Could not read {text.one_line(what, 160)}" for what in unreadable + point["unreadable"]
    ]
    if relations is None:
        lines.append("Could not read the project's notes without the index")
    name = text.one_line(project["name"], 60)
    lead = (
        f"Stand von {name} (nur `confirmed` ist Tatsache"
        if german
        else f"Where {name} stands (only `confirmed` is fact"
    )
    return (
        [f"{lead}; `resume`, `checkpoint TEXT --commit HEAD --next TEXT`):", *lines]
        if lines
        else []
    )
