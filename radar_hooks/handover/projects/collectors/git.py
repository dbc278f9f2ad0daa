"""Recent commits, and work that is not committed or not pushed, in all of a clone's worktrees."""

import contextlib
import os
import time

from radar_hooks.core import text
from radar_hooks.core.errors import RadarError, Unreachable
from radar_hooks.core.git import worktrees
from radar_hooks.core.git.git import git
from radar_hooks.handover.projects.collectors import unpushed
from radar_hooks.handover.projects.shared import clocks
from radar_hooks.handover.projects.statements import DETERMINISTIC, UNSIGNED, Statement, cleaned

_MOST_COMMITS = 20
_COMMITS_NAMED = 3
_LONGEST_COMMIT = 55
_BRANCHES_SHOWN = 5
_FILES_NAMED = 5
_FILES_DATED = 500
_STATUS_PREFIX = len("XY ")  # what `git status --porcelain` puts before each name


def collect(folder: str, machine: str) -> tuple[list[Statement], list[str]]:
    """Return the statements, and the names of the other worktrees that git cannot read.

    Of a folder below a repository's top, only what touches that folder counts.
    """
    top = folder
    paths = []
    if not worktrees.is_repository(folder):
        top = worktrees.repository_of(folder) or folder
    if top != folder:
        paths = [f":(literal){os.path.relpath(folder, top).replace(os.sep, '/')}"]
    now = time.time()
    trees = worktrees.all_of(top)
    found: dict[str, Statement] = {}
    if git(top, "rev-parse", "--is-bare-repository") == "true":
        trees.remove(top)
    unreadable = []
    for tree in trees:
        try:
            for statement in _read_tree(tree, trees, paths, machine, now):
                found.setdefault(statement.id, statement)
        except RadarError:
            if tree == top:
                raise
            unreadable.append(os.path.basename(tree))
    commits = [one for one in found.values() if one.kind == "commit"]
    commits.sort(key=lambda one: -one.at)
    work = [one for one in found.values() if one.kind == "work"]
    dates = {one.reference: one.at for one in commits}
    branches = unpushed.branches(top, trees, paths)
    work += _unpushed_work(top, branches, dates, machine)
    return commits[:_MOST_COMMITS] + work, unreadable


def _read_tree(
    top: str, trees: list[str], paths: list[str], machine: str, now: float
) -> list[Statement]:
    branch, files = _status(top, trees, paths)
    commits = _commits(top, paths, branch, machine, now)
    if not files:
        return commits
    committed_at = 0.0
    if commits:
        committed_at = commits[0].at
    named = ", ".join(files[:_FILES_NAMED])
    what = f"{text.count(len(files), 'uncommitted file')} on {branch}: {named}"
    times = [committed_at, *_change_times(top, files[:_FILES_DATED])]
    at = max((one for one in times if not clocks.is_ahead(one, now)), default=committed_at)
    return [*commits, _work(what, f"working tree on {machine}", at, machine, "running")]


def _unpushed_work(
    top: str, branches: list[unpushed.Branch], dates: dict[str, float], machine: str
) -> list[Statement]:
    found = []
    for branch in branches[:_BRANCHES_SHOWN]:
        count = len(branch.commits)
        what = f"{text.count(count, 'unpushed commit')} on {branch.name}, only on {machine}"
        if branch.doubt:
            what = f"{text.count(count, 'commit')} on {branch.name}, possibly unpushed"
        what += f": {_name_commits(top, branch.commits)}"
        newest = branch.commits[0]
        statement = _work(what, newest, dates.get(newest, branch.at), machine, "open")
        if branch.doubt:
            statement.set_trust(UNSIGNED, branch.doubt)
        found.append(statement)
    rest = branches[_BRANCHES_SHOWN:]
    if rest:
        what = f"Possibly unpushed too: {', '.join(branch.name for branch in rest)}"
        statement = _work(what, f"branches on {machine}", rest[0].at, machine, "open")
        statement.set_trust(UNSIGNED, "")
        found.append(statement)
    return found


def _name_commits(top: str, commits: list[str]) -> str:
    first = commits[:_COMMITS_NAMED]
    log = git(top, "log", "--no-walk=unsorted", "-z", "--format=%h %s", *first, "--") or ""
    # Secrets are masked first, since a cut could hide one from the mask.
    named = [text.one_line(cleaned(one), _LONGEST_COMMIT) for one in log.split("\0") if one]
    if len(commits) > len(named):
        named.append(f"and {len(commits) - len(named)} more")
    return "; ".join(named)


def _work(what: str, reference: str, at: float, machine: str, state: str) -> Statement:
    return Statement("work", what, "git", reference, *DETERMINISTIC, at, machine, state)


def _status(top: str, trees: list[str], paths: list[str]) -> tuple[str, list[str]]:
    """Return the branch and the uncommitted files, without any worktree inside this one."""
    inner = [os.path.relpath(tree, top) for tree in trees if tree.startswith(top + os.sep)]
    left_out = [f":(exclude,literal){path.replace(os.sep, '/')}" for path in inner]
    options = ("--porcelain", "--branch", "--no-renames", "-z")
    status = git(top, "status", *options, "--", *paths, *left_out)
    if status is None:
        raise Unreachable(f"git cannot read {top}")
    head, *files = [entry[_STATUS_PREFIX:] for entry in status.rstrip("\0").split("\0")]
    branch = head.removeprefix("No commits yet on ").partition("...")[0]
    return branch, files


def _commits(top: str, paths: list[str], branch: str, machine: str, now: float) -> list[Statement]:
    log = git(top, "log", f"-{_MOST_COMMITS}", "-z", "--format=%H %ct %s", "--", *paths) or ""
    # No commit was made after HEAD last moved, or after the commit that follows it.
    latest = min(_change_times(worktrees.git_folder(top), ["logs/HEAD"]), default=None)
    found = []
    for record in filter(None, log.split("\0")):
        sha, _, rest = record.partition(" ")
        when, _, subject = rest.partition(" ")
        at = 0.0
        if when.isdecimal():
            at = float(when)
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
