"""One pass that brings an index and its catalogue in line with a listing of the vault."""

import os
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Protocol

import tantivy

from radar_hooks.core.errors import cause
from radar_hooks.core.store import kinds, local
from radar_hooks.index import store
from radar_hooks.index.build import documents, notes, troubles
from radar_hooks.index.build.catalogue import Catalogue
from radar_hooks.index.records import CatalogueEntry, Facts, Relations
from radar_hooks.index.triggers import table
from radar_hooks.runtime import isolate
from radar_hooks.vault import conflict_copies, marker
from radar_hooks.vault.files import contents, excluded, ignoring, listing
from radar_hooks.vault.files.listing import FileSignature, Listing
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.marker import Vault

# An edit can keep size and time on a drive with a coarse clock, so each refresh also rereads a
# few notes.
_REREAD = 25
_PROGRESS_EVERY = 50
_WRITER_HEAP = 48_000_000  # enough for one segment of 30,000 short notes


@dataclass
class Change:
    """A write to some files, with the entries of its notes before and after it."""

    paths: list[str]
    before: dict[str, CatalogueEntry]
    after: dict[str, CatalogueEntry]
    catalogue: Catalogue
    cache: str  # a folder that goes with the index


class Annotator(Protocol):
    """Works out at index time what a hit line needs, so that the prompt path does not have to."""

    def facts(self, note: Note) -> Facts:
        """Return what the note says about itself."""

    def affects_relations(self, vault: Vault, change: Change) -> bool:
        """Judge a write without touching the drive."""

    def amend_relations(self, vault: Vault, change: Change) -> bool:
        """Bring the stored relations up to date, or return False if all must be worked out anew."""

    def relations(
        self,
        vault: Vault,
        facts: dict[str, Facts],
        signatures: dict[str, FileSignature],
        cache: str,
    ) -> dict[str, Relations]:
        """Return what other notes and files say about each note, by path."""


@dataclass
class Report:
    catalogue: Catalogue
    listed: Listing = field(default_factory=Listing)  # empty unless the whole vault was listed
    notes: int = 0
    added: int = 0
    changed: int = 0
    removed: int = 0
    rebuilt: bool = False
    skipped: dict[str, str] = field(default_factory=dict)  # the reason by path
    unclosed_comments: dict[str, int] = field(default_factory=dict)  # the first line by path
    ignore: list[str] = field(default_factory=list)
    ignore_changed: bool = False
    excluded: int = 0  # how many of the notes the hook leaves out
    editor_problems: list[str] = field(default_factory=list)


def not_searched(root: str) -> dict[str, str]:
    """Return what the last refresh could not look at, with the reason by path."""
    generation = store.state(root).get("generation", "")
    return local.read_json(kinds.SKIPPED.path(root, generation))


