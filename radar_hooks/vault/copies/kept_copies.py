"""Look after the copies of all notes: move old ones out of the way, and keep them private.

Age is told by the drive's clock alone, and it never ends the last copy of a text.
"""

import contextlib
import os
import random
from collections.abc import Iterable

from radar_hooks.core.errors import NotWritten
from radar_hooks.core.folding import fold
from radar_hooks.core.store import local
from radar_hooks.vault.copies import recent, versions
from radar_hooks.vault.copies.rescuing import Rescuer
from radar_hooks.vault.drive import access, lock
from radar_hooks.vault.marker import Vault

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


def protect(vault: Vault, path: str) -> None:
    """Narrow the copies of a note that has become more private since they were made."""
    key = lock.file_key(path)
    _narrow(vault, _by_key(vault, only=key).get(key, []), vault.path(path))


def protect_all(vault: Vault, paths: Iterable[str]) -> None:
    """A note that is not where it was may have gone to a private folder."""
    by_key = _by_key(vault)
    may_have_copies = local.key_filter(by_key)
    known = {lock.file_key(path): path for path in paths if may_have_copies(fold(path))}
    for key, copies in by_key.items():
        path = known.get(key) or _recorded_path(vault, copies)
        _narrow(vault, copies, vault.path(path) if path else "")


def of_other_notes(vault: Vault, paths: Iterable[str]) -> list[str]:
    """Return the copies of notes that are none of these, such as those renamed by hand."""
    known = set(map(lock.file_key, paths))
    return [copy for key, copies in _by_key(vault).items() if key not in known for copy in copies]


def _recorded_path(vault: Vault, copies: list[str]) -> str:
    for copy in copies:
        if copy.endswith(".json"):
            return str(local.read_json(vault.path(copy)).get("path", ""))
    return ""


def _narrow(vault: Vault, copies: list[str], note: str) -> None:
    with contextlib.suppress(PermissionError):  # another account's, for it to protect
        readers = access.for_copy(vault, note) if note else None
        for copy in map(vault.path, copies):
            with contextlib.suppress(OSError):
                wanted = readers or access.for_owner(copy)
                if access.is_wider(copy, wanted):
                    access.give(copy, wanted)


def _by_key(vault: Vault, only: str = "") -> dict[str, list[str]]:
    files: dict[str, list[str]] = {}
    for id, suffixes in recent.ids(vault).items():
        copies = files.setdefault(id.partition("-")[0], [])
        copies += [f"{recent.FOLDER}/{id}.{suffix}" for suffix in suffixes]
    for top in (versions.FOLDER, recent.OLDER):
        for key in [only] if only else local.names(vault.path(top)):
            with contextlib.suppress(NotADirectoryError):
                names = local.names(vault.path(f"{top}/{key}"))
                files.setdefault(key, []).extend(f"{top}/{key}/{name}" for name in names)
    return files
