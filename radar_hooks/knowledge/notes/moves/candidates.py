"""Which notes a move must read. The index speaks only for those that have not changed since."""

import heapq
from collections.abc import Collection

from radar_hooks.index.build.catalogue import Catalogue, load_catalogue
from radar_hooks.knowledge.sources import parse, repin
from radar_hooks.vault import linked
from radar_hooks.vault.files.listing import Listing
from radar_hooks.vault.markdown import links
from radar_hooks.vault.marker import Vault

# On a drive with a coarse clock, a second save can keep size and time. So this many of the latest
# notes are always read.
_LATEST = 25


class Candidates:
    """Both questions return sizes by path, and no note is in both answers."""

    def __init__(self, vault: Vault, present: Listing) -> None:
        self._notes = present.notes
        self._known = load_catalogue(vault.root) or Catalogue({})
        self._read: set[str] = set()

    def linking(self, ends: Collection[str]) -> dict[str, int]:
        """Find the notes at these paths, and all that may link to a note of such a name."""
        notes = self._notes
        known = self._known
        found = {*ends, *heapq.nlargest(_LATEST, notes, key=lambda path: notes[path].mtime_ns)}
        if not known.matches(notes):
            indexed = known.signatures
            found.update(path for path, now in notes.items() if indexed.get(path) != now)
        found.update(path for path, entry in known.notable.items() if entry.skip_reason)
        for key in {linked.ANY, *map(linked.key, ends)}:
            found.update(path for path, entry in known.holding(key).items() if key in entry.linked)
        return self._sizes(found)

    def citing(self, changes: Collection[repin.Change]) -> dict[str, int]:
        """Find the other notes that may have one of these among their sources."""
        wanted = {linked.key(change.old.path) for change in changes}
        ids = {change.old.header.text("id") for change in changes}

        def fits(source: dict[str, str]) -> bool:
            place = parse.in_vault(source["resource"])
            if not place:
                return False
            target = links.unwrapped(place[0]).partition("|")[0]
            return linked.key(target) in wanted or source.get("note") in ids

        entries = self._known.notable.items()
        return self._sizes(
            {path for path, entry in entries if any(map(fits, entry.facts.get("_sources", [])))}
        )

    def _sizes(self, paths: set[str]) -> dict[str, int]:
        """They come in the listing's order."""
        new = paths - self._read
        self._read |= new
        return {path: self._notes[path].size for path in filter(new.__contains__, self._notes)}
