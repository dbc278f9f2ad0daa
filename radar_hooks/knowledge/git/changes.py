"""How the vault's files differ from the clone's last commit."""

from __future__ import annotations

from radar_hooks.core.git.clone import Clone

PULLING = "refs/radar/pulling/"  # below it, the commit to which an unfinished pull goes


class Change:
    def __init__(self, mode: str = "", committed: str = "", staged: str = "") -> None:
        self.mode = mode if mode.strip("0") else "100644"
        # These are blobs. Git writes zeros where there is none.
        self.committed = committed if committed.strip("0") else ""
        self.staged = staged if staged.strip("0") else ""


def in_vault(clone: Clone) -> dict[str, Change]:
    """Return them by their paths in the vault. Files that git ignores are left out."""
    options = ("--porcelain=v2", "--untracked-files=all", "--no-renames", "--ignore-submodules")
    found: dict[str, Change] = {}
    for line in clone.names("status", *options, "--", clone.pathspec):
        if line.startswith("? "):
            found.setdefault(line[2:].removeprefix(clone.prefix), Change())
        elif line.startswith("1 "):
            _, _, _, mode, _, _, committed, staged, name = line.split(" ", 8)
            found[name.removeprefix(clone.prefix)] = Change(mode, committed, staged)
    return found
