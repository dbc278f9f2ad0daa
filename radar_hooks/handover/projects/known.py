"""Repositories that nobody has registered, but in which a conversation took place.

They are read like registered ones, for answers on this machine alone. Whatever publishes goes by
the config, which does not hold them.
"""

from __future__ import annotations

import os

from radar_hooks.core.errors import Refused
from radar_hooks.core.git import worktrees
from radar_hooks.core.projects import listed
from radar_hooks.core.store import inputs, kinds, local, updates
from radar_hooks.handover.projects import registry

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.core.settings.records import Config
    from radar_hooks.handover.projects.records import LocalProject, StoredStatement

MOST = 20  # `resume` asks git about each


def projects(settings: Config) -> list[LocalProject]:
    """Return them, the latest first. A clone that was deleted was not meant to last."""
    if not settings["find_projects"]:
        return []
    return [project for project in _existing() if project["path"] not in settings["projects"]]


def with_known(settings: Config) -> Config:
    """Return the settings as if all were registered. Never publish with these."""
    for project in projects(settings):
        settings = registry.including(settings, project)
    return settings


def around(settings: Config, folder: str) -> LocalProject | None:
    """Return the registered or known project that the folder belongs to."""
    return registry.around(settings, folder) or registry.around(with_known(settings), folder)


def named_or_added(settings: Config, name: str, folder: str) -> LocalProject:
    """Do as the registry does for a checkpoint, which may name a known project from anywhere."""
    try:
        return registry.named_or_added(settings, name, folder)
    except Refused:
        project = registry.named(with_known(settings), name, folder)
    return registry.named_or_added(settings, project["path"], folder)


def repository_of(settings: Config, folder: str) -> str:
    """Return the repository that a conversation in this unregistered folder makes known, if any."""
    if not settings["find_projects"]:
        return ""
    if os.path.isdir(folder):
        return registry.repository_around(folder)
    project = around(settings, folder)  # a worktree is often removed before its session ends
    return project["path"] if project else ""


def note(settings: Config, project: LocalProject) -> bool:
    """Put the repository first, unless a person has removed it. Tell whether it is known now.

    If another project has its name, it gets a longer one, since notes record it.
    """
    from radar_hooks.handover.projects import identity

    path = kinds.KNOWN_PROJECTS.path()
    with updates.Lock(path):
        removed = _removed()
        added_again = {one["id"] for one in registry.registered(settings)}
        if project["path"] in removed or project["id"] in set(removed) - added_again:
            return False
        name = project["name"]
        project["name"] = identity.told_apart(project, listed(settings))["name"]
        for before in _existing():
            if before["path"] == project["path"]:
                if before["name"].endswith(f"-{name}"):
                    project["name"] = before["name"]
                _carry_session_over(before["id"], project["id"])
        entry = {"id": project["id"], "name": project["name"], "path": project["path"]}
        others = [one for one in _existing() if one["path"] != project["path"]]
        local.write_json(path, {"projects": [entry, *others][:MOST], "removed": removed})
    return True


def _carry_session_over(old_id: str, new_id: str) -> None:
    """A repository's id changes when it gains its first commit or a remote."""
    from radar_hooks.handover.projects import identity

    old = kinds.LAST_SESSION.path(local.key(old_id))
    new = kinds.LAST_SESSION.path(local.key(new_id))
    has_grown = identity.rank(old_id) < identity.rank(new_id)
    if has_grown and os.path.exists(old) and not os.path.exists(new):
        local.write_json(new, local.read_json(old))


def remove(settings: Config, name: str) -> LocalProject:
    """Stop reading a registered or known project, and let no conversation bring it back."""
    project = None
    if os.path.isdir(name):
        project = around(settings, name)
    if not project:
        project = registry.named(with_known(settings), name, "")
    path = kinds.KNOWN_PROJECTS.path()
    with updates.Lock(path):
        removed = {*_removed(), project["path"]}
        if not project["id"].startswith("folder-"):  # a name alone does not tell a second clone
            removed.add(project["id"])
        others = [one for one in _existing() if removed.isdisjoint([one["path"], one["id"]])]
        local.write_json(path, {"projects": others, "removed": sorted(removed)})
    local.remove(_seen_path(project))
    registry.remove(project)
    return project


def keep_seen(project: LocalProject, seen: list[StoredStatement]) -> None:
    """The briefing has no time to ask git, and finds nothing on this project in the vault."""
    local.write_json(_seen_path(project), {"seen": seen})


def last_seen(settings: Config, project: LocalProject) -> list[StoredStatement]:
    if "path" not in project or project["path"] in settings["projects"]:
        return []
    inputs.note_content(_seen_path(project))
    return list(local.read_json(_seen_path(project)).get("seen", []))


def _seen_path(project: LocalProject) -> str:
    return kinds.KNOWN_WORK.path(local.key(project["path"]))


def _existing() -> list[LocalProject]:
    stored = local.read_json(kinds.KNOWN_PROJECTS.path()).get("projects", [])
    return [one for one in stored if worktrees.is_repository(one["path"])]


def _removed() -> list[str]:
    """Return the paths and ids of the projects that were removed."""
    return list(local.read_json(kinds.KNOWN_PROJECTS.path()).get("removed", []))
