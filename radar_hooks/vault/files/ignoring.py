"""The vault's `ignore` setting: which paths it covers, and which of its patterns cover nothing."""

import functools
import os
import re
from collections.abc import Callable

from radar_hooks.core.errors import BadConfig
from radar_hooks.core.folding import fold
from radar_hooks.vault import marker
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.traces import conflict_names

Rule = Callable[[str], bool]  # a folder's path ends in a slash


def rule(vault: Vault) -> Rule:
    """Return the one rule by which a path, with all that is below it, counts as ignored."""
    return _rule_of(vault, vault.settings["ignore"])


def quick_test(vault: Vault) -> Callable[[str], bool]:
    """Return a test of many paths in one text. If it fails, no pattern matches any of them.

    A path can still be ignored as a conflict copy, or for a folder that is one.
    """
    patterns = [one for one in vault.settings["ignore"] if not one.startswith("!")]
    needed = [_literal_parts(fold(_plain(vault, one))) for one in patterns]

    def may_match(paths: str) -> bool:
        folded = fold(paths)
        return any(all(part in folded for part in parts) for parts in needed)

    return may_match


def _literal_parts(pattern: str) -> list[str]:
    """Return texts that stand in every path which the pattern matches."""
    simple_start = re.split(r"[\[\\]", pattern)[0]
    return re.split(r"[*?/!\s]", simple_start)


def unmatched(vault: Vault, left_out: list[str]) -> list[str]:
    """Return the patterns that cover none of the paths that a listing has left out."""
    closed = tuple(fold(path) for path in left_out if path.endswith("/"))
    found = []
    for pattern in vault.settings["ignore"]:
        if pattern.startswith(("!", "#")) or not pattern.strip():
            continue
        if fold(_plain(vault, pattern)).lstrip("/").startswith(closed):
            continue  # it is inside a folder into which nobody looks
        if not any(map(_rule_of(vault, [pattern]), left_out)):
            found.append(pattern)
    return found


def _rule_of(vault: Vault, patterns: list[str]) -> Rule:
    if not patterns:
        return lambda path: False
    import pathspec  # slow, and most vaults ignore nothing

    try:
        spec = pathspec.GitIgnoreSpec.from_lines(fold(_plain(vault, one)) for one in patterns)
    except (ValueError, re.error) as error:
        raise BadConfig(
            f"cannot use `ignore` in {vault.path(marker.MARKER)}: {error}", "Mend the pattern."
        ) from error

    @functools.cache
    def is_ignored(path: str) -> bool:
        folder = path.rstrip("/").rpartition("/")[0]
        if folder and is_ignored(f"{folder}/"):
            return True
        return any(spec.match_file(fold(one)) for one in _with_originals(path))

    return is_ignored


def _with_originals(path: str) -> list[str]:
    """A conflict copy of an ignored note or folder holds the same text."""
    name = path.rstrip("/")
    if not conflict_names.is_conflict_copy(name):
        return [path]
    slash = path[len(name) :]
    return [path, *[original + slash for original in conflict_names.originals(name, bool(slash))]]


def _plain(vault: Vault, pattern: str) -> str:
    """Turn a path as a shell or a file manager spells it into a pattern of `.gitignore`."""
    if pattern.startswith("!"):
        return "!" + _plain(vault, pattern[1:])
    # Before these characters a backslash escapes nothing, so it is Windows' separator.
    pattern = re.sub(r"\\(?=[\w.]|$)", "/", os.path.expanduser(pattern))
    if pattern.startswith("./"):
        return pattern[1:]
    if os.path.isabs(pattern):
        for root in (vault.root, os.path.realpath(vault.root)):
            start = root.replace("\\", "/").rstrip("/")
            if pattern.lower().startswith(f"{start.lower()}/"):
                return pattern[len(start) :]
    return pattern
