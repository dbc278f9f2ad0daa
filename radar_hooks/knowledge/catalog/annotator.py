"""What a hit line must know about a note, worked out at index time."""

import time
from collections import defaultdict

from radar_hooks.core.store import kinds, local
from radar_hooks.index import flags
from radar_hooks.index.records import CatalogueEntry, Facts, Relations
from radar_hooks.knowledge.catalog import derived_copies, digested, review_items, rules, waiting
from radar_hooks.knowledge.catalog.facts import with_triggers
from radar_hooks.knowledge.sources import staleness
from radar_hooks.vault import scope
from radar_hooks.vault.files.listing import FileSignature
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.note_set import NoteSet, handles

# `relations` and the table of triggers start from the notes that have one of these.
_RELATING_FACTS = {"_successor", "_sources", "_triggers", "_rule", "deprecated"}


class Annotator:
    def facts(self, note: Note) -> Facts:
        return with_triggers(note)

    def affects_relations(
        self, vault: Vault, paths: list[str], entries: list[tuple[str, CatalogueEntry]], cache: str
    ) -> bool:
        if any(path.startswith(review_items.FOLDER) for path in paths):
            return True
        referred = local.read_json(kinds.REFERRED.inside(cache))
        if "handles" not in referred:
            return True
        for path, entry in entries:
            facts = entry.facts
            if facts.keys() & _RELATING_FACTS or facts.get("_status") == "digested":
                return True
            if any(one in referred["handles"] for one in handles(path, facts.get("_id", ""))):
                return True
            old_from = waiting.inbox_old_from(NoteSet(vault, {}, {path: entry.signature}, cache))
            if old_from and old_from[path] <= time.time():  # the briefing counts these
                return True
        return False

    def relations(
        self,
        vault: Vault,
        facts: dict[str, Facts],
        signatures: dict[str, FileSignature],
        cache: str,
    ) -> dict[str, Relations]:
        derived_copies.purge_if_redacted(vault)  # every refresh on every machine comes through here
        note_set = NoteSet(vault, facts, signatures, cache)
        found: defaultdict[str, Relations] = defaultdict(lambda: Relations())
        for path in facts:
            chain = note_set.successors(path)
            if chain:
                found[path]["successor"] = chain[-1]
        raised = review_items.open_items(note_set)
        for item in raised:
            if item["kind"] == "conflict":
                first, second = item["notes"]
                found[first].setdefault("conflicts", []).append(second)
                found[second].setdefault("conflicts", []).append(first)
            elif item["kind"] == "supersede":
                old, new = item["notes"]
                found[old]["proposed"] = new
        links = staleness.Comparison(note_set).links
        for capture, cards in digested.cards(note_set, links).items():
            found[capture]["cards"] = cards
        for link in links:
            if link.change:
                found[link.path].setdefault("stale", staleness.name_of(link))
        for relations in found.values():
            for other in flags.named_by(relations):
                whose = scope.only_whose(facts.get(other, {}))
                if whose:
                    relations.setdefault("whose", {})[other] = whose
        proposed = [rule for rule in rules.record(note_set, found).values() if rule["proposed"]]
        waiting.record(note_set, len(raised) + len(proposed), found)
        local.update_json(kinds.REFERRED.inside(cache), {"handles": sorted(note_set.referred)})
        return dict(found)
