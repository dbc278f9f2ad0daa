"""Tell git how to treat our files that every machine writes, so that they never stop a pull.

All others belong to one machine or to one note.
"""

import contextlib
import fnmatch
import posixpath
from typing import NamedTuple

from radar_hooks.core.errors import RadarError
from radar_hooks.core.store import kinds
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.writing import write


class _Rule(NamedTuple):
    pattern: str
    file: str  # of git's, in the same folder
    effect: str = ""


# Git's `union` keeps the lines of both sides. A page is right again once it is next generated.
_KEEP_BOTH = (kinds.GIT_RULES.path("attributes"), " merge=union")
_RULES = [
    _Rule(kinds.MUTED.path(), *_KEEP_BOTH),
    _Rule(kinds.REDACTIONS.path(), *_KEEP_BOTH),
    _Rule(kinds.MOVING.path(), kinds.GIT_RULES.path("ignore")),
    _Rule(kinds.JANITOR_PAGE.path(), *_KEEP_BOTH),
    _Rule(kinds.STATUS_PAGE.path(), *_KEEP_BOTH),
    _Rule(kinds.PROJECT_PAGE.path("*"), *_KEEP_BOTH),
]


def provide(vault: Vault, path: str) -> None:
    """Put the rule for this path in place, if it has one."""
    folder = posixpath.dirname(path)
    rules = [rule for rule in _RULES if posixpath.dirname(rule.pattern) == folder]
    for rule in rules:
        if fnmatch.fnmatchcase(path, rule.pattern):
            # All at once, so that every machine writes the same bytes.
            alike = [one for one in rules if one.file == rule.file]
            lines = [one.pattern.removeprefix(folder) + one.effect for one in alike]
            with contextlib.suppress(OSError, RadarError):  # the write itself matters more
                _add_lines(vault, f"{folder}/{rule.file}", [line.encode() for line in lines])


def _add_lines(vault: Vault, path: str, lines: list[bytes]) -> None:
    def completed(old: bytes | None) -> bytes:
        """Ours come first, since git lets a person's later lines win."""
        present = (old or b"").splitlines()
        return b"".join(line + b"\n" for line in lines if line not in present) + (old or b"")

    old = write.read(vault, path)
    if completed(old) != old:
        write.rewrite(vault, path, completed, keep=False)