class Update:
    """The caller holds the write lock."""

    def __init__(
        self, vault: Vault, annotator: Annotator | None, catalogue: Catalogue, rebuilt: bool
    ) -> None:
        self._vault = vault
        self._annotator = annotator
        self._catalogue = catalogue
        self._state = catalogue.state
        self._report = Report(catalogue, rebuilt=rebuilt)
        self._folder = kinds.CATALOGUE.folder(vault.root, catalogue.state["generation"])
        self._writer: tantivy.IndexWriter | None = None
        self._catalogue_changed = False
        self._is_excluded = excluded.rule(store.editor_filters(vault.root))

    def run(self, found: Listing) -> Report:
        self._report.listed = found
        self._report.skipped = dict(found.skipped)
        self._record_ignore()
        self._follow_editor()
        known = self._catalogue
        gone: list[str] = []
        changed: list[str] = []
        if not known.matches(found.notes):
            indexed = known.signatures
            gone = self._deleted_from_vault(found)
            changed = [path for path, now in found.notes.items() if indexed.get(path) != now]
        changed += self._wrongly_labelled(found)
        known.expect(len(gone) + len(changed))
        to_read = changed + self._due(found)
        self._take_in(found, gone, list(dict.fromkeys(to_read)))
        self._commit()
        marker.remember_landmarks(self._vault.root, list(known.signatures))
        self._write_relations()
        self._write_state(known.notable, others=len(known.signatures) - len(known.notable))
        self._save_troubles(found)
        return self._report

    def run_for(self, only: list[str], found: Listing) -> Report:
        """Look at some notes. The other entries are parsed only if these bear on them."""
        root = self._vault.root
        earlier = not_searched(root)
        self._report.skipped = {path: earlier[path] for path in earlier if path not in only}
        self._report.skipped.update(found.skipped)
        before = self._entries(only)
        gone = self._deleted(list(before), found)
        self._take_in(found, gone, list(found.notes))
        after = self._entries(only)
        change = Change(only, before, after, self._catalogue, self._folder)
        annotator = self._annotator
        affects_relations = annotator and annotator.affects_relations(self._vault, change)
        if not affects_relations:
            isolate.let_caller_go()  # any other refresh waits for our lock
        self._commit()
        landmarks = marker.landmarks(root)
        if not landmarks or set(gone).intersection(landmarks):
            marker.remember_landmarks(root, list(self._catalogue.signatures))
        if annotator and affects_relations and not annotator.amend_relations(self._vault, change):
            self._write_relations()
        replaced = sum(not entry.skip_reason for entry in before.values())
        self._write_state(after, others=self._state["notes"] - replaced)
        return self._report

    def _entries(self, paths: list[str]) -> dict[str, CatalogueEntry]:
        self._catalogue.expect(len(paths))
        return {path: entry for path in paths if (entry := self._catalogue.get(path))}

    def _take_in(self, found: Listing, gone: list[str], to_read: list[str]) -> None:
        if self._report.rebuilt:
            self._open_writer()  # an empty vault needs an index too
        for path in gone:
            self._remove(path)
        signatures = {path: found.notes[path] for path in to_read}
        new_sizes = [one.size for path, one in signatures.items() if not self._has_seen(path, one)]
        facts_of = self._annotator.facts if self._annotator else None
        for prepared in notes.prepare(self._to_index(signatures), new_sizes, facts_of):
            self._replace(prepared)
        if self._writer:
            marker.reach(self._vault.root)  # a drive that went away must not pass for deletions

    def _record_ignore(self) -> None:
        before = store.state(self._vault.root)
        if before:
            self._report.ignore_changed = not store.follows_ignore(before, self._vault)
        self._report.ignore = self._vault.settings["ignore"]
        self._state["ignore"] = self._vault.settings["ignore"]

    def _save_troubles(self, found: Listing) -> None:
        copies = conflict_copies.compare_all(self._vault, found)
        paths = self._catalogue.signatures
        known = set()
        if found.evicted:
            known = {*paths, *(folder for path in paths for folder in listing.folders_above(path))}
        troubles.save(
            self._vault,
            copies=[copy.path for copy in copies if copy.needs_merging],
            evicted=sorted(path for path in found.evicted if path not in known),
            patterns=ignoring.unmatched(self._vault, found.ignored),
            paths=paths,
            facts={path: entry.facts for path, entry in self._catalogue.notable.items()},
        )

    def _follow_editor(self) -> None:
        root = self._vault.root
        last = store.editor_filters(root)
        editor = excluded.read(self._vault, last)
        self._report.editor_problems = editor.problems
        if editor.filters != last:
            marker.reach(root)  # a drive that went away must not pass for emptied settings
            local.write_json(kinds.EDITOR_FILTERS.path(root), editor.filters)
            self._is_excluded = excluded.rule(editor.filters)

    def _has_wrong_label(self, path: str) -> bool:
        return self._is_excluded(path) != (path in self._catalogue.excluded)

    def _wrongly_labelled(self, found: Listing) -> list[str]:
        """After the filters have changed, each refresh checks all labels until none is wrong."""
        filters = store.editor_filters(self._vault.root)
        if self._catalogue.labelled_by == filters:
            return []
        wrong = list(filter(self._has_wrong_label, self._catalogue.signatures))
        self._catalogue.labelled_by = None if wrong else filters
        self._catalogue_changed = True
        return [path for path in wrong if path in found.notes]

    def _deleted_from_vault(self, found: Listing) -> list[str]:
        gone = self._deleted(list(self._catalogue.signatures), found)
        if not gone:
            return []
        # A note may have been written since the listing was taken. But a drive that ignores case
        # would also show a note that was renamed to another case under its old name.
        spellings = {path.casefold() for path in found.notes}
        to_check = [path for path in gone if path.casefold() not in spellings]
        written_since = listing.look(self._vault, to_check).notes
        return [path for path in gone if path not in written_since]

    def _deleted(self, indexed: list[str], found: Listing) -> list[str]:
        """A note that is evicted, or whose folder cannot be listed, is unknown and not deleted."""
        missing = [path for path in indexed if path not in found.notes]
        is_ignored = ignoring.rule(self._vault)
        surely_gone = set(found.missing(missing))
        return [path for path in missing if path in surely_gone or is_ignored(path)]

    def _due(self, found: Listing) -> list[str]:
        """List what changed last, and a slice that moves through the vault."""
        fresh = [path for path in self._state.pop("fresh", []) if path in found.notes]
        paths = list(found.notes)
        start = self._state.get("cursor", 0) % max(1, len(paths))
        self._state["cursor"] = start + _REREAD
        return fresh + paths[start : start + _REREAD]

    def _open_writer(self) -> tantivy.IndexWriter:
        if self._writer is None:
            folder = kinds.SECTIONS.inside(self._folder)
            os.makedirs(folder, exist_ok=True)
            index = tantivy.Index(documents.schema(), folder)
            self._writer = index.writer(_WRITER_HEAP, num_threads=1)
            self._catalogue_changed = True
        return self._writer

    def _remove(self, path: str) -> None:
        self._open_writer().delete_documents_by_term("path", path)
        self._report.removed += 1
        self._catalogue.remove(path)

    def _has_seen(self, path: str, signature: FileSignature) -> bool:
        # Hooks compare size and time with what the index holds, so those two must be the same.
        before = self._catalogue.get(path)
        if not before or self._has_wrong_label(path):
            return False
        return signature.same_size_and_mtime(before.signature)

    def _to_index(self, signatures: dict[str, FileSignature]) -> Iterator[notes.Source]:
        """Read these notes, and yield those that differ from what the index holds."""
        sizes = {path: signature.size for path, signature in signatures.items()}
        for done, (path, data) in enumerate(contents.read(self._vault, sizes)):
            if done % _PROGRESS_EVERY == 0:
                isolate.progress(done, len(sizes))
            if isinstance(data, OSError):
                # What we knew stays, and the next refresh tries again.
                self._report.skipped[path] = cause(data)
                continue
            signature = signatures[path]
            before = self._catalogue.get(path)
            is_same = before and before.checksum == zlib.crc32(data)
            if not (before and is_same and self._has_seen(path, signature)):
                yield notes.Source(path, data, signature)
            elif before.signature != signature:
                self._catalogue.put(path, before._replace(signature=signature))
                self._catalogue_changed = True

    def _replace(self, prepared: notes.Prepared) -> None:
        path, entry, built, unclosed_comment = prepared
        if not entry:
            self._report.skipped[path] = "there was not enough memory to index it"
            return  # the next refresh tries again
        self._catalogue.unclosed_comments.pop(path, None)
        if unclosed_comment:
            self._catalogue.unclosed_comments[path] = unclosed_comment
        writer = self._open_writer()
        was_known = self._catalogue.get(path) is not None
        if was_known:
            writer.delete_documents_by_term("path", path)
        self._catalogue.excluded.discard(path)
        if self._is_excluded(path):
            self._catalogue.excluded.add(path)
            for fields in built:
                fields["labels"].append(store.EXCLUDED)
        for fields in built:
            writer.add_document(tantivy.Document(**fields))
        self._catalogue.put(path, entry)
        if not entry.skip_reason:
            if was_known:
                self._report.changed += 1
            else:
                self._report.added += 1
        if not self._report.rebuilt:
            fresh = [*self._state.get("fresh", []), path]
            self._state["fresh"] = fresh[-_REREAD:]

    def _commit(self) -> None:
        if self._writer:
            self._writer.commit()
            self._writer.wait_merging_threads()
        if self._catalogue_changed:
            self._catalogue.save(self._folder)

    def _write_relations(self) -> None:
        if not self._annotator:
            return
        signatures = self._catalogue.searched()
        entries = self._catalogue.notable.items()
        facts = {path: entry.facts for path, entry in entries if entry.facts}
        relations = self._annotator.relations(self._vault, facts, signatures, self._folder)
        local.update_json(kinds.RELATIONS.inside(self._folder), relations)
        hidden = set() if self._vault.settings["recall_excluded"] else self._catalogue.excluded
        recalled = {path: entry for path, entry in entries if path not in hidden}
        table.save(self._vault.root, recalled, relations)

    def _write_state(self, entries: dict[str, CatalogueEntry], others: int) -> None:
        """`others` counts the searched notes that are not among the entries."""
        report = self._report
        report.notes = others
        for path, entry in entries.items():
            if entry.skip_reason:
                report.skipped[path] = entry.skip_reason
            else:
                report.notes += 1
        report.unclosed_comments = self._catalogue.unclosed_comments
        generated = {path for path, entry in entries.items() if entry.is_generated}
        unseen = {path: why for path, why in report.skipped.items() if path not in generated}
        local.update_json(kinds.SKIPPED.inside(self._folder), unseen)
        if not self._vault.settings["recall_excluded"]:
            report.excluded = len(self._catalogue.excluded.difference(report.skipped))
        state = self._state.copy()
        state["notes"] = report.notes
        state["excluded"] = len(self._catalogue.excluded)
        local.write_json(kinds.INDEX_STATE.path(self._vault.root), dict(state))
