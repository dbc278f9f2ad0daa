"""Set a clone up for sharing. Only files in `.git` change, so there is nothing to commit."""

import os
import re
import shlex
import sys
from pathlib import Path

from radar_hooks.core.errors import Refused
from radar_hooks.core.git import worktrees
from radar_hooks.core.git.clone import Clone
from radar_hooks.core.store import kinds, local
from radar_hooks.knowledge.git import withheld

_OLDEST_GIT = (2, 34)  # as in Ubuntu 22.04
_MERGED = ("**/*.[mM][dD]", ".radar/**", "reports/**/*.html")


def usable_clone(root: str) -> Clone:
    clone = Clone.around(root)
    if not clone:
        fix = "Clone your notes' repository there, or run `git init` in it and add a remote."
        raise Refused(f"cannot share {root} by git: it is in no git repository", fix)
    version = tuple(map(int, re.findall(r"\d+", clone.run("version"))[:2]))
    if version < _OLDEST_GIT:
        raise Refused("cannot share by git: it needs git 2.34 or later", "Upgrade git.")
    if clone.prefix and clone.ask("check-ignore", "--", f"./{clone.prefix}"):
        fix = "Make the vault a repository of its own."
        raise Refused(f"cannot share {root} by git: the repository {clone.top} ignores it", fix)
    return clone


def register(clone: Clone) -> None:
    """The person's own pulls use the merge driver too, and still work once we are removed."""
    python = shlex.quote(Path(sys.executable).as_posix())
    driver = (
        f"if {python} -I -c 'import radar_hooks' 2>/dev/null; "
        f"then {python} -I -m radar_hooks merge-driver -- %O %A %B %P; "
        "else git merge-file %A %O %B; fi"
    )
    if clone.ask("config", "--local", "merge.radar.driver") != driver:
        clone.run("config", "--local", "merge.radar.driver", driver)
    # A question mark stands for each character that would need quoting in a pattern.
    below = "/" + re.sub(r'[\s\\*\[\]"]', "?", clone.prefix)
    _add_lines(clone, "attributes", [f"{below}{pattern} merge=radar" for pattern in _MERGED])
    left_out = [*withheld.LOCAL, "**/" + kinds.TEMPORARY.path("*")]
    _add_lines(clone, "exclude", [below + pattern for pattern in left_out])


def _add_lines(clone: Clone, name: str, lines: list[str]) -> None:
    """Ours come first, since git lets a person's later lines win."""
    file = Path(worktrees.shared_folder(clone.top), "info", name)
    old = file.read_bytes() if file.exists() else b""
    missing = [line for line in map(os.fsencode, lines) if line not in old.splitlines()]
    if missing:
        local.write_bytes(str(file), b"\n".join([*missing, old]), mode=0o666)
