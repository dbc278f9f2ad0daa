"""A project's id. It grows from a folder's name to the first commit, and then to the remote."""

import os
from collections.abc import Callable
from typing import Literal

from radar_hooks.core.errors import RadarError
from radar_hooks.core.git import git, remotes, worktrees
from radar_hooks.core.store import inputs, kinds, local
from radar_hooks.core.store.cache import Cache, stamp_of
from radar_hooks.handover.projects.records import Activity, LocalProject, ProjectName

Link = Literal["formerly", "root", "remote"]
_LINKS: tuple[Link, ...] = ("formerly", "root", "remote")
FOLDER = 0
ROOT = 1
REMOTE = 2
PACKAGE = "::"  # stands between a repository's id and the folders that lead to a package of it
_MANIFESTS = (
    "package.json",
    "pyproject.toml",
    "setup.py",
    "Cargo.toml",
    "go.mod",
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
    "composer.json",
    "mix.exs",
    "pubspec.yaml",
    "Package.swift",
    ".csproj",
    ".gemspec",
)
_PACKAGE_FOLDERS = ("packages", "apps", "services", "libs", "crates", "modules", "projects")
_MOST_COMMITS = 50_000  # walking a longer history would cost a briefing its deadline


def rank(project_id: str) -> int:
    if "/" in project_id:
        return REMOTE
    if project_id.startswith("root-"):
        return ROOT
    return FOLDER


def is_package(folder: str) -> bool:
    if os.path.basename(os.path.dirname(folder)).lower() in _PACKAGE_FOLDERS:
        return True
    return any(name.endswith(_MANIFESTS) for name in local.names(folder))


def of_package(repository_id: str, top: str, folder: str) -> str:
    steps = os.path.relpath(folder, top).lower().split(os.sep)
    return remotes.canonical(PACKAGE.join([repository_id, *steps]))


def links(project: ProjectName) -> dict[Link, str]:
    """Return the other ids that the project is known by."""
    return {key: project[key] for key in _LINKS if isinstance(project.get(key), str)}


def published_name(project: ProjectName) -> ProjectName:
    """Return the project without anything that concerns only this machine."""
    name: ProjectName = {"id": project["id"], "name": project["name"]}
    for key, linked in links(project).items():
        name[key] = linked
    return name


def latest_id(project: ProjectName) -> str:
    """Return the id that the project would be given if it were registered today."""
    return remotes.canonical(links(project).get("remote") or project["id"])


def is_same(one: LocalProject, other: LocalProject) -> bool:
    """Two clones are one project. Two plain folders are not, unless one of them is gone."""
    if latest_id(current(one)) != latest_id(current(other)):
        return False
    return rank(current(one)["id"]) > FOLDER or not os.path.isdir(other["path"])


def told_apart(project: LocalProject, registered: list[LocalProject]) -> LocalProject:
    """Put parent folders before the name, until no other project on this machine has it."""
    is_plain = rank(project["id"]) == FOLDER
    others: list[LocalProject] = []
    for other in registered:
        is_first_with_id = all(one["id"] != other["id"] for one in others)
        if other["path"] != project["path"]:
            others.append(other)
        elif is_plain and rank(other["id"]) == FOLDER and is_first_with_id:
            return {**project, "id": other["id"], "name": other["name"]}
    project = project.copy()
    for parent in reversed(project["path"].split(os.sep)[:-1]):
        namesakes = [other for other in others if _shares_a_name(project, other)]
        if all(is_same(project, other) for other in namesakes):
            break
        project["name"] = f"{parent}-{project['name']}"
        if any(other["id"] == project["id"] for other in namesakes) and is_plain:
            project["id"] = f"folder-{project['name'].lower()}"
    return project


def _shares_a_name(one: LocalProject, other: LocalProject) -> bool:
    return one["id"] == other["id"] or one["name"].lower() == other["name"].lower()


def same_machine(one: Activity, other: Activity) -> bool:
    return one["machine"].lower() == other["machine"].lower()


def current(project: LocalProject) -> LocalProject:
    """Return a registered project under the id that it publishes under now, with its links.

    An id that names a remote stays as it was registered, since machines with an older release look
    for it there. `unite.united` joins the spellings.
    """
    top = project.get("path")
    if not top:
        return project
    inputs.note_names(top, holding=".git")
    if PACKAGE in project["id"]:
        return _current_package(project, top)
    if not worktrees.is_repository(top):
        return project
    project = project.copy()
    try:
        if rank(project["id"]) == REMOTE:
            _link_to_remote(project, top)
        else:
            _take_better_id(project, top)
        if rank(project["id"]) == REMOTE:
            root = _root(top, project["id"])
            if root:
                project["root"] = root
    except RadarError:  # the git collector reports it
        inputs.doubt()
    return project


def _current_package(project: LocalProject, folder: str) -> LocalProject:
    """A package's id grows with that of its repository."""
    top = worktrees.repository_of(folder)
    if not top:
        return project
    repository_id, _, steps = project["id"].partition(PACKAGE)
    repository = current({"id": repository_id, "name": project["name"], "path": top})
    project = project.copy()
    project["id"] = repository["id"] + PACKAGE + steps
    for key, linked in links(repository).items():
        project[key] = linked + PACKAGE + steps
    return project


def _link_to_remote(project: LocalProject, top: str) -> None:
    registered = project["id"]
    remote = _remote(top)
    same_path = remotes.path_on_host(registered) == remotes.path_on_host(remote)
    on_its_host = f"{remote.partition('/')[0]}/{registered.partition('/')[2]}"
    behind_alias = remotes.canonical(on_its_host) == remote
    if remote != registered and (same_path or behind_alias):
        project["remote"] = remote


def _take_better_id(project: LocalProject, top: str) -> None:
    registered = project["id"]
    found = git.identity(top)
    if not found or found == registered:
        return
    if rank(found) > rank(registered) or git.is_false_root(top, registered):
        project["id"] = found
        project["formerly"] = registered


def _remote(top: str) -> str:
    """Return the clone's identity. Git is asked again only when its or SSH's settings changed."""
    files = (os.path.join(worktrees.shared_folder(top), "config"), remotes.ssh_config_path())
    for file in files:
        inputs.note_status(file)
    return _remembered(top, "remote", list(map(stamp_of, files)), lambda: git.identity(top))


def _root(top: str, project_id: str) -> str:
    if git.is_shallow(top):
        return ""
    return _remembered(top, f"root {project_id}", [], lambda: _first_commit(top))


def _first_commit(top: str) -> str | None:
    git.note_history(top)
    length = git.git(top, "rev-list", "--count", f"--max-count={_MOST_COMMITS}", "HEAD", "--")
    if not length:
        return None
    if int(length) < _MOST_COMMITS:
        return git.root_of(top)
    return ""


def _remembered(top: str, key: str, stamp: list[str], ask_git: Callable[[], str | None]) -> str:
    cache = Cache(kinds.CLONE.path(local.key(top)))
    answer = cache.get(key, stamp, ask_git)
    cache.save(keep_unused=True)
    return answer or ""
