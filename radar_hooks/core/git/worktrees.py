"""A repository's working trees, read from git's own files so that hooks start no process."""

from __future__ import annotations

import os

from radar_hooks.core.store import local

# Git sets these for its own hooks, and they would point every call at that hook's repository.
_REDIRECTIONS = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
)


def environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _REDIRECTIONS}


def top_of(folder: str) -> str | None:
    """Return the working tree that holds this folder."""
    while not os.path.exists(os.path.join(folder, ".git")):
        parent = os.path.dirname(folder)
        if parent == folder:
            return None
        folder = parent
    return folder


def repository_of(folder: str) -> str | None:
    """Do as `top_of` does, but a home folder that is kept in git does not hold all below it."""
    top = top_of(folder)
    if top and folder != top and holds_home(top):
        return None
    return top


def holds_home(folder: str) -> bool:
    return is_within(os.path.realpath(os.path.expanduser("~")), os.path.realpath(folder))


def is_within(path: str, folder: str) -> bool:
    start = os.path.normcase(os.path.join(folder, ""))
    return os.path.normcase(os.path.join(path, "")).startswith(start)


def is_repository(folder: str) -> bool:
    """Tell whether this is the top of a working tree, or a bare repository."""
    return os.path.exists(os.path.join(git_folder(folder), "HEAD"))


def is_submodule(top: str) -> bool:
    outer = top_of(os.path.dirname(top))
    if not outer:
        return False
    try:
        listed = os.fsdecode(local.read_bytes(os.path.join(outer, ".gitmodules")))
    except OSError:
        return False
    path = os.path.relpath(top, outer).replace(os.sep, "/")
    settings = (line.partition("=") for line in listed.splitlines())
    return any(key.strip() == "path" and value.strip(' \t"') == path for key, _, value in settings)


def _pointer(path: str, prefix: str = "") -> str:
    """Return the place that one of git's one-line files names, or an empty string."""
    try:
        line = os.fsdecode(local.read_bytes(path)).rstrip("\r\n")
        if not line or not line.startswith(prefix):
            return ""
        return os.path.realpath(os.path.join(os.path.dirname(path), line.removeprefix(prefix)))
    except (OSError, ValueError):
        return ""


def _is_bare(folder: str) -> bool:
    return all(os.path.exists(os.path.join(folder, name)) for name in ("HEAD", "objects", "refs"))


def git_folder(top: str) -> str:
    """Return where git keeps what belongs to this working tree alone."""
    entry = os.path.join(top, ".git")
    if not os.path.lexists(entry) and _is_bare(top):
        return os.path.realpath(top)
    return _pointer(entry, "gitdir: ") or os.path.realpath(entry)


def shared_folder(top: str) -> str:
    """Return where git keeps what all working trees of a clone share. A submodule has its own."""
    own = git_folder(top)
    return _pointer(os.path.join(own, "commondir")) or own


def same_clone(one: str, other: str) -> bool:
    return os.path.normcase(shared_folder(one)) == os.path.normcase(shared_folder(other))


def is_linked(top: str) -> bool:
    """Tell whether `git worktree add` made this working tree."""
    return shared_folder(top) != git_folder(top)


def is_temporary(top: str) -> bool:
    """Tell whether this is a linked worktree, or a submodule of one."""
    return is_linked(top) or f"{os.sep}worktrees{os.sep}" in git_folder(top).rpartition(".git")[2]


def main_of(top: str) -> str:
    """Return the clone's main folder. A worktree of a bare repository stands for itself."""
    if not is_linked(top):
        return top
    shared = shared_folder(top)
    has_files = os.path.exists(os.path.join(shared, "index"))
    if os.path.basename(shared) == ".git" and has_files:
        return os.path.dirname(shared)
    return top


def lasting_folder(top: str) -> str:
    """Return the folder that outlives the clone's worktrees: the main one, or else the bare one."""
    main = main_of(top)
    if is_linked(main):
        return shared_folder(main)
    return main


def all_of(top: str) -> list[str]:
    """Return this working tree, then the clone's other ones that still exist."""
    records = os.path.join(shared_folder(top), "worktrees")
    found = dict.fromkeys([top, main_of(top)])
    try:
        names = local.names(records)
    except OSError:
        names = []  # git cannot read that folder either, and its caller reports it
    for name in names:
        entry = _pointer(os.path.join(records, name, "gitdir"))
        if os.path.isfile(entry) and same_clone(os.path.dirname(entry), top):
            found[os.path.dirname(entry)] = None
    return list(found)
