"""Find the notes that earlier captures and imports have made, by the keys in their headers."""

import time
from collections.abc import Sequence

from radar_hooks.index import store
from radar_hooks.index.build import indexer
from radar_hooks.index.build.catalogue import load_catalogue
from radar_hooks.index.records import CatalogueEntry
from radar_hooks.knowledge.catalog import announce as announcing
from radar_hooks.knowledge.catalog import index
from radar_hooks.vault.files import listing
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.note_set import NoteSet
from radar_hooks.vault.writing.writer import Writer


def notes(vault: Vault) -> NoteSet:
    """List the vault, and return all of them."""
    index.refresh(vault)
    entries = indexer.catalogue(vault.root)
    return _note_set(
        vault, {path: one for path, one in entries.items() if "_captured" in one.facts}
    )


def with_keys(vault: Vault, keys: Sequence[str]) -> NoteSet:
    """Return at least those with one of these keys, to a caller that has just listed the vault.

    What was written since is announced, so the vault is listed again only now and then.
    """
    if store.refresh_due(vault.root, time.time()):
        return notes(vault)
    index.take_in_recent_writes(vault)
    catalogue = load_catalogue(vault.root)
    if catalogue is None:
        return notes(vault)
    entries = {}
    for key in keys:
        for path, entry in catalogue.holding(key).items():
            if key in entry.facts.get("_captured", ()):
                entries[path] = entry
    present = listing.look(vault, list(entries)).notes
    if any(present.get(path) != entry.signature for path, entry in entries.items()):
        return notes(vault)
    return _note_set(vault, entries)


def _note_set(vault: Vault, entries: dict[str, CatalogueEntry]) -> NoteSet:
    searched = {path: entry for path, entry in entries.items() if not entry.skip_reason}
    facts = {path: entry.facts for path, entry in searched.items()}
    signatures = {path: entry.signature for path, entry in searched.items()}
    return NoteSet(vault, facts, signatures, cache="")


def announce(writer: Writer) -> None:
    """Call this before the lock is let go, so that its next holder finds the new note."""
    announcing.announce(writer.vault, writer.touched, writer.id)
    writer.announced = len(writer.touched)
