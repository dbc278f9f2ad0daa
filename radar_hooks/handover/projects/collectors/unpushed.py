"""The commits of each branch that no remote has, as far as the clone can tell without a network."""

import contextlib
import os
import re
from fnmatch import fnmatchcase
from functools import cached_property, partial
from typing import NamedTuple

from radar_hooks.core.git import worktrees
from radar_hooks.core.git.git import git
from radar_hooks.core.store import kinds, local
from radar_hooks.core.store.cache import Cache

_MOST_BRANCHES = 30
_MOST_COMPARED = 200  # commits on either side, in the search for a squash or a rebase
_MOST_FILES = 100
_MOST_AFTER_SQUASH = 10
_MOST_FETCHED = 200
# Git never translates its reflog.
_MADE_HERE = re.compile(r"commit|cherry-pick|revert|am:|.*\((pick|reword|squash|fixup|continue)\)")
_MERGED_HERE = ": Merge made by"
_FETCHED = re.compile(r"fetch|clone:")
_OFFLINE = ("-c", "protocol.allow=never")  # a partial clone would download what it lacks
_PATCH = ("-p", "-U0", "--no-renames", "--no-color", "--no-ext-diff", "--no-textconv")


class Branch(NamedTuple):
    name: str
    at: float
    commits: list[str]  # newest first
    doubt: str  # why they may have been pushed after all


class _Tip(NamedTuple):
    commit: str
    at: float
    name: str
    is_gone: bool = False  # from its remote


def branches(top: str, trees: list[str], paths: list[str]) -> list[Branch]:
    """Return the branches with unpushed commits that touch the paths, newest first."""
    if not git(top, "remote"):
        return []
    detached = _detached_tips(trees)
    heads = [tip.commit for tip in detached]
    ahead = set(_lines(top, "rev-list", "--branches", *heads, "--not", "--remotes", "--"))
    if not ahead:
        return []
    tips: dict[str, _Tip] = {}
    for tip in [*_branch_tips(top), *detached]:
        if tip.commit in ahead:
            tips.setdefault(tip.commit, tip)
    clone = _Clone(top, trees, ahead)
    newest = sorted(tips.values(), key=lambda tip: -tip.at)[:_MOST_BRANCHES]
    found = [clone.branch(tip, paths) for tip in newest]
    return [branch for branch in found if branch.commits]


def _lines(top: str, *args: str) -> list[str]:
    return [line for line in (git(top, *_OFFLINE, *args) or "").split("\n") if line]


def _branch_tips(top: str) -> list[_Tip]:
    """Of branches that stand at one commit, that which is checked out comes first."""
    fields = "%(objectname) %(committerdate:unix) %(refname:lstrip=2) %(upstream:track)"
    found = []
    for line in _lines(top, "for-each-ref", "--sort=-HEAD", f"--format={fields}", "refs/heads"):
        commit, at, name, track = line.split(" ", 3)
        found.append(_Tip(commit, float(at or 0), name, track == "[gone]"))
    return found


def _detached_tips(trees: list[str]) -> list[_Tip]:
    found = []
    for tree in trees:
        if git(tree, "symbolic-ref", "--quiet", "HEAD"):
            continue
        for line in _lines(tree, "log", "-1", "--format=%H %ct", "--"):
            commit, _, at = line.partition(" ")
            found.append(_Tip(commit, float(at or 0), "HEAD (no branch)"))
    return found


