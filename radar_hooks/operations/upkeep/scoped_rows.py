"""Which rows of a report name a note that stays in another project than the reader's."""

import re

from radar_hooks.index.build import indexer
from radar_hooks.vault import scope
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.names import owners

_NOTE_ENDING = re.compile(r"\.(?:md|markdown)", re.IGNORECASE)
_INSIDE_A_PATH = re.compile(r"[\w/-]")


class ScopedRows:
    """The reader is the vault's viewer, and the index must be up to date."""

    def __init__(self, vault: Vault) -> None:
        self._vault = vault
        known = indexer.last_catalogue(vault.root)
        entries = known.notes if scope.is_set(vault.settings) else known.holding("scoped")
        self._paths = {path for path, one in entries.items() if scope.hides(vault, path, one.facts)}
        self._lengths = set(map(len, self._paths))

    def without(self, rows: list[str]) -> list[str]:
        if not self._paths:
            return rows
        return [row for row in rows if not self.has(row)]

    def has(self, row: str) -> bool:
        if not self._paths:
            return False
        for ending in _NOTE_ENDING.finditer(row):
            head = row[: ending.end()]
            for length in self._lengths:
                if head[-length:] in self._paths and not _INSIDE_A_PATH.match(head[:-length][-1:]):
                    return True
        return False

    def has_unindexed(self, row: str) -> bool:
        """The row starts with a folder or file that the index may lack, such as a conflict copy."""
        starts = [row[: colon.start()] for colon in re.finditer(": ", row)]
        return self.has(row) or not all(owners.may_name(self._vault, path) for path in starts)
