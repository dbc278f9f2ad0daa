"""Keep the local index equal to the vault, by comparing listings."""

import contextlib
import json
import os
import time
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Protocol

import filelock
import tantivy

from radar_hooks.base import isolate, local
from radar_hooks.base.errors import BadIndex, cause
from radar_hooks.markdown.note import Note
from radar_hooks.search import documents, integrity, sections, store
from radar_hooks.search.records import CatalogueEntry
from radar_hooks.search.semantic import leftovers
from radar_hooks.vault import listing, marker
from radar_hooks.vault.listing import Listing
from radar_hooks.vault.marker import Vault

Json = dict[str, Any]
# An edit can keep size and time on a drive with a coarse clock, so each refresh also rereads a few notes.
_REREAD = 25
_WRITER_HEAP = 128_000_000
REDACTIONS = ".radar/redacted"
_GENERATED = "a generated page"


class Annotator(Protocol):
    """Works out at index time what a hit line needs, so that the prompt path does not have to."""

    def facts(self, note: Note) -> Json:
        """What the note says about itself."""

    def relations(
        self, vault: Vault, facts: dict[str, Json], signatures: dict[str, list[int]], cache: str
    ) -> Json:
        """What other notes and files say about each note, by path."""


@dataclass
class Report:
    notes: int = 0
    added: int = 0
    changed: int = 0
    removed: int = 0
    rebuilt: bool = False
    skipped: dict[str, str] = field(default_factory=dict)
    unclosed_comments: dict[str, int] = field(
        default_factory=dict
    )  # by path, the line in which it starts
    ignore: list[str] = field(default_factory=list)
    ignore_changed: bool = False


def refresh(
    vault: Vault,
    annotator: Annotator | None = None,
    rebuild: bool = False,
    only: list[str] | None = None,
    wait: float = -1,
) -> Report | None:
    """`only` limits the look to some notes. Returns None if another refresh is still running after `wait`."""
    try:
        if only is not None:
            return _update(vault, annotator, listing.look(vault, only), only, False, wait)
        # Listing a slow drive takes long, so it has a lock of its own: a note just written need not wait for it.
        with _locked(vault.root, "scan", wait):
            started = time.monotonic()
            found = listing.scan(vault)
            listed = time.monotonic()
            report = _update(vault, annotator, found, None, rebuild, -1)
            store.note_refresh(
                vault.root, time.time(), (listed if report.rebuilt else time.monotonic()) - started
            )
            return report
    except filelock.Timeout:
        return None
    except (OSError, ValueError) as error:
        fix = "Make room in that folder, or check its permissions."
        raise BadIndex(
            f"cannot write the index in {store.path(vault.root)}: {cause(error)}", fix
        ) from error


def _update(
    vault: Vault,
    annotator: Annotator | None,
    found: Listing,
    only: list[str] | None,
    rebuild: bool,
    wait: float,
) -> Report:
    with _locked(vault.root, "write", wait):
        integrity.sweep(
            vault.root
        )  # first, since what a killed run left may be what fills the disk
        known = None if rebuild else _known(vault.root)
        if known and known["state"].get("redacted") == _redactions(vault):
            try:
                return _Refresh(vault, annotator, known).run(found, only)
            except BaseException as error:
                if not store.is_damage(error) or integrity.is_intact(vault.root):
                    raise
        if only is not None:
            raise BadIndex("the index needs a rebuild", "Run `radar-hooks index`.")
        try:
            report = _Refresh(vault, annotator, None).run(found, None)
        finally:
            integrity.sweep(vault.root)  # readers used the old generation until this moment
        leftovers.remove(vault.root)
        return report


def not_searched(root: str) -> dict[str, str]:
    """What the last refresh could not look at, with the reason by path."""
    return local.read_json(
        store.path(root, store.state(root).get("generation", ""), "skipped.json")
    )


