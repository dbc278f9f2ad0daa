"""What a hit line must know about a note, worked out at index time."""

import time
from collections import defaultdict

from radar_hooks.core.store import kinds, local
from radar_hooks.index import flags
from radar_hooks.index.build.update import Change
from radar_hooks.index.records import Facts, Relations
from radar_hooks.knowledge.catalog import derived_copies, digested, review_items, rules, waiting
from radar_hooks.knowledge.catalog.facts import with_triggers
from radar_hooks.knowledge.catalog.review_items import ReviewItem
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

    def affects_relations(self, vault: Vault, change: Change) -> bool:
        return bool(_review_files(change)) or _notes_matter(vault, change)

    def amend_relations(self, vault: Vault, change: Change) -> bool:
        """Only new conflicts are simple enough, and `add` raises them all the time."""
        if _notes_matter(vault, change):
            return False
        found = local.read_json(kinds.RELATIONS.inside(change.cache))
        referred = local.read_json(kinds.REFERRED.inside(change.cache))
        files = _review_files(change)
        for file in files:
            item = review_items.read(vault, review_items.id_of(file))
            if not item or not _is_new_conflict(item, found):
                return False
            sides = _plain_notes(vault, change, item["notes"])
            if review_items.present_paths(sides, item) != item["notes"]:
                return False
            _relate(item, found)
            for path in item["notes"]:
                _say_whose(found[path], sides)
            referred["handles"] = sorted(sides.referred.union(referred["handles"]))
        local.update_json(kinds.REFERRED.inside(change.cache), referred)
        local.update_json(kinds.RELATIONS.inside(change.cache), found)
        waiting.count_further(change.cache, len(files))
        return True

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
            _relate(item, found)
        links = staleness.Comparison(note_set).links
        for capture, cards in digested.cards(note_set, links).items():
            found[capture]["cards"] = cards
        for link in links:
            if link.change:
                found[link.path].setdefault("stale", staleness.name_of(link))
        for relations in found.values():
            _say_whose(relations, note_set)
        proposed = [rule for rule in rules.record(note_set, found).values() if rule["proposed"]]
        waiting.record(note_set, len(raised) + len(proposed), found)
        cited = {link.target for link in links}
        referred = {"handles": sorted(note_set.referred), "cited": sorted(cited)}
        local.update_json(kinds.REFERRED.inside(cache), referred)
        return dict(found)


def _relate(item: ReviewItem, found: dict[str, Relations]) -> None:
    if item["kind"] == "conflict":
        first, second = item["notes"]
        found.setdefault(first, {}).setdefault("conflicts", []).append(second)
        found.setdefault(second, {}).setdefault("conflicts", []).append(first)
    elif item["kind"] == "supersede":
        old, new = item["notes"]
        found.setdefault(old, {})["proposed"] = new


def _say_whose(relations: Relations, note_set: NoteSet) -> None:
    for other in flags.named_by(relations):
        whose = scope.only_whose(note_set.facts.get(other, {}))
        if whose:
            relations.setdefault("whose", {})[other] = whose


def _review_files(change: Change) -> set[str]:
    return {path for path in change.paths if path.startswith(review_items.FOLDER)}


def _notes_matter(vault: Vault, change: Change) -> bool:
    """Say whether the written notes themselves bear on any relation."""
    referred = local.read_json(kinds.REFERRED.inside(change.cache))
    if "cited" not in referred:
        return True
    for path, entry in [*change.before.items(), *change.after.items()]:
        facts = entry.facts
        if facts.keys() & _RELATING_FACTS or facts.get("_status") == "digested":
            return True
        is_referred = any(one in referred["handles"] for one in handles(path, facts.get("_id", "")))
        # Only a citation rests on a note's text.
        if is_referred and (path in referred["cited"] or not _has_same_facts(change, path)):
            return True
        inbox = NoteSet(vault, {}, {path: entry.signature}, change.cache)
        old_from = waiting.inbox_old_from(inbox)
        if old_from and old_from[path] <= time.time():  # the briefing counts these
            return True
    return False


def _has_same_facts(change: Change, path: str) -> bool:
    before, after = change.before.get(path), change.after.get(path)
    if not before or not after:
        return False
    return (before.facts, before.skip_reason) == (after.facts, after.skip_reason)


def _is_new_conflict(item: ReviewItem, found: dict[str, Relations]) -> bool:
    if item["kind"] != "conflict" or item["state"] != "open" or "behind" in item:
        return False
    first, second = item["notes"]
    return second not in found.get(first, {}).get("conflicts", [])


def _plain_notes(vault: Vault, change: Change, paths: list[str]) -> NoteSet:
    """Return those of these notes whose relations are stored in one place only."""
    facts = {}
    signatures = {}
    for path in paths:
        entry = change.catalogue.get(path)
        if entry and not entry.skip_reason and not entry.facts.keys() & _RELATING_FACTS:
            facts[path] = entry.facts
            signatures[path] = entry.signature
    return NoteSet(vault, facts, signatures, change.cache)
