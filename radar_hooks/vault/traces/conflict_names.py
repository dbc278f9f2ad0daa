"""The names that sync tools give to conflict copies."""

import posixpath
import re

from radar_hooks.core import lazy_re
from radar_hooks.core.folding import fold

_IN_BRACKETS = (
    r"[^()]*(?:conflicted copy|in konflikt stehende kopie)",  # Dropbox, Nextcloud, Obsidian Sync
    # Dropbox
    r"(?:case|unicode encoding|white ?space|selective sync) conflict(?= \d| from |\)| \()",
    r"konflikt (?:durch selektive|[^()]{0,30}kleinschreibung)",  # Dropbox in German
    r"sfconflict ",  # Seafile
)
_SUFFIXES = (
    r"\.sync-conflict-\d{8}-\d{6}",  # Syncthing
    r"_conflict-\d{8}-\d{6}",  # ownCloud, and Nextcloud before 2018
    rf" ?\((?:{'|'.join(_IN_BRACKETS)})",
    # Synology Drive: note_COMPUTER_Okt-29-140513-2026_Conflict.md, in the system's language.
    r"(?P<synology>_[^_-]{1,12}-\d{1,2}-\d{4,6}-\d{4}_[a-z]*conflict)",
)
_CONFLICT = lazy_re.compile("|".join(_SUFFIXES), re.IGNORECASE)
_AMBIGUOUS = lazy_re.compile(r"(?: [2-9]|-[A-Z][A-Z0-9-]{3,})(\.\w+)\Z")


def is_conflict_copy(path: str) -> bool:
    name = path.rpartition("/")[2]
    return mentions_conflict(name) and bool(_CONFLICT.search(name))


def mentions_conflict(names: str) -> bool:
    """This is a quick test that every conflict copy's name passes."""
    lower = names.lower()
    return "conflict" in lower or "konflikt" in lower


def originals(path: str, is_folder: bool = False) -> list[str]:
    """Return what a conflict copy may have been made from, likeliest first."""
    folder, name = posixpath.split(path)
    mark = _CONFLICT.search(name)
    if not mark:
        return []
    stems = [name[: mark.start()]]
    if mark["synology"]:  # the note's name and the computer's may both hold underscores
        parts = stems[0].split("_")
        stems = ["_".join(parts[:count]) for count in range(len(parts) - 1, 0, -1)]
    extension = ""
    if not is_folder:
        extension = posixpath.splitext(name)[1]
    return [posixpath.join(folder, stem + extension) for stem in stems]


def possible_original(path: str) -> str | None:
    """OneDrive adds `-COMPUTER` to a copy's name and iCloud ` 2`, but people do that too."""
    match = _AMBIGUOUS.search(path, 1)
    if not match:
        return None
    return path[: match.start()] + match[1]


def is_copy_of(name: str, original: str) -> bool:
    """A case conflict's name is spelled unlike its original's."""
    return fold(original) in map(fold, originals(name)) or possible_original(name) == original
