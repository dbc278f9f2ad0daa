"""What a hit line must know about a note, worked out at index time."""

from collections import defaultdict
from typing import Any

from radar_hooks.catalog import derived_copies, review_items
from radar_hooks.catalog import facts as note_facts
from radar_hooks.markdown.note import Note
from radar_hooks.sources import staleness
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.note_set import NoteSet

Json = dict[str, Any]


class Annotator:
    def facts(self, note: Note) -> Json:
        return note_facts.read(note)

    def relations(
        self, vault: Vault, facts: dict[str, Json], signatures: dict[str, list[int]], cache: str
    ) -> Json:
        derived_copies.purge_if_redacted(vault)  # every refresh on every machine comes through here
        shelf = NoteSet(vault, facts, signatures, cache)
        found: defaultdict[str, Json] = defaultdict(dict)
        for path in facts:
            if chain := shelf.successors(path):
                found[path]["successor"] = chain[-1]
        for item in review_items.open_items(shelf):
            for path, other in (
                (item["notes"], item["notes"][::-1]) if item["kind"] == "conflict" else ()
            ):
                found[path].setdefault("conflicts", []).append(other)
        for link in staleness.Comparison(shelf).links:
            if link.change:
                found[link.path].setdefault("stale", staleness.name_of(link))
        return dict(found)
