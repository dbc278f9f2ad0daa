"""The projects registered on this machine. Nothing is published about any other."""

from __future__ import annotations

import os

from radar_hooks.core.errors import Refused
from radar_hooks.core.git import worktrees
from radar_hooks.core.settings import config
from radar_hooks.core.store import kinds, local

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.core.settings.records import Config, ProjectEntry
    from radar_hooks.handover.projects.records import LocalProject

ORDERS_FILE = ".radar-orders.jsonl"
_WORKTREES_KEPT = 200


def registered(settings: Config) -> list[LocalProject]:
    """Return each project with its `path` here, and the `id` and `name` that it has everywhere."""
    return [
        {"id": entry["id"], "name": entry["name"], "orders": entry.get("orders", ""), "path": path}
        for path, entry in settings["projects"].items()
    ]


def including(settings: Config, project: LocalProject) -> Config:
    """Return the settings as they are now that the project has been added."""
    entry: ProjectEntry = {
        "id": project["id"],
        "name": project["name"],
        "orders": project.get("orders", ""),
    }
    return {**settings, "projects": {**settings["projects"], project["path"]: entry}}


def around(settings: Config, folder: str) -> LocalProject | None:
    """Return the project that holds the folder, or of which it is a worktree.

    Its `checkout` is the working tree in which the folder lies.
    """
    if not folder:
        return None
    by_path = {os.path.normcase(project["path"]): project for project in registered(settings)}
    place = os.path.realpath(folder)
    checkout = ""
    while by_path:
        project = by_path.get(os.path.normcase(place))
        if os.path.exists(os.path.join(place, ".git")):
            checkout = checkout or place
            project = project or _project_of_worktree(list(by_path.values()), place)
        elif not project and not os.path.exists(place):
            project = by_path.get(_worktrees().get(place, ""))
        if project:
            return {**project, "checkout": checkout or project["path"]}
        if place == os.path.dirname(place):
            break
        place = os.path.dirname(place)
    return None


def _project_of_worktree(candidates: list[LocalProject], top: str) -> LocalProject | None:
    shared = os.path.normcase(worktrees.shared_folder(top))
    for project in candidates:
        if os.path.normcase(worktrees.shared_folder(project["path"])) == shared:
            _remember_worktree(top, os.path.normcase(project["path"]))
            return project
    return None


def _worktrees() -> dict[str, str]:
    return local.read_json(kinds.WORKTREES.path())


def _remember_worktree(top: str, project_path: str) -> None:
    """A session often ends after its worktree was removed, when git no longer knows it."""
    known = _worktrees()
    if known.get(top) == project_path:
        return
    recent = dict(list(known.items())[-_WORKTREES_KEPT:])
    try:
        local.write_json(kinds.WORKTREES.path(), {**recent, top: project_path})
    except OSError:
        pass  # a sandbox may forbid it, and the caller has its answer


def named(settings: Config, name: str, folder: str) -> LocalProject:
    """Find a project by name or absolute path. Without a name, take the folder's."""
    if os.path.isabs(name):
        folder = name
        name = ""
    here = around(settings, folder)
    if here and (not name or _is_called(here, name)):
        return here
    for project in registered(settings):
        if name and _is_called(project, name):
            return {**project, "checkout": _clone_of(project, folder) or project["path"]}
    raise Refused(
        f"{name or folder} is no registered project",
        "Register it with `radar-hooks project add PATH`.",
    )


def named_or_added(settings: Config, name: str, folder: str) -> LocalProject:
    """Do as `named` does, but register the repository around the folder if that is meant."""
    try:
        return named(settings, name, folder)
    except Refused:
        if os.path.isabs(name):
            folder = name
            name = ""
        top = repository_around(folder)
        if not top or (name and not _is_called(identify(top), name)):
            raise
    project = add(top)
    project["checkout"] = top
    project["is_new"] = True
    return project


def repository_around(folder: str) -> str:
    """A home folder that is kept in git does not count, or every folder would belong to it."""
    if not folder or not os.path.isdir(folder):
        return ""
    top = worktrees.top_of(os.path.realpath(folder))
    if not top or top == os.path.realpath(os.path.expanduser("~")):
        return ""
    return top


def _is_called(project: LocalProject, name: str) -> bool:
    from radar_hooks.core.git import remotes

    if name.lower() == project["name"].lower():
        return True
    return remotes.canonical(name.lower()) == remotes.canonical(project["id"].lower())


def _clone_of(project: LocalProject, folder: str) -> str:
    """Return the working tree around the folder, if it is another clone of the project."""
    from radar_hooks.core.git import git
    from radar_hooks.handover.projects import identity

    if not folder:
        return ""
    top = worktrees.top_of(folder)
    if not top:
        return ""
    try:
        if git.identity(top) == identity.latest_id(identity.current(project)):
            return top
    except git.Distrusted:
        pass
    return ""


def identify(path: str) -> LocalProject:
    """Return what the folder would be registered as. A worktree stands for its main folder."""
    from radar_hooks.core.git import git

    top = worktrees.top_of(path)
    project_id = ""
    if top:
        path = worktrees.main_of(top)
        project_id = git.identity(path)
    if project_id and not git.place_of(project_id):
        git.settle(path, project_id)
    name = os.path.basename(path)
    if "/" in project_id:
        name = project_id.rpartition("/")[2]
    return {"path": path, "id": project_id or f"folder-{name.lower()}", "name": name}


def _grew_from(old: str, project: LocalProject) -> bool:
    from radar_hooks.handover.projects import identity

    if identity.rank(old) == identity.FOLDER:
        return identity.rank(project["id"]) > identity.FOLDER
    if identity.latest_id(identity.current({**project, "id": old})) == project["id"]:
        return True
    return old == identity.current(project).get("root")


def add(path: str, name: str = "", orders: str = "") -> LocalProject:
    from radar_hooks.core.git import git

    path = os.path.realpath(os.path.expanduser(path))
    if not os.path.isdir(path):
        raise Refused(
            f"cannot add {path}: there is no such folder", "Name the project's working folder."
        )
    values = config.stored()
    project = identify(path)
    before = values.setdefault("projects", {}).get(project["path"], {})
    project["name"] = name or before.get("name") or project["name"]
    project["orders"] = before.get("orders", "")
    if orders:
        project["orders"] = os.path.abspath(orders)
    stored_id = project["id"]
    if before and _grew_from(before["id"], project):
        stored_id = before["id"]  # the link to what was published under it
    values["projects"][project["path"]] = {
        "id": stored_id,
        "name": project["name"],
        "orders": project["orders"],
    }
    config.save(values)
    project["warnings"] = []
    if not project["id"].startswith("folder-"):
        git.settle(project["path"], project["id"])
        if git.is_false_root(project["path"], project["id"]):
            project["warnings"].append(
                "this clone is shallow and its origin is out of reach, so other machines will "
                "take it for another project until you run `git fetch --unshallow`"
            )
    return project


def remove(project: LocalProject) -> None:
    stored = config.stored()
    if stored.get("projects", {}).pop(project["path"], None):
        config.save(stored)