class _Clone:
    """What a clone has recorded about where its commits came from and went to."""

    def __init__(self, top: str, trees: list[str], ahead: set[str]) -> None:
        self.top = top
        self.cache = Cache(kinds.CLONE.path(local.key(top)))
        self.remote_tips = _lines(top, "rev-parse", "--remotes")
        self.made_here = set()
        fetched = _last_fetched([top, *trees])
        for line in _lines(top, "log", "--walk-reflogs", "--all", "--format=%H %gs", "--"):
            commit, _, action = line.partition(" ")
            if _MADE_HERE.match(action) or _MERGED_HERE in action:
                self.made_here.add(commit)
            elif _FETCHED.match(action):
                fetched.append(commit)
        self.fetched = [one for one in dict.fromkeys(fetched) if one in ahead][:_MOST_FETCHED]

    @cached_property
    def followed(self) -> list[str]:
        """Patterns for the branches whose pushes leave a trace. A bare clone has none."""
        settings = _lines(self.top, "config", "--get-regexp", r"^remote\..*\.fetch$")
        specs = [line.rpartition(" ")[2].lstrip("+").partition(":") for line in settings]
        return [source for source, _, target in specs if target.startswith("refs/remotes/")]

    def branch(self, tip: _Tip, paths: list[str]) -> Branch:
        stamp = [tip.commit, local.key(" ".join([*self.remote_tips, *self.fetched]))]
        key = f"unpushed {local.key(' '.join([tip.name, *paths]))}"
        commits, partly_merged = self.cache.get(key, stamp, partial(self._compare, tip, paths))
        self.cache.save(keep_unused=True)  # now, since a deadline may end the run
        doubt = ""
        if not any(fnmatchcase(f"refs/heads/{tip.name}", one) for one in self.followed):
            commits = [commit for commit in commits if commit in self.made_here]
            doubt = "this clone keeps no record of the branch's pushes"
        elif tip.is_gone and self.remote_tips and not partly_merged:
            doubt = "the branch was deleted on the remote"
        return Branch(tip.name, tip.at, commits, doubt)

    def _compare(self, tip: _Tip, paths: list[str]) -> tuple[list[str], bool]:
        """Return the commits that no remote has in any form, and whether it has some others."""
        own = (tip.commit, "--not", "--remotes", *self.fetched, "--")
        commits = _lines(self.top, "rev-list", "--topo-order", *own)
        merged = set()
        if commits and self.remote_tips:
            merged = _merged(self.top, commits, own)
        if paths:
            commits = _lines(self.top, "rev-list", "--topo-order", *own, *paths)
        return [commit for commit in commits if commit not in merged], bool(merged)


def _last_fetched(trees: list[str]) -> list[str]:
    found = []
    for tree in trees:
        with contextlib.suppress(OSError):
            listed = local.read_bytes(os.path.join(worktrees.git_folder(tree), "FETCH_HEAD"))
            lines = listed.decode(errors="replace").splitlines()
            # "X of URL" came from elsewhere, unless the URL is this very clone.
            found += [line.partition("\t")[0] for line in lines if not line.endswith(" of .")]
    return found


def _merged(top: str, commits: list[str], own: tuple[str, ...]) -> set[str]:
    """Return the commits whose changes a remote got under other hashes, squashed or rebased."""
    only_names = ("-z", "--format=", "--name-only", "--no-renames")
    names = git(top, *_OFFLINE, "log", f"-{_MOST_COMPARED}", *only_names, *own)
    changed = sorted(set((names or "").split("\0")) - {""})[:_MOST_FILES]
    if not changed:
        return set()
    files = [f":(literal){name}" for name in changed]
    theirs = set(_changes(top, "--remotes", "--not", commits[0], "--", *files).values())
    if not theirs:
        return set()
    merged = {commit for commit, change in _changes(top, *own).items() if change in theirs}
    for position, commit in enumerate(commits[:_MOST_AFTER_SQUASH]):
        walked = _lines(top, "rev-list", "--boundary", commit, "--not", "--remotes", "--")
        bases = [line[1:] for line in walked if line.startswith("-")]
        if not bases:
            break
        base = bases[0]
        if len(bases) > 1:  # the remote's branch was merged into this one on the way
            base = _lines(top, "merge-base", "--independent", *bases)[0]
        whole = git(top, *_OFFLINE, "diff", *_PATCH, base, commit, "--") or ""
        if _change(whole) in theirs:
            return merged | set(walked).intersection(commits[position:])
    return merged


def _changes(top: str, *revisions: str) -> dict[str, str]:
    """Return what each commit changes. Merges and empty commits are left out."""
    log = git(top, *_OFFLINE, "log", f"-{_MOST_COMPARED}", "--format=%x00%H", *_PATCH, *revisions)
    entries = (entry.partition("\n") for entry in f"\n{log or ''}".split("\n\0"))
    changes = {commit: _change(patch) for commit, _, patch in entries}
    return {commit: change for commit, change in changes.items() if change}


def _change(patch: str) -> str:
    """Return a patch without what depends on the commit to which it was applied."""
    kept = []
    blobs = ""
    for line in patch.split("\n"):
        if line.startswith("index "):
            blobs = line
        elif line.startswith("Binary files "):
            kept.append(blobs)
        elif line and not line.startswith("@@"):
            kept.append(line)
    return "\n".join(kept)
