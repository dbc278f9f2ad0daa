"""The one routine that writes to the vault. A write counts once it has been read back."""

import contextlib
import hashlib
import os
import posixpath
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from radar_hooks.base import local
from radar_hooks.base.errors import NotWritten, Refused, cause
from radar_hooks.vault import (
    listing,
    lock,
    marker,
    placeholders,
    recent,
    renaming,
    rescuing,
    sharing,
    swapping,
    versions,
)
from radar_hooks.vault.listing import MAX_NOTE_BYTES
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.rescuing import Rescuer

TEMP_NAME = rescuing.TEMP_NAME
_ATTEMPTS = 4
_SAVE_SECONDS = 1.0  # how long we wait for an editor to finish a save
_LATELY = 300
# From the present content (None for no file) to the new one. It runs again if someone else got in between.
Change = Callable[[bytes | None], bytes]


@dataclass
class Receipt:
    path: str
    sha256: str
    size: int
    changed: bool
    moved_from: str = ""
    warnings: list[str] = field(default_factory=list)


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def read(vault: Vault, path: str) -> bytes | None:
    try:
        with open(vault.path(path), "rb") as file:
            data = file.read(4 * MAX_NOTE_BYTES + 1)
    except FileNotFoundError:
        return None
    if len(data) > 4 * MAX_NOTE_BYTES:
        raise Refused(f"cannot use {path}: it is far over the size limit of a note", "Split it.")
    return data


def check_format(vault: Vault) -> None:
    if vault.settings["format"] > marker.FORMAT:
        why = f"it has format {vault.settings['format']}, newer than this release knows"
        raise Refused(f"cannot write to the vault {vault.root}: {why}", "Upgrade radar-hooks.")


def _check_present(vault: Vault, path: str) -> None:
    if listing.is_evicted(vault.path(path)):
        raise Refused(f"cannot write {path}: {placeholders.REASON}", placeholders.FIX)


def rewrite(vault: Vault, path: str, change: Change, keep: bool = True) -> Receipt:
    """`keep` saves the earlier version, unless the change only appends.

    Without `keep`, the only copies of the file's earlier text afterwards are its versions.
    """
    check_format(vault)
    rescuer = Rescuer(vault, path)
    _check_present(vault, path)
    try:
        with lock.hold(vault, path) as still_locked:
            rescuer.settle()
            if not keep:
                rescuer.close_all()
                versions.drop_unfinished(vault, path)
            for _ in range(_ATTEMPTS):
                if receipt := _attempt(rescuer, change, keep, still_locked):
                    return receipt
                swapping.check_lock(path, still_locked)
    except OSError as error:
        raise NotWritten(
            f"cannot write {path}: {cause(error)}", "Check the drive's space and permissions."
        ) from error
    raise NotWritten(f"cannot write {path}: another program keeps changing it", "Try again.")


def _attempt(
    rescuer: Rescuer, change: Change, keep: bool, still_locked: Callable[[], bool]
) -> Receipt | None:
    vault, path = rescuer.vault, rescuer.path
    old = read(vault, path)
    is_board = path == vault.settings["board"]
    if keep and (
        _may_be_half_saved(vault, path, old) or (old is None and (rescuer.records or is_board))
    ):
        old = _wait_for_save(vault, path, old)
    if old is None:
        _check_present(vault, path)
    try:
        new = change(old)
    except Refused:
        if old is None and _wait_for_save(vault, path, old) is not None:
            return None
        raise
    if new == old:
        return Receipt(path, sha256(new), len(new), False, warnings=rescuer.warnings)
    if len(new) > max(MAX_NOTE_BYTES, len(old or b"")):
        raise Refused(
            f"cannot write {path}: it would pass the size limit of 5 MB", "Start a new note."
        )
    for earlier in rescuer.records[-1:]:
        rescuer.check_written(earlier, old)  # an editor may have saved since we took the lock
    if keep and old and not new.startswith(old):
        versions.save(vault, path, old)
    before = "" if old is None else recent.fingerprint(old)
    record = recent.Record(
        rescuing.new_id(path), path, time.time(), before, recent.fingerprint(new), [], []
    )
    watched = keep and (old is not None or is_board)
    if watched:
        record = record.with_lines(old or b"", new, rescuer.records)
        record.busy = _may_be_half_saved(vault, path, old)
    if not swapping.swap(rescuer, record, old, new, still_locked):
        return None
    rescuer.check_displaced(record)
    _verify(vault, path, old if keep else None, new)
    with contextlib.suppress(OSError):  # the write stands, and the next one tidies up
        if not watched:
            rescuer.forget(record)
        rescuer.hand_over()
        rescuer.expire_some()
    return Receipt(path, sha256(new), len(new), True, warnings=rescuer.warnings)


def _may_be_half_saved(vault: Vault, path: str, data: bytes | None) -> bool:
    """Many editors empty a file and then fill it."""
    if data is None or data.endswith((b"\n", b"\n\0")):
        return False
    return not data or _age(vault, path) < _LATELY