def _redactions(vault: Vault) -> str:
    """Deleted text lingers in Tantivy's files, so a redaction on any machine makes each one rebuild."""
    try:
        return local.read_bytes(vault.path(REDACTIONS)).hex()
    except FileNotFoundError:
        return ""


@contextlib.contextmanager
def _locked(root: str, name: str, wait: float) -> Iterator[None]:
    path = store.path(root, f"{name}.lock")
    local.make_parent(path)
    with filelock.FileLock(path, timeout=wait, poll_interval=0.02):
        yield


def catalogue(root: str) -> dict[str, CatalogueEntry]:
    """Signature, checksum, facts and skip reason of each note, as last indexed."""
    known = _known(root)
    if known is None:
        raise BadIndex(
            f"the index of {root} is missing, outdated or damaged", "Run `radar-hooks index`."
        )
    return {path: CatalogueEntry(*entry) for path, entry in known["notes"].items()}


def _known(root: str) -> Json | None:
    """What was indexed, unless the index is outdated or someone else has touched its files."""
    if not (state := store.state(root)):
        return None
    folder = store.path(root, state["generation"])
    known = local.read_json(os.path.join(folder, "catalogue.json"))
    if "notes" not in known or not known.get("files"):
        return None
    if not integrity.is_untouched(folder, known["files"]):
        return None
    return {**known, "state": state}


