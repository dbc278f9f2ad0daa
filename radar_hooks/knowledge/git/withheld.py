"""What we never send to the remote."""

import fnmatch
import functools
import json
import os
import re

from radar_hooks.core.git.clone import Clone
from radar_hooks.core.store import kinds, survey
from radar_hooks.vault.copies.privacy import Privacy
from radar_hooks.vault.drive import lock
from radar_hooks.vault.files import ignoring, listing
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.writing import uncommitted

_NAMED = 3  # files in a message
# These mean something in one folder only, or may quote what a person has not committed.
LOCAL = (
    f"{kinds.LOCKS.path()}/*",
    f"{kinds.RECENT.path()}/*",
    kinds.VERSIONS.path("*"),
    kinds.WRITES.path("*"),
    kinds.ALARMS.path("rescued.*"),
    kinds.MOVING.path(),
    kinds.JANITOR_PAGE.path(),
    kinds.STATUS_PAGE.path(),
    kinds.WRITE_PROBE.path("*"),
    ".radar/*.tmp",
)


def is_local(path: str) -> bool:
    return any(fnmatch.fnmatchcase(path, pattern) for pattern in LOCAL)


def listed(vault: Vault, clone: Clone, names: list[str]) -> str:
    """Name some of the repository's files. Agents read messages too, so none is an ignored note."""
    is_ignored = ignoring.rule(vault)
    shown = [name for name in names if not is_ignored(name.removeprefix(clone.prefix))][:_NAMED]
    if len(shown) < len(names):
        shown.append(f"{len(names) - len(shown)} not named here")
    return ", ".join(shown) or "a folder"


class Withheld:
    def __init__(self, vault: Vault, clone: Clone) -> None:
        self._vault = vault
        self._clone = clone
        self._is_ignored = ignoring.rule(vault)
        self._privacy = Privacy(vault)

    def is_private(self, path: str) -> bool:
        if not path.startswith(".radar/") and self._is_ignored(path):
            return True
        return os.path.exists(self._vault.path(path)) and self._privacy.is_private(path)

    def holds_back(self, path: str, data: bytes) -> bool:
        if self.is_private(path):
            return True
        is_generated = uncommitted.is_record(path) or survey.in_vault(path) is kinds.PROJECT_PAGE
        return is_generated and self._tells_of_private(path, data)

    def _tells_of_private(self, path: str, data: bytes) -> bool:
        """Say whether one of our records or pages is about a note that stays here."""
        text = f"{path}\n{data.decode(errors='replace')}"
        found = (sign for sign in self._signs if sign in text)
        return any(re.search(rf"(?<![\w-]){re.escape(sign)}(?![\w/])", text) for sign in found)

    @functools.cached_property
    def _signs(self) -> list[str]:
        """A note is named by its path, by a link, or by the key in a record's file name."""
        known = self._notes("--cached", "--others", "--exclude-standard")
        hidden = self._notes("--others", "--ignored", "--exclude-standard")
        signs = []
        for path in [*filter(self.is_private, known), *hidden]:
            signs += [path, json.dumps(path)[1:-1], lock.file_key(path)]
            signs.append(f"[[{os.path.splitext(path)[0]}")
        return signs

    def _notes(self, *options: str) -> list[str]:
        found = self._clone.names("ls-files", *options, "--", self._clone.pathspec)
        return [name.removeprefix(self._clone.prefix) for name in found if listing.is_note(name)]
