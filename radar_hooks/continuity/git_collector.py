"""Recent commits, and work that is not committed or not pushed."""

import contextlib
import os

from radar_hooks.base import text
from radar_hooks.base.errors import Unreachable
from radar_hooks.continuity.statements import DETERMINISTIC, Statement
from radar_hooks.knowledge.repositories import git

_COMMITS = 20


def collect(top: str, machine: str) -> list[Statement]:
    status = git(top, "status", "--porcelain", "--branch", "--no-renames", "-z")
    if status is None:
        raise Unreachable(f"git cannot read {top}")
    head, *changes = status.rstrip("\0").split("\0")
    branch = head[3:].removeprefix("No commits yet on ").partition("...")[0]
    found = []
    for line in (git(top, "log", f"-{_COMMITS}", "--format=%H %ct %s") or "").splitlines():
        sha, when, subject = [*line.split(" ", 2), ""][:3]
        found.append(
            Statement("commit", subject, "git", sha, *DETERMINISTIC, int(when), machine, "done", detail=branch)
        )
    last = found[0].at if found else 0
    if files := [change[3:] for change in changes]:
        what = f"{text.count(len(files), 'uncommitted file')} on {branch}: {', '.join(files[:5])}"
        at = max(last, _last_change(top, files))
        found.append(
            Statement("work", what, "git", f"working tree on {machine}", *DETERMINISTIC, at, machine, "running")
        )
    if git(top, "remote") and (ahead := int(git(top, "rev-list", "--count", "HEAD", "--not", "--remotes") or 0)):
        what = f"{text.count(ahead, 'unpushed commit')} on {branch}"
        found.append(Statement("work", what, "git", found[0].reference, *DETERMINISTIC, last, machine, "open"))
    return found


def _last_change(top: str, files: list[str]) -> float:
    latest = 0.0
    for name in files[:500]:
        with contextlib.suppress(OSError):
            latest = max(latest, os.lstat(os.path.join(top, name)).st_mtime)
    return latest
