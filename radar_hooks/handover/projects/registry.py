"""The projects registered on this machine. Nothing is published about any other."""

from __future__ import annotations

import os

from radar_hooks.core.errors import Refused
from radar_hooks.core.git import worktrees
from radar_hooks.core.projects import around as around
from radar_hooks.core.projects import listed
from radar_hooks.core.projects import registered as registered
from radar_hooks.core.projects import repository_around as repository_around
from radar_hooks.core.settings import config

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.core.settings.records import Config, ProjectEntry
    from radar_hooks.handover.projects.records import LocalProject

ORDERS_FILE = ".radar-orders.jsonl"


def including(settings: Config, project: LocalProject) -> Config:
    """Return the settings as they are now that the project has been added."""
    entry: ProjectEntry = {
        "id": project["id"],
        "name": project["name"],
        "orders": project.get("orders", ""),
    }
    return {**settings, "projects": {**settings["projects"], project["path"]: entry}}


def named(settings: Config, name: str, folder: str) -> LocalProject:
    """Find a project by name or absolute path. Without a name, take the folder's."""
    if os.path.isabs(name):
        folder = name
        name = ""
    here = around(settings, folder)
    if here and (not name or _is_called(here, name)):
        return here
    called = [project for project in registered(settings) if name and _is_called(project, name)]
    if called:
        _refuse_namesakes(called, name)
        return {**called[0], "checkout": _clone_of(called[0], folder) or called[0]["path"]}
    raise Refused(
        f"{name or folder} is no registered project",
        "Register it with `radar-hooks project add PATH`.",
    )


def _refuse_namesakes(called: list[LocalProject], name: str) -> None:
    from radar_hooks.handover.projects import identity

    if len(called) > 1 and not all(identity.is_same(called[0], other) for other in called[1:]):
        paths = ", ".join(project["path"] for project in called)
        raise Refused(f"several projects are called {name}", f"Give its path: {paths}.")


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

    top = worktrees.repository_of(path)
    if worktrees.is_repository(path):
        top = path
    project_id = ""
    if top:
        path = worktrees.lasting_folder(top)
        project_id = git.identity(path)
        if project_id and not git.place_of(project_id):
            git.settle(top, project_id)
    name = os.path.basename(path)
    if path == worktrees.git_folder(path):  # bare, as in `shop.git` or `shop/.bare`
        name = name.removesuffix(".git").removesuffix(".bare")
        name = name or os.path.basename(os.path.dirname(path))
    if "/" in project_id:
        name = project_id.rpartition("/")[2]
    return {"path": path, "id": project_id or f"folder-{name.lower()}", "name": name}


def _identify_given(path: str, name: str) -> LocalProject:
    """A folder inside a repository stands for all of it, unless it is a package or gets a name."""
    from radar_hooks.handover.projects import identity

    project = identify(path)
    top = worktrees.repository_of(path)
    if not top or worktrees.is_repository(path):
        return project
    in_main = worktrees.main_of(top) + path.removeprefix(top)
    is_registered = in_main in config.stored().get("projects", {})
    if not (name or is_registered or identity.is_package(path)):
        return project
    return {
        "path": in_main if os.path.isdir(in_main) else path,
        "id": identity.of_package(project["id"], top, path),
        "name": os.path.basename(path),
    }


def _grew_from(old: str, project: LocalProject) -> bool:
    from radar_hooks.handover.projects import identity

    if identity.rank(old) == identity.FOLDER:
        return identity.rank(project["id"]) > identity.FOLDER
    if identity.latest_id(identity.current({**project, "id": old})) == project["id"]:
        return True
    return old == identity.current(project).get("root")


def add(path: str, name: str = "", orders: str = "") -> LocalProject:
    from radar_hooks.core.git import git
    from radar_hooks.handover.projects import identity

    path = os.path.realpath(os.path.expanduser(path))
    if not os.path.isdir(path):
        raise Refused(
            f"cannot add {path}: there is no such folder", "Name the project's working folder."
        )
    values = config.stored()
    found = _identify_given(path, name)
    project = identity.told_apart(found, listed(config.complete(config.stored())))
    before = values.setdefault("projects", {}).get(project["path"], {})
    is_split_off = project["id"] not in (found["id"], before.get("id"))
    if not is_split_off:
        name = name or before.get("name", "")
    project["name"] = name or project["name"]
    project["orders"] = before.get("orders", "")
    beside = os.path.join(path, ORDERS_FILE)
    is_bare = project["path"] == worktrees.git_folder(project["path"])
    if is_bare and not project["orders"] and os.path.exists(beside):
        project["orders"] = beside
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
