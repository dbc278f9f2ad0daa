"""What a service gives to the machines that keep a copy: the vault as an agent may see it."""

import base64
import contextlib
import json
import os
import posixpath
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import TypedDict

import tomlkit

from radar_hooks.core.errors import BadConfig, Refused
from radar_hooks.core.folding import fold
from radar_hooks.core.store import kinds, local, survey
from radar_hooks.index import store
from radar_hooks.index.build import indexer
from radar_hooks.index.fresh.recent_writes import is_reached_directly
from radar_hooks.knowledge.catalog import index
from radar_hooks.knowledge.sources import ignored_sources
from radar_hooks.operations.local_copy import manifest
from radar_hooks.operations.local_copy.manifest import Batch, Changes, File, Manifest
from radar_hooks.vault import identity, marker, muted
from radar_hooks.vault.context import Context
from radar_hooks.vault.copies import recent
from radar_hooks.vault.files import excluded, ignoring, listing, reading
from radar_hooks.vault.files.listing import FileSignature
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.names import names

_MOST_LISTED = 5000  # files in one answer, unless one part has more
_BATCH_BYTES = 2_000_000  # a batch ends with the file that passes this


class Offer(TypedDict):
    files: Manifest
    unreadable: list[str]
    composed: dict[str, str]  # the text of the files that are made for copies


def take_stock(context: Context, vault_id: str) -> Offer:
    vault = context.vault
    _require_same(vault, vault_id)
    sign = _sign_to_purge(vault)  # first, so that it is never newer than the notes
    listed = listing.scan(vault)
    notes = {path: one for path, one in listed.notes.items() if not _is_our_report(vault, path)}
    signatures = {**notes, **dict(_Records(vault, notes).shareable())}
    files = manifest.hashes(vault, signatures)
    unreadable = [*listed.unreadable, *(path for path in signatures if path not in files)]
    composed = _composed(vault, notes)
    if sign:
        composed[indexer.REDACTIONS] = sign
    files.update({path: manifest.hash_of(text.encode()) for path, text in composed.items()})
    _require_same(vault, vault_id)  # a drive that left midway must not look like deleted notes
    is_ignored = ignoring.rule(vault)
    unreadable = [path for path in unreadable if path.startswith(".") or not is_ignored(path)]
    return {"files": files, "unreadable": unreadable, "composed": composed}


def _require_same(vault: Vault, vault_id: str) -> None:
    if not vault_id or identity.id_of(vault) != vault_id:
        raise BadConfig(
            "the service does not hold the vault that this copy was made of",
            "Serve that vault there, or run `radar-hooks logout`, `login` and `install` here.",
        )


def _sign_to_purge(vault: Vault) -> str:
    """A change of `ignore` must clear a copy's index and caches, just as a redaction does."""
    causes = [indexer.redactions(vault), *vault.settings["ignore"]]
    if not any(causes):
        return ""
    return manifest.hash_of(json.dumps(causes).encode())


def _is_our_report(vault: Vault, path: str) -> bool:
    """It may quote a note that has become private since it was written."""
    if not path.startswith(kinds.JANITOR_PAGE.place.prefix) or not survey.in_vault(path):
        return False
    try:
        return bool(names.read_note(vault, path).generated)
    except (OSError, Refused):
        return True


def _composed(vault: Vault, notes: Collection[str]) -> dict[str, str]:
    """These are made anew, since the real files name private notes or hold unrelated settings."""
    composed = {
        marker.MARKER: tomlkit.dumps({**vault.settings, "ignore": []}),
        identity.ID_FILE: f"{identity.id_of(vault)}\n",
    }
    left_out = sorted(muted.paths(vault).intersection(notes))
    if left_out:
        composed[muted.FILE] = "".join(f"{path}\n" for path in left_out)
    if vault.settings["ignore"]:
        composed[ignored_sources.FILE] = ignored_sources.listed(index.note_set(vault))
    for file, filters in excluded.read(vault, store.editor_filters(vault.root)).filters.items():
        if filters:
            composed[file] = excluded.as_settings(file, filters)
    return composed