def _age(vault: Vault, path: str) -> float:
    try:
        return abs(time.time() - os.stat(vault.path(path)).st_mtime)
    except FileNotFoundError:
        return 0


def _wait_for_save(vault: Vault, path: str, data: bytes | None) -> bytes | None:
    """The file's content once it looks whole, or has been left alone for a while."""
    give_up = time.monotonic() + _SAVE_SECONDS
    while time.monotonic() < give_up and _age(vault, path) < _SAVE_SECONDS:
        time.sleep(0.05)
        earlier, data = data, read(vault, path)
        if data and data == earlier:
            break
    return data


def _verify(vault: Vault, path: str, old: bytes | None, new: bytes) -> None:
    found = read(vault, path)
    if found is None or sha256(found) != sha256(new):
        fix = "Check the note and the drive."
        if old and not (found or b"").startswith(old):
            fix = f"`radar-hooks restore {path} {versions.save(vault, path, old)}` brings back what it held."
        raise NotWritten(
            f"the write to {path} did not happen: it reads back with another SHA-256", fix
        )


def settle(vault: Vault, path: str) -> list[str]:
    """Turn text that stands only in a note's recent writes into versions. Returns the warnings."""
    rescuer = Rescuer(vault, path)
    key = lock.file_key(path)
    if any(id.startswith(key) for id in recent.ids(vault)):
        check_format(vault)
        with lock.hold(vault, path):
            rescuer.settle()
            rescuer.close_all(only_expired=True)
    return rescuer.warnings


def settle_all(vault: Vault) -> None:
    records = (
        recent.load(vault, id)
        for id in recent.ids(vault)
        if os.access(_record_file(vault, id), os.R_OK)
    )
    for path in {record.path for record in records if record}:
        settle(vault, path)


def _record_file(vault: Vault, id: str) -> str:
    return vault.path(f"{recent.FOLDER}/{id}.json")


def clear_leftover(vault: Vault, temp: str) -> None:
    """Remove a dead writer's temp file. If it is the last copy of a text, that is kept first."""
    folder, name = posixpath.split(temp)
    id = name.removeprefix(".radar-").removesuffix(".tmp")
    key = id.partition("-")[0]
    with lock.hold_key(vault, key):
        record = recent.load(vault, id)
        paths = [posixpath.join(folder, other) for other in local.names(vault.path(folder))]
        paths += [record.path] if record else []
        if path := next((path for path in paths if lock.file_key(path) == key), ""):
            Rescuer(vault, path).settle()
            return
        if data := recent.content(vault.path(temp)):
            versions.rescue(vault, temp, data, "a write was broken off, and its note is missing")
        local.remove(vault.path(temp))


def _rename(source: str, target: str, only_case: bool) -> None:
    rename = os.rename if only_case else renaming.to_free_name
    for pause in swapping.PAUSES if sys.platform == "win32" else ():
        try:
            return rename(source, target)
        except PermissionError:
            time.sleep(pause)  # someone has it open, often our own indexer
    rename(source, target)


def move(vault: Vault, source: str, destination: str) -> Receipt:
    check_format(vault)
    by_key = {lock.file_key(path): path for path in sorted([source, destination], key=str.casefold)}
    only_case = len(by_key) == 1
    rescuer = Rescuer(vault, source)
    try:
        with contextlib.ExitStack() as locks:
            held = [locks.enter_context(lock.hold(vault, path)) for path in by_key.values()]
            _check_present(vault, source)
            _check_present(vault, destination)
            Rescuer(vault, destination, rescuer.warnings).settle()
            said_before = len(rescuer.warnings)
            rescuer.settle()
            data = read(vault, source)
            if not data:
                data = _wait_for_save(vault, source, data)
            if data is None:
                raise Refused(
                    f"cannot move {source}: it is gone", "Look for it with `radar-hooks search`."
                )
            folder, name = os.path.split(vault.path(destination))
            if any(
                n == name or (not only_case and lock.file_key(n) == lock.file_key(name))
                for n in local.names(folder)
            ):
                raise Refused(f"cannot move {source}: {destination} exists", "Choose another name.")
            sharing.make_folder(vault, posixpath.dirname(destination))
            for still_locked in held:
                swapping.check_lock(source, still_locked)
            _rename(vault.path(source), vault.path(destination), only_case)
            rescuer.follow(destination)
            if not only_case:  # what was said of the old path is said anew of the new one
                rescuer.warnings[said_before:] = versions.follow(vault, source, destination)
            if read(vault, destination) != data:
                versions.save(vault, destination, data)
                raise NotWritten(
                    f"{destination} reads back with another SHA-256", "See `radar-hooks versions`."
                )
            return Receipt(destination, sha256(data), len(data), True, source, rescuer.warnings)
    except OSError as error:
        raise NotWritten(
            f"cannot move {source}: {cause(error)}", "Check the drive and its permissions."
        ) from error
