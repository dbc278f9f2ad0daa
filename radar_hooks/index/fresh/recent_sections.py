"""Fetch the sections that a writer has prepared, if they may be shown on this machine."""

from __future__ import annotations

import os
import zlib
from stat import S_ISREG

from radar_hooks.core.store import local
from radar_hooks.index import store
from radar_hooks.index.fresh import recent_writes
from radar_hooks.index.fresh.recent_writes import Write
from radar_hooks.vault.marker import Vault

_MAX_NOTE_BYTES = 5_000_000


class Reader:
    def __init__(self, vault: Vault) -> None:
        self._vault = vault
        self._filters = store.editor_filters(vault.root)
        self._lists: dict[str, list[str]] = {}

    def sections(self, write: Write) -> str:
        """Return nothing unless they are whole, and the note here is the one they were made of."""
        if self._is_excluded(write.path):
            return ""
        if write.file not in self._lists:
            self._lists[write.file] = recent_writes.sections_in(write.file)
        sections = recent_writes.sealed_sections(self._vault, write, self._lists[write.file])
        if not sections or not self._is_current(write):
            return ""
        return sections

    def _is_excluded(self, path: str) -> bool:
        """What is excluded without any filter, the writer has already left out."""
        if self._vault.settings["recall_excluded"] or not any(self._filters.values()):
            return False
        from radar_hooks.vault.files import excluded  # it imports `re`

        return excluded.rule(self._filters)(path)

    def _is_current(self, write: Write) -> bool:
        path = self._vault.path(write.path)
        if write.checksum == recent_writes.GONE:
            return not os.path.lexists(path)
        if not recent_writes.is_reached_directly(self._vault, write.path):
            return False
        try:
            stat = os.stat(path)
            if not S_ISREG(stat.st_mode) or stat.st_size > _MAX_NOTE_BYTES:
                return False
            data = local.read_bytes(path)
        except OSError:
            return False
        unix = data.replace(b"\r\n", b"\n")  # git may have changed the line ends on the way
        return write.checksum in map(zlib.crc32, (data, unix, unix.replace(b"\n", b"\r\n")))
