"""Recent commits, and work that is not committed or not pushed, in every working tree of a clone."""

import contextlib
import os
import time

from radar_hooks.base import text, worktrees
from radar_hooks.base.errors import RadarError, Unreachable
from radar_hooks.base.git import git
from radar_hooks.projects import clocks
from radar_hooks.projects.statements import DETERMINISTIC, Statement

_COMMITS = 20


def collect(top: str, machine: str) -> tuple[list[Statement], list[str]]:
    """The statements, and the names of the other worktrees that git cannot read."""
    trees = worktrees.all_of(top)
    if len(trees) > 1 and git(top, "rev-parse", "--is-bare-repository") == "true":
        trees.remove(top)
    found: dict[str, Statement] = {}
    unreadable = []
    for tree in trees:
        try:
            for statement in _of_tree(tree, trees, machine):
                found.setdefault(statement.id, statement)
        except RadarError:
            if tree == top:
                raise
            unreadable.append(os.path.basename(tree))
    commits = [one for one in found.values() if one.kind == "commit"]
    commits.sort(key=lambda one: -one.at)
    work = [one for one in found.values() if one.kind == "work"]
    return commits[:_COMMITS] + work, unreadable


def _of_tree(top: str, trees: list[str], machine: str) -> list[Statement]:
    now = time.time()
    branch, files = _status(top, trees)
    commits = _commits(top, branch, machine, now)
    last = commits[0].at if commits else 0
    found = list(commits)
    if files:
        what = f"{text.count(len(files), 'uncommitted file')} on {branch}: {', '.join(files[:5])}"
        times = [last, *_change_times(top, files[:500])]
        at = max((one for one in times if not clocks.is_ahead(one, now)), default=last)
        place = f"working tree on {machine}"
        found.append(Statement("work", what, "git", place, *DETERMINISTIC, at, machine, "running"))
    if commits and git(top, "remote"):
        ahead = int(git(top, "rev-list", "--count", "HEAD", "--not", "--remotes", "--") or 0)
        if ahead:
            what = f"{text.count(ahead, 'unpushed commit')} on {branch}"
            head = commits[0].reference
            found.append(
                Statement("work", what, "git", head, *DETERMINISTIC, last, machine, "open")
            )
    return found


def _status(top: str, trees: list[str]) -> tuple[str, list[str]]:
    """The branch, and the files that are not committed. A worktree inside this one is not such a file."""
    inner = [os.path.relpath(tree, top) for tree in trees if tree.startswith(top + os.sep)]
    left_out = [f":(exclude,literal){path.replace(os.sep, '/')}" for path in inner]
    status = git(top, "status", "--porcelain", "--branch", "--no-renames", "-z", "--", *left_out)
    if status is None:
        raise Unreachable(f"git cannot read {top}")
    head, *changes = status.rstrip("\0").split("\0")
    branch = head[3:].removeprefix("No commits yet on ").partition("...")[0]
    return branch, [change[3:] for change in changes]


def _commits(top: str, branch: str, machine: str, now: float) -> list[Statement]:
    log = git(top, "log", f"-{_COMMITS}", "-z", "--format=%H %ct %s", "--") or ""
    # No commit was made after HEAD last moved, or after the commit that follows it.
    latest = min(_change_times(worktrees.git_folder(top), ["logs/HEAD"]), default=None)
    found = []
    for record in filter(None, log.split("\0")):
        sha, when, subject = [*record.split(" ", 2), "", ""][:3]
        at = float(when) if when.isdecimal() else 0
        misdated = clocks.is_ahead(at, now)
        if misdated and latest:
            at = latest
        commit = Statement(
            "commit", subject, "git", sha, *DETERMINISTIC, at, machine, "done", detail=branch
        )
        if misdated:
            clocks.flag(commit)
        found.append(commit)
        latest = commit.at
    return found


def _change_times(folder: str, files: list[str]) -> list[float]:
    times = []
    for name in files:
        with contextlib.suppress(OSError):
            times.append(os.lstat(os.path.join(folder, name)).st_mtime)
    return times
