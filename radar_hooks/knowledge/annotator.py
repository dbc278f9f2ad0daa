"""What a hit line must know about a note, worked out at index time."""

from collections import defaultdict
from typing import Any

from radar_hooks.knowledge import copies, items, staleness
from radar_hooks.knowledge import facts as note_facts
from radar_hooks.knowledge.shelf import Shelf
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.note import Note

Json = dict[str, Any]


class Annotator:
    def facts(self, note: Note) -> Json:
        return note_facts.read(note)

    def relations(self, vault: Vault, facts: dict[str, Json], signatures: dict[str, list[int]], cache: str) -> Json:
        copies.purge_if_redacted(vault)  # every refresh on every machine comes through here
        shelf = Shelf(vault, facts, signatures, cache)
        found: defaultdict[str, Json] = defaultdict(dict)
        for path in facts:
            if chain := shelf.successors(path):
                found[path]["successor"] = chain[-1]
        for item in items.open_items(shelf):
            for path, other in (item["notes"], item["notes"][::-1]) if item["kind"] == "conflict" else ():
                found[path].setdefault("conflicts", []).append(other)
        for link in staleness.Comparison(shelf).links:
            if link.change:
                found[link.path].setdefault("stale", staleness.name_of(link))
        return dict(found)
