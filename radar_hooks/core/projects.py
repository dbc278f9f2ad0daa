"""Which project a folder is in, and what it is called. Hooks import this, so it starts no git."""

from __future__ import annotations

import os

from radar_hooks.core import folding
from radar_hooks.core.git import worktrees
from radar_hooks.core.store import kinds, local

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from radar_hooks.core.settings.records import Config
    from radar_hooks.handover.projects.records import LocalProject

_WORKTREES_KEPT = 200


def plain(name: str) -> str:
    """`My Shop`, `my-shop` and `example.org/team/my_shop` are one project."""
    return "".join(filter(str.isalnum, folding.fold(_last_part(name))))


def _last_part(name: str) -> str:
    return name.replace("\\", "/").rstrip("/").rpartition("/")[2].removesuffix(".git")


def overlap(some: Iterable[str], others: Iterable[str]) -> bool:
    """Say whether both lists name one project."""
    return bool(set(map(plain, some)).intersection(map(plain, others)) - {""})


def names(settings: Config, folder: str) -> list[str]:
    """Return the names of the folder's project, which need not be registered."""
    project = around(settings, folder)
    top = repository_around(folder)
    if not project and not top:
        return []
    others = listed(settings)
    aliases = []
    remote = ""
    if top:
        main = worktrees.lasting_folder(top)
        remote = _remote(top)
        project = project or _entry_of(others, main, remote)
        aliases = [remote, worktrees.shared_folder(top).removesuffix(".git").removesuffix(".bare")]
    own = []
    if project:
        own = [project["name"], *[one["name"] for one in others if one["id"] == project["id"]]]
        aliases += [project["id"], project["path"]]
    # Two clients may each have a `backend`. The name is that of the one which got it first.
    taken = [one["name"] for one in others if _is_another(one, project, remote)]
    free = [_last_part(alias) for alias in aliases if alias and not overlap([alias], taken)]
    return list(dict.fromkeys(own + free))


def listed(settings: Config) -> list[LocalProject]:
    """Return the registered projects, and the repositories that conversations have made known."""
    known = local.read_json(kinds.KNOWN_PROJECTS.path()).get("projects", [])
    unregistered = [one for one in known if one["path"] not in settings["projects"]]
    return registered(settings) + [one for one in unregistered if os.path.isdir(one["path"])]


def _entry_of(others: list[LocalProject], top: str, remote: str) -> LocalProject | None:
    """Return this clone, or else another clone of the same repository."""
    same_folder = [one for one in others if one["path"] == top]
    return next(iter(same_folder + [one for one in others if _has_remote(one, remote)]), None)


def _is_another(other: LocalProject, project: LocalProject | None, remote: str) -> bool:
    if _has_remote(other, remote):
        return False
    if project:
        is_whole = worktrees.is_within(project["path"], other["path"])  # of which ours is a package
        return other["id"] != project["id"] and not is_whole
    return os.path.isdir(other["path"])  # or else it may have moved here


def _has_remote(project: LocalProject, remote: str) -> bool:
    owner_and_name = project["id"].lower().split("/")[-2:]
    return len(owner_and_name) == 2 and remote.split("/")[-2:] == owner_and_name


def _remote(top: str) -> str:
    """Return the address of `origin`, or else of the first remote, from the clone's settings."""
    try:
        data = local.read_bytes(os.path.join(worktrees.shared_folder(top), "config"))
    except OSError:
        return ""
    urls = {}
    section = ""
    for line in os.fsdecode(data).lower().splitlines():
        key, _, value = line.strip().partition("=")
        if key.startswith("["):
            section = key
        elif section.startswith("[remote ") and key.strip() == "url":
            urls[section] = value.strip(' \t"/').removesuffix(".git").replace(":", "/")
    return urls.get('[remote "origin"]') or next(iter(urls.values()), "")


def registered(settings: Config) -> list[LocalProject]:
    """Return each project with its `path` here, and the `id` and `name` that it has everywhere."""
    return [
        {"id": entry["id"], "name": entry["name"], "orders": entry.get("orders", ""), "path": path}
        for path, entry in settings["projects"].items()
    ]


def repository_around(folder: str) -> str:
    """A home folder that is kept in git does not count, or every folder would belong to it."""
    if not folder or not os.path.isdir(folder):
        return ""
    top = worktrees.top_of(os.path.realpath(folder))
    if not top or worktrees.holds_home(top):
        return ""
    return top


def around(settings: Config, folder: str) -> LocalProject | None:
    """Return the project that holds the folder, or of which it is a worktree.

    Its `checkout` is the working tree in which the folder lies. A clone is no part of a project
    further up, unless it is a submodule.
    """
    if not folder:
        return None
    by_path = {os.path.normcase(project["path"]): project for project in registered(settings)}
    folder = os.path.realpath(folder)
    place = folder
    checkout = ""
    while by_path:
        project = by_path.get(os.path.normcase(place))
        if os.path.exists(os.path.join(place, ".git")):
            if not _reaches(place, folder):
                break
            checkout = checkout or place
            project = project or _project_of_worktree(list(by_path.values()), place, folder)
            if not project and not worktrees.is_submodule(place):
                break
        elif not project and not os.path.exists(place):
            project = by_path.get(_worktrees().get(place, ""))
        if project:
            return {**project, "checkout": checkout or project["path"]}
        if place == os.path.dirname(place):
            break
        place = os.path.dirname(place)
    return None


def _reaches(top: str, folder: str) -> bool:
    """A home folder that is kept in git holds its hidden folders, and no others."""
    below = folder.removeprefix(top).lstrip(os.sep)
    return not below or below.startswith(".") or not worktrees.holds_home(top)


def _project_of_worktree(
    candidates: list[LocalProject], top: str, folder: str
) -> LocalProject | None:
    """Return the project that holds the same folder in another tree. Packages come first."""
    found: dict[str, LocalProject] = {}
    for project in candidates:
        path = project["path"]
        its_top = path if worktrees.is_repository(path) else worktrees.repository_of(path)
        if its_top and worktrees.same_clone(its_top, top):
            found.setdefault(top + path.removeprefix(its_top), project)
    holding = [place for place in found if worktrees.is_within(folder, place)]
    if not holding:
        return None
    place = max(holding, key=len)
    _remember_worktree(place, os.path.normcase(found[place]["path"]))
    return found[place]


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