class _Refresh:
    def __init__(self, vault: Vault, annotator: Annotator | None, known: Json | None) -> None:
        self.vault = vault
        self.annotator = annotator
        self.report = Report(rebuilt=known is None)
        self.state: Json = (
            known["state"] if known else {"stamp": store.stamp(), "generation": os.urandom(6).hex()}
        )
        self.state.setdefault("redacted", _redactions(vault))
        self.notes: dict[str, list[Any]] = known["notes"] if known else {}
        self.files: integrity.Files = known["files"] if known else {}
        self.unclosed: dict[str, int] = known["unclosed"] if known else {}
        self.folder = store.path(vault.root, self.state["generation"])
        self.analyser = sections.Analyser()
        self.writer: tantivy.IndexWriter | None = None
        self.dirty = known is None

    def run(self, found: Listing, only: list[str] | None) -> Report:
        if only is None:
            self.report.skipped = dict(found.skipped)
            self._note_ignore()
            gone = self._deleted([path for path in self.notes if path not in found.notes], found)
            spellings = {path.casefold() for path in found.notes} if gone else set()
            newer = listing.look(
                self.vault, [path for path in gone if path.casefold() not in spellings]
            ).notes
            gone = [
                path for path in gone if path not in newer
            ]  # written since the listing was taken
            todo = [
                path
                for path, now in found.notes.items()
                if path not in self.notes or self.notes[path][0] != now
            ]
            todo = list(dict.fromkeys([*todo, *self._to_reread(found.notes)]))
        else:
            earlier = not_searched(self.vault.root)
            self.report.skipped = {
                path: reason for path, reason in earlier.items() if path not in only
            }
            self.report.skipped.update(found.skipped)
            gone = self._deleted(
                [path for path in only if path in self.notes and path not in found.notes], found
            )
            todo = list(found.notes)
        if self.report.rebuilt:
            self._open()
        for path in gone:
            self._open().delete_documents_by_term("path", path)
            self.report.removed += 1
            del self.notes[path]
            self.unclosed.pop(path, None)
        for done, path in enumerate(todo):
            if done % 50 == 0:
                isolate.progress(done, len(todo))
            self._index(path, found.notes[path])
        self._finish()
        return self.report

    def _note_ignore(self) -> None:
        before = store.state(self.vault.root)
        self.report.ignore_changed = bool(before) and not store.follows_ignore(before, self.vault)
        self.report.ignore = self.vault.settings["ignore"]
        self.state["ignore"] = self.vault.settings["ignore"]

    def _deleted(self, missing: list[str], found: Listing) -> list[str]:
        """A note that is evicted, or in a folder that cannot be listed, is unknown and not deleted."""
        is_ignored = listing.ignore_rule(self.vault)
        surely_gone = set(found.missing(missing))
        return [path for path in missing if path in surely_gone or is_ignored(path)]

    def _to_reread(self, present: dict[str, list[int]]) -> list[str]:
        """The notes that changed last, and a slice that moves through the vault."""
        paths = list(present)
        start = self.state.get("cursor", 0) % max(1, len(paths))
        self.state["cursor"] = start + _REREAD
        return [path for path in self.state.pop("fresh", []) if path in present] + paths[
            start : start + _REREAD
        ]

    def _open(self) -> tantivy.IndexWriter:
        if self.writer is None:
            folder = os.path.join(self.folder, "tantivy")
            os.makedirs(folder, exist_ok=True)
            self.writer = tantivy.Index(documents.schema(), folder).writer(_WRITER_HEAP, 1)
            self.dirty = True
        return self.writer

    def _index(self, path: str, signature: list[int]) -> None:
        try:
            data = local.read_bytes(self.vault.path(path))
        except OSError as error:
            self.report.skipped[path] = cause(
                error
            )  # what we knew stays, and the next refresh tries again
            return
        before, checksum = self.notes.get(path), zlib.crc32(data)
        if before and before[1] == checksum and before[0][:2] == signature[:2]:
            self.dirty |= before[0] != signature
            before[0] = signature
            return
        built: list[tantivy.Document] = []
        facts: Json = {}
        reason = ""
        self.unclosed.pop(path, None)
        try:
            note = Note(path, data)
            if note.generated:
                reason = _GENERATED
            else:
                facts = self.annotator.facts(note) if self.annotator else {}
                built = list(documents.build(note, signature, facts, self.analyser))
                if note.unclosed_comment:
                    self.unclosed[path] = note.unclosed_comment
        except MemoryError:
            self.analyser = sections.Analyser()
            self.report.skipped[path] = (
                "there was not enough memory to index it"  # the next refresh tries again
            )
            return
        except Exception as error:  # one bad file never stops the rest
            reason = cause(error)
        writer = self._open()
        if before:
            writer.delete_documents_by_term("path", path)
        for document in built:
            writer.add_document(document)
        self.notes[path] = [signature, checksum, facts, reason]
        if not reason:
            self.report.changed += bool(before)
            self.report.added += not before
        if not self.report.rebuilt:
            self.state["fresh"] = [*self.state.get("fresh", []), path][-_REREAD:]

    def _finish(self) -> None:
        root = self.vault.root
        if self.writer:
            marker.reach(root)
            self.writer.commit()
            self.writer.wait_merging_threads()
        if self.dirty:
            files = integrity.record(self.folder, self.files)
            known = {"notes": self.notes, "files": files, "unclosed": self.unclosed}
            local.write_bytes(
                os.path.join(self.folder, "catalogue.json"), json.dumps(known).encode()
            )
            marker.remember_landmarks(root, list(self.notes))
        if self.annotator:
            facts = {path: entry[2] for path, entry in self.notes.items() if entry[2]}
            signatures = {path: entry[0] for path, entry in self.notes.items() if not entry[3]}
            relations = self.annotator.relations(self.vault, facts, signatures, self.folder)
            local.write_json(os.path.join(self.folder, "relations.json"), relations)
        refused = {path: entry[3] for path, entry in self.notes.items() if entry[3]}
        self.report.skipped.update(refused)
        self.report.notes = len(self.notes) - len(refused)
        self.report.unclosed_comments = self.unclosed
        unseen = {
            path: reason for path, reason in self.report.skipped.items() if reason != _GENERATED
        }
        local.write_json(os.path.join(self.folder, "skipped.json"), unseen)
        local.write_json(store.path(root, "state.json"), {**self.state, "notes": self.report.notes})
