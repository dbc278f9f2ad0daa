"""Look after the copies of all notes: move old ones out of the way, and keep them private.

Age is told by the drive's clock alone, and it never ends the last copy of a text.
"""

import contextlib
import os
import random
from collections.abc import Iterable

from radar_hooks.base import local
from radar_hooks.base.errors import NotWritten
from radar_hooks.vault import access, lock, recent, versions
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.rescuing import Rescuer

_SHELVED_PER_WRITE = 2


def exist(vault: Vault, path: str) -> bool:
    key = lock.file_key(path)
    shelved = local.names(vault.path(f"{recent.OLDER}/{key}"))
    return bool(shelved) or any(id.startswith(key) for id in recent.ids(vault))


def drive_time(vault: Vault) -> float:
    """The caller has just taken a lock, and so changed that folder."""
    return os.stat(vault.path(lock.FOLDER)).st_mtime


def _is_old(vault: Vault, id: str, now: float) -> bool:
    return now - os.stat(vault.path(f"{recent.FOLDER}/{id}.json")).st_mtime > recent.SECONDS


def shelve_if_old(rescuer: Rescuer, now: float) -> None:
    if all(_is_old(rescuer.vault, record.id, now) for record in rescuer.records):
        rescuer.shelve()


def shelve_some(rescuer: Rescuer, now: float) -> None:
    """Each write clears away more than it leaves, so that no janitor is needed."""
    vault = rescuer.vault
    for id in random.sample(rescuer.others, min(_SHELVED_PER_WRITE, len(rescuer.others))):
        with contextlib.suppress(OSError, NotWritten):
            record = recent.load(vault, id) if _is_old(vault, id, now) else None
            if record:
                with lock.hold(vault, record.path, wait=False):
                    other = Rescuer(vault, record.path, rescuer.warnings)
                    other.settle()
                    shelve_if_old(other, now)


def notes_to_settle(vault: Vault) -> set[str]:
    """Return the notes with a recent write, and those that no longer hold an older one."""
    paths = set()
    for id in recent.ids(vault):
        with contextlib.suppress(PermissionError):  # it is another account's
            record = recent.load(vault, id)
            if record:
                paths.add(record.path)
    for key in local.names(vault.path(recent.OLDER)):
        folder = f"{recent.OLDER}/{key}"
        for id, suffixes in recent.ids(vault, folder).items():
            with contextlib.suppress(PermissionError):
                record = recent.load(vault, id, folder)
                if record and ("old" in suffixes or _is_missed(vault, record)):
                    paths.add(record.path)
    return paths


def _is_missed(vault: Vault, record: recent.Record) -> bool:
    note = recent.content(vault.path(record.path))
    return note is None or record.is_incomplete_in(note)


def protect(vault: Vault, paths: Iterable[str]) -> None:
    """Narrow the copies of notes that have become more private since they were made."""
    files = _by_key(vault)
    for path in paths:
        key = lock.file_key(path)
        copies = list(files.get(key, []))
        for top in (versions.FOLDER, recent.OLDER):
            copies += [f"{top}/{key}/{name}" for name in local.names(vault.path(f"{top}/{key}"))]
        readers = access.for_copy(vault, vault.path(path)) if copies else None
        for copy in copies:
            with contextlib.suppress(OSError):  # another account's, for it to protect
                if readers and access.is_wider(vault.path(copy), readers):
                    access.give(vault.path(copy), readers)


def with_copies(vault: Vault, paths: Iterable[str]) -> list[str]:
    keys = set(_by_key(vault))
    for top in (versions.FOLDER, recent.OLDER):
        keys.update(local.names(vault.path(top)))
    return [path for path in paths if lock.file_key(path) in keys]


def _by_key(vault: Vault) -> dict[str, list[str]]:
    files: dict[str, list[str]] = {}
    for name in local.names(vault.path(recent.FOLDER)):
        files.setdefault(name.partition("-")[0], []).append(f"{recent.FOLDER}/{name}")
    return files
