"""Keep the local index equal to the vault, by comparing listings."""

import contextlib
import json
import os
import shutil
import time
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

import filelock
import tantivy

from radar_hooks.base import isolate, local
from radar_hooks.base.errors import BadIndex, cause
from radar_hooks.search import documents, lexicon, sections, store
from radar_hooks.search.semantic import leftovers
from radar_hooks.vault import listing, marker
from radar_hooks.vault.listing import Listing
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.note import Note

Json = dict[str, Any]
# An edit can keep size and time on a drive with a coarse clock, so each refresh also rereads a few notes.
_REREAD = 25
_WRITER_HEAP = 128_000_000
REDACTIONS = ".radar/redacted"


class Annotator(Protocol):
    """Works out at index time what a hit line needs, so that the prompt path does not have to."""

    def facts(self, note: Note) -> Json:
        """What the note says about itself."""

    def relations(self, vault: Vault, facts: dict[str, Json], signatures: dict[str, list[int]], cache: str) -> Json:
        """What other notes and files say about each note, by path."""


@dataclass
class Report:
    notes: int = 0
    added: int = 0
    changed: int = 0
    removed: int = 0
    rebuilt: bool = False
    skipped: dict[str, str] = field(default_factory=dict)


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
            store.note_refresh(vault.root, time.time(), (listed if report.rebuilt else time.monotonic()) - started)
            return report
    except filelock.Timeout:
        return None
    except (OSError, ValueError) as error:
        fix = "Make room in that folder, or check its permissions."
        raise BadIndex(f"cannot write the index in {store.path(vault.root)}: {cause(error)}", fix) from error


def _update(
    vault: Vault, annotator: Annotator | None, found: Listing, only: list[str] | None, rebuild: bool, wait: float
) -> Report:
    with _locked(vault.root, "write", wait):
        lexicon.ensure()
        known = None if rebuild else _known(vault.root)
        if known and known["state"].get("redacted") == _redactions(vault):
            try:
                return _Refresh(vault, annotator, known).run(found, only)
            except BaseException as error:
                if not store.is_damage(error):
                    raise
        if only is not None:
            raise BadIndex("the index needs a rebuild", "Run `radar-hooks index`.")
        return _Refresh(vault, annotator, None).run(found, None)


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


def catalogue(root: str) -> dict[str, list[Any]]:
    """Signature, checksum, facts and skip reason of each note, as last indexed."""
    known = _known(root)
    if known is None:
        raise BadIndex(f"the index of {root} is missing, outdated or damaged", "Run `radar-hooks index`.")
    return dict(known["notes"])


def _known(root: str) -> Json | None:
    """What was indexed, unless the index is outdated or someone else has touched its files."""
    if not (state := store.state(root)):
        return None
    folder = store.path(root, state["generation"])
    known = local.read_json(os.path.join(folder, "catalogue.json"))
    if "notes" not in known or not known.get("files"):
        return None
    present = _files(folder)
    if any(present.get(name) != signature for name, signature in known["files"].items()):
        return None
    return {**known, "state": state}


def _files(folder: str) -> Json:
    found = {}
    for file in Path(folder, "tantivy").glob("[!.]*"):
        with contextlib.suppress(FileNotFoundError):
            found[file.name] = listing.signature(file.stat())[:2]
    return found


class _Refresh:
    def __init__(self, vault: Vault, annotator: Annotator | None, known: Json | None) -> None:
        self.vault = vault
        self.annotator = annotator
        self.report = Report(rebuilt=known is None)
        self.state: Json = known["state"] if known else {"stamp": store.stamp(), "generation": os.urandom(6).hex()}
        self.state.setdefault("redacted", _redactions(vault))
        self.notes: dict[str, list[Any]] = known["notes"] if known else {}
        self.folder = store.path(vault.root, self.state["generation"])
        self.analyser = sections.Analyser()
        self.writer: tantivy.IndexWriter | None = None
        self.dirty = known is None

    def run(self, found: Listing, only: list[str] | None) -> Report:
        if only is None:
            hidden = tuple(found.unreadable)
            gone = [path for path in self.notes if path not in found.notes and not path.startswith(hidden)]
            spellings = {path.casefold() for path in found.notes} if gone else set()
            newer = listing.look(self.vault, [path for path in gone if path.casefold() not in spellings]).notes
            gone = [path for path in gone if path not in newer]  # written since the listing was taken
            todo = [path for path, now in found.notes.items() if path not in self.notes or self.notes[path][0] != now]
            todo = list(dict.fromkeys([*todo, *self._to_reread(found.notes)]))
            self.report.skipped = found.skipped
        else:
            gone = [path for path in only if path in self.notes and path not in found.notes]
            todo = list(found.notes)
        if self.report.rebuilt:
            self._open()
        for path in gone:
            self._open().delete_documents_by_term("path", path)
            self.report.removed += 1
            del self.notes[path]
        for done, path in enumerate(todo):
            if done % 50 == 0:
                isolate.progress(done, len(todo))
            self._index(path, found.notes[path])
        self._finish()
        return self.report

    def _to_reread(self, present: dict[str, list[int]]) -> list[str]:
        """The notes that changed last, and a slice that moves through the vault."""
        paths = list(present)
        start = self.state.get("cursor", 0) % max(1, len(paths))
        self.state["cursor"] = start + _REREAD
        return [path for path in self.state.pop("fresh", []) if path in present] + paths[start : start + _REREAD]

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
            self.report.skipped[path] = cause(error)  # what we knew stays, and the next refresh tries again
            return
        before, checksum = self.notes.get(path), zlib.crc32(data)
        if before and before[1] == checksum and before[0][:2] == signature[:2]:
            self.dirty |= before[0] != signature
            before[0] = signature
            return
        built: list[tantivy.Document] = []
        facts: Json = {}
        reason = ""
        try:
            note = Note(path, data)
            if note.generated:
                reason = "a generated page"
            else:
                facts = self.annotator.facts(note) if self.annotator else {}
                built = list(documents.build(note, signature, facts, self.analyser))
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
            known = {"notes": self.notes, "files": _files(self.folder)}
            local.write_bytes(os.path.join(self.folder, "catalogue.json"), json.dumps(known).encode())
            marker.remember_landmarks(root, list(self.notes))
        if self.annotator:
            facts = {path: entry[2] for path, entry in self.notes.items() if entry[2]}
            signatures = {path: entry[0] for path, entry in self.notes.items() if not entry[3]}
            relations = self.annotator.relations(self.vault, facts, signatures, self.folder)
            local.write_json(os.path.join(self.folder, "relations.json"), relations)
        refused = {path: entry[3] for path, entry in self.notes.items() if entry[3]}
        self.report.skipped.update(refused)
        self.report.notes = len(self.notes) - len(refused)
        local.write_json(store.path(root, "state.json"), {**self.state, "notes": self.report.notes})
        if self.report.rebuilt:  # readers used the old generation until this moment
            for old in Path(store.path(root)).iterdir():
                if old.is_dir() and old.name != self.state["generation"]:
                    shutil.rmtree(old, ignore_errors=True)
            leftovers.remove(root)
