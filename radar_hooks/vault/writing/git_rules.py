"""Tell git how to treat our files that every machine writes, so that they never stop a pull.

All others belong to one machine or to one note.
"""

import contextlib
import fnmatch
import posixpath
from typing import NamedTuple

from radar_hooks.core.errors import RadarError
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.writing import write


class _Rule(NamedTuple):
    pattern: str
    file: str  # of git's, in the same folder
    effect: str = ""


# Git's `union` keeps the lines of both sides. A page is right again once it is next generated.
_KEEP_BOTH = (".gitattributes", " merge=union")
_RULES = {
    ".radar": [
        _Rule("muted.txt", *_KEEP_BOTH),
        _Rule("redacted", *_KEEP_BOTH),
        _Rule("moving.json", ".gitignore"),
    ],
    "reports": [
        _Rule("janitor.md", *_KEEP_BOTH),
        _Rule("status.html", *_KEEP_BOTH),
        _Rule("project-*.md", *_KEEP_BOTH),
    ],
}


def provide(vault: Vault, path: str) -> None:
    """Put the rule for this path in place, if it has one."""
    folder, name = posixpath.split(path)
    rules = _RULES.get(folder, [])
    for rule in rules:
        if fnmatch.fnmatchcase(name, rule.pattern):
            # All at once, so that every machine writes the same bytes.
            lines = [f"/{one.pattern}{one.effect}" for one in rules if one.file == rule.file]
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