class _Records:
    """Our records in the vault. One that is about notes travels only if they all do."""

    def __init__(self, vault: Vault, notes: Collection[str]) -> None:
        self._vault = vault
        self._notes = notes

    def shareable(self) -> Iterator[tuple[str, FileSignature]]:
        for path in self._all():
            if manifest.may_travel(path) and self._may_be_shared(path):
                with contextlib.suppress(FileNotFoundError):
                    yield path, listing.signature(os.stat(self._vault.path(path)))

    def _all(self) -> Iterator[str]:
        for kind in manifest.RECORD_FOLDERS:
            for folder, _, files in os.walk(self._vault.path(kind.folder()), onerror=_unless_gone):
                inside = os.path.relpath(folder, self._vault.root).replace(os.sep, "/")
                paths = [f"{inside}/{name}" for name in files]
                yield from (path for path in paths if is_reached_directly(self._vault, path))

    def _may_be_shared(self, path: str) -> bool:
        folder, name = posixpath.split(path)
        if folder == kinds.SETTERS.folder():
            return path in self._setters
        if folder == kinds.ALARMS.folder():
            return not name.startswith(recent.RESCUE_ALARM)
        if folder == kinds.REVIEW.folder():
            record = local.read_json(self._vault.path(path))
            about = record.get("notes") or [record.get("note")]
            return isinstance(about, list) and all(map(self._travels, about))
        return True

    def _travels(self, note: object) -> bool:
        """A note that is gone may have been moved to a private folder, or only to another one."""
        if not isinstance(note, str) or self._is_ignored(note):
            return False
        name = fold(posixpath.basename(note))
        return fold(note) in self._folded or name in self._moved_names

    @cached_property
    def _is_ignored(self) -> ignoring.Rule:
        return ignoring.rule(self._vault)

    @cached_property
    def _folded(self) -> set[str]:
        return set(map(fold, self._notes))

    @cached_property
    def _moved_names(self) -> set[str]:
        """While anything is private, a note of the same name proves nothing."""
        if self._vault.settings["ignore"]:
            return set()
        return set(map(posixpath.basename, self._folded))

    @cached_property
    def _setters(self) -> set[str]:
        return set(map(names.setters_path, self._notes))


def _unless_gone(error: OSError) -> None:
    if not isinstance(error, FileNotFoundError | PermissionError):
        raise error


def changes(offer: Offer, digests: list[str], start: int) -> Changes:
    found = Changes(parts=[], files={}, unreadable=offer["unreadable"], next=manifest.PARTS)
    for number, part in enumerate(manifest.split(offer["files"])[start:], start):
        if manifest.digest(part) == digests[number]:
            continue
        if found["files"] and len(found["files"]) + len(part) > _MOST_LISTED:
            found["next"] = number
            break
        found["parts"].append(number)
        found["files"].update(part)
    return found


def read(context: Context, vault_id: str, paths: list[str], offer: Offer) -> Batch:
    """Give only what was offered, and nothing if `ignore` or a redaction has come since."""
    vault = context.vault
    _require_same(vault, vault_id)
    is_current = offer["composed"].get(indexer.REDACTIONS, "") == _sign_to_purge(vault)
    files = []
    size = 0
    for path in paths:
        file = File(path=path, data=None, mtime_ns=0)
        if is_current and path in offer["files"]:
            with contextlib.suppress(OSError):
                file = _read_one(vault, path, offer)
        files.append(file)
        size += len(file["data"] or "")
        if size > _BATCH_BYTES:
            break
    return {"files": files}


def _read_one(vault: Vault, path: str, offer: Offer) -> File:
    if path in offer["composed"]:
        return File(path=path, data=_encoded(offer["composed"][path].encode()), mtime_ns=0)
    if not is_reached_directly(vault, path):
        return File(path=path, data=None, mtime_ns=0)
    data = reading.read(vault, path, listing.MAX_NOTE_BYTES + 1)
    if len(data) > listing.MAX_NOTE_BYTES:
        return File(path=path, data=None, mtime_ns=0)
    return File(path=path, data=_encoded(data), mtime_ns=os.stat(vault.path(path)).st_mtime_ns)


def _encoded(data: bytes) -> str:
    return base64.b64encode(data).decode()
