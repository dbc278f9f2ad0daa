"""What we never send to the remote."""

import fnmatch
import functools
import json

from radar_hooks.core.git.clone import Clone
from radar_hooks.core.store import kinds
from radar_hooks.vault.copies.privacy import Privacy
from radar_hooks.vault.drive import lock
from radar_hooks.vault.files import ignoring, listing
from radar_hooks.vault.marker import Vault

# These mean something in one folder only, or may quote what a person has not committed.
LOCAL = (
    f"{kinds.LOCKS.path()}/*",
    f"{kinds.RECENT.path()}/*",
    kinds.VERSIONS.path("*"),
    kinds.WRITES.path("*"),
    kinds.ALARMS.path("rescued.*"),
    kinds.MOVING.path(),
    kinds.WRITE_PROBE.path("*"),
    ".radar/*.tmp",
)


def is_local(path: str) -> bool:
    return any(fnmatch.fnmatchcase(path, pattern) for pattern in LOCAL)


class Withheld:
    def __init__(self, vault: Vault, clone: Clone) -> None:
        self._clone = clone
        self._is_ignored = ignoring.rule(vault)
        self._privacy = Privacy(vault)

    def is_private(self, path: str) -> bool:
        if path.startswith(".radar/"):
            return self._privacy.is_private(path)
        return self._is_ignored(path) or self._privacy.is_private(path)

    def tells_of_private(self, path: str, data: bytes) -> bool:
        """Say whether one of our records is about a note that stays here."""
        text = f"{path}\n{data.decode(errors='replace')}"
        return any(sign in text for sign in self._signs)

    @functools.cached_property
    def _signs(self) -> list[str]:
        """A record has a note's path as a JSON value or as a line, or a key to it as its name."""
        known = self._notes("--cached", "--others", "--exclude-standard")
        hidden = self._notes("--others", "--ignored", "--exclude-standard")
        signs = []
        for path in [*filter(self.is_private, known), *hidden]:
            signs += [json.dumps(path)[:-1], f"\n{path}", lock.file_key(path)]
        return signs

    def _notes(self, *options: str) -> list[str]:
        found = self._clone.names("ls-files", *options, "--", self._clone.pathspec)
        return [name.removeprefix(self._clone.prefix) for name in found if listing.is_note(name)]
