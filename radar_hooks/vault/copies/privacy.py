"""Keep what is said about a private note from those who may not read the note."""

import contextlib
import functools
import os
import re
import stat
from collections.abc import Collection, Iterable

from radar_hooks.vault import marker
from radar_hooks.vault.drive import access
from radar_hooks.vault.drive.access import Access
from radar_hooks.vault.marker import Vault

_PATH_START = re.compile(r"^|(?<=[\s(])")
_PATH_END = re.compile(r"(?=[\s:,;)#]|\.?$)")
_FEW = 100  # paths; for more it is quicker to take each message apart


class Privacy:
    """A note is private if someone may read the vault's settings, but not the note."""

    def __init__(self, vault: Vault, paths: Collection[str] = ()) -> None:
        self._vault = vault
        self._paths = paths  # those that `is_named_in` looks for
        self._own = functools.cache(access.own)

    def add_closed(self, notes: Collection[str]) -> None:
        """Look also for those of these notes that their folder or the drive may keep private."""
        is_open = functools.cache(self._is_open)
        if all(map(is_open, {one.rpartition("/")[0] for one in notes})):
            return
        self._paths = {*self._paths, *(one for one in notes if not is_open(one.rpartition("/")[0]))}

    def _is_open(self, folder: str) -> bool:
        """Say whether a note's own mode is all that can keep a reader from it in this folder."""
        try:
            if not folder:
                return not self._audience.windows
            may_enter = self._own(self._vault.path(folder)).mode & stat.S_IXOTH
        except OSError:
            return False
        return bool(may_enter) and self._is_open(folder.rpartition("/")[0])

    def is_private(self, path: str) -> bool:
        try:
            return access.exceeds(self._audience, self._readers(path))
        except OSError:
            return True

    def public(self, lines: list[str]) -> list[str]:
        """Leave out the messages that hold the path of a private note."""
        if len(self._paths) > _FEW:
            return [line for line in lines if not self.is_named_in(line)]
        suspects = {line for path in self._paths for line in lines if path in line}
        private = set(filter(self.is_named_in, suspects))
        return [line for line in lines if line not in private]

    def is_named_in(self, line: str) -> bool:
        """Say whether a message holds the path of a private note."""
        if not self._paths:
            return False
        ends = [match.start() for match in _PATH_END.finditer(line)]
        parts = (line[start.start() : end] for start in _PATH_START.finditer(line) for end in ends)
        return any(part in self._paths and self.is_private(part) for part in parts)

    @functools.cached_property
    def _audience(self) -> Access:
        return access.narrowed(self._readers(marker.MARKER), self._own(self._vault.root))

    def _readers(self, path: str) -> Access:
        readers = access.for_copy(self._vault, self._vault.path(path), self._own)
        if readers:
            return readers
        # Of a file that is gone, its folder still tells who could see the name.
        folder = os.path.dirname(self._vault.path(path))
        anyone = self._own(self._vault.path(marker.MARKER))
        return access.narrowed(anyone, self._own(folder))


def page_sources(vault: Vault) -> list[str]:
    """A shared page is for those who may read these files."""
    return [marker.MARKER, vault.settings["board"]]


def protect(vault: Vault, record: str, notes: Iterable[str]) -> None:
    """Make one of our files no more readable than any of the notes that it is about."""
    file = vault.path(record)
    with contextlib.suppress(OSError):  # it is not there yet, or another account's
        found = [access.for_copy(vault, vault.path(note)) for note in notes]
        limits = [readers for readers in found if readers]
        for readers in limits:
            if access.is_wider(file, readers):
                access.give(file, readers)
        if any(access.is_wider(file, readers) for readers in limits):  # their groups differ
            access.give(file, access.for_owner(file))
