"""The projects registered on this machine. Collectors read nothing else."""

from __future__ import annotations

import os

from radar_hooks.base import config, local, worktrees
from radar_hooks.base.errors import Refused
from radar_hooks.base.fastjson import Json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.base.records import Config

ORDERS_FILE = ".radar-orders.jsonl"
_WORKTREES_KEPT = 200


def registered(settings: Config) -> list[Json]:
    """Each with its `path` here, and the `id` and `name` that it has everywhere."""
    return [{**project, "path": path} for path, project in settings["projects"].items()]


def around(settings: Config, folder: str) -> Json | None:
    """The project that holds the folder, or of which it is a worktree.

    Its `checkout` is the working tree in which the folder lies, and so says what HEAD means there.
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
            project = project or _of_worktree(list(by_path.values()), place)
        elif not project and not os.path.exists(place):
            project = by_path.get(_worktrees().get(place, ""))
        if project:
            return {**project, "checkout": checkout or project["path"]}
        if place == os.path.dirname(place):
            break
        place = os.path.dirname(place)
    return None


def _of_worktree(candidates: list[Json], top: str) -> Json | None:
    shared = os.path.normcase(worktrees.shared_folder(top))
    for project in candidates:
        if os.path.normcase(worktrees.shared_folder(project["path"])) == shared:
            _remember_worktree(top, os.path.normcase(project["path"]))
            return project
    return None


def _worktrees() -> dict[str, str]:
    return local.read_json(local.state_path("worktrees.json"))


def _remember_worktree(top: str, project_path: str) -> None:
    """A session often ends after its worktree was removed, when git no longer tells whose it was."""
    known = _worktrees()
    if known.get(top) == project_path:
        return
    recent = dict(list(known.items())[-_WORKTREES_KEPT:])
    try:
        local.write_json(local.state_path("worktrees.json"), {**recent, top: project_path})
    except OSError:
        pass  # a sandbox may forbid it, and the caller has its answer


def named(settings: Config, name: str, folder: str) -> Json:
    """By name or absolute path, or else the one that holds the folder."""
    if os.path.isabs(name):
        name, folder = "", name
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


def _is_called(project: Json, name: str) -> bool:
    from radar_hooks.base import git_remotes

    if name.lower() == project["name"].lower():
        return True
    return git_remotes.canonical(name.lower()) == git_remotes.canonical(project["id"].lower())


def _clone_of(project: Json, folder: str) -> str:
    """The working tree around the folder, if it is another clone of the project's repository."""
    from radar_hooks.base import git
    from radar_hooks.projects import identity as lineage

    top = worktrees.top_of(folder) if folder else None
    if not top:
        return ""
    try:
        same = git.identity(top) == lineage.latest_id(lineage.current(project))
    except git.Distrusted:
        return ""
    return top if same else ""


def identify(path: str) -> Json:
    """What the folder would be registered as. A worktree stands for its main folder."""
    from radar_hooks.base import git

    top = worktrees.top_of(path)
    identity = ""
    if top:
        path = worktrees.main_of(top)
        identity = git.identity(path)
    if identity and not git.place_of(identity):
        git.settle(path, identity)
    name = identity.rpartition("/")[2] if "/" in identity else os.path.basename(path)
    return {"path": path, "id": identity or f"folder-{name.lower()}", "name": name}


def _grew_from(old: str, project: Json) -> bool:
    from radar_hooks.projects import identity as lineage

    if lineage.rank(old) == lineage.FOLDER:
        return lineage.rank(project["id"]) > lineage.FOLDER
    if lineage.latest_id(lineage.current({**project, "id": old})) == project["id"]:
        return True
    return old == lineage.current(project).get("root")


def add(path: str, name: str = "", orders: str = "") -> Json:
    from radar_hooks.base import git

    if not os.path.isdir(path := os.path.realpath(os.path.expanduser(path))):
        raise Refused(
            f"cannot add {path}: there is no such folder", "Name the project's working folder."
        )
    values, project = config.stored(), identify(path)
    before = values.setdefault("projects", {}).get(project["path"], {})
    project["name"] = name or before.get("name") or project["name"]
    project["orders"] = os.path.abspath(orders) if orders else before.get("orders", "")
    entry = {key: project[key] for key in ("id", "name", "orders")}
    if before and _grew_from(before["id"], project):
        entry["id"] = before["id"]  # the link to what was published under it
    values["projects"][project["path"]] = entry
    config.save(values)
    project["warnings"] = []
    if not project["id"].startswith("folder-"):
        git.settle(project["path"], project["id"])
        if git.is_false_root(project["path"], project["id"]):
            project["warnings"].append(
                "this clone is shallow and its origin is out of reach, so other machines will take it "
                "for another project until you run `git fetch --unshallow`"
            )
    return project


def remove(name: str) -> Json:
    values = config.complete(config.stored())
    project = around(values, name) if os.path.isdir(name) else None
    project = project or named(values, name, "")
    config.save(
        {
            **config.stored(),
            "projects": {p: v for p, v in values["projects"].items() if p != project["path"]},
        }
    )
    return project
