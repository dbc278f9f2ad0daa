"""The one routine that writes to the vault. A write counts once it has been read back."""

import contextlib
import hashlib
import os
import posixpath
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from radar_hooks.core.errors import NotWritten, Refused, cause
from radar_hooks.core.folding import fold
from radar_hooks.core.store import local
from radar_hooks.core.texts import at_desk
from radar_hooks.vault import marker
from radar_hooks.vault.copies import kept_copies, privacy, recent, rescuing, versions
from radar_hooks.vault.copies.rescuing import Rescuer
from radar_hooks.vault.drive import lock, sharing
from radar_hooks.vault.files import reading
from radar_hooks.vault.files.listing import MAX_NOTE_BYTES
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.traces import away, placeholders
from radar_hooks.vault.writing import moving, swapping, uncommitted, upgrading

TEMP_NAME = rescuing.TEMP_NAME
_ATTEMPTS = 4
_SAVE_SECONDS = 1.0  # how long we wait for an editor to finish a save
_POLL_SECONDS = 0.05
_LATELY_SECONDS = 300  # for this long, a file without a last line end may be half saved
_MAX_READ_BYTES = 4 * MAX_NOTE_BYTES
# From the present content (None for no file) to the new one.
# It runs again if someone else got in between.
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
        data = reading.read(vault, path, _MAX_READ_BYTES + 1)
    except FileNotFoundError:
        return None
    if len(data) > _MAX_READ_BYTES:
        raise Refused(f"cannot use {path}: it is far over the size limit of a note", "Split it.")
    return data


def check_format(vault: Vault) -> None:
    """Refuse a newer vault, and raise an older one's format before we write to it."""
    vault.require_writable()
    if vault.settings["format"] > marker.FORMAT:
        why = f"it has format {vault.settings['format']}, newer than this release knows"
        raise Refused(f"cannot write to the vault {vault.root}: {why}", "Upgrade radar-hooks.")
    reading.find(vault, marker.MARKER)  # an earlier try may have left it set aside
    if upgrading.is_due(vault):
        _rewrite(vault, marker.MARKER, upgrading.raised, keep=False)
        vault.settings["format"] = marker.FORMAT


def _check_present(vault: Vault, path: str) -> None:
    if placeholders.is_evicted(vault.path(path)):
        raise Refused(
            at_desk.EVICTED.instead_of(f"cannot write {path}: {placeholders.REASON}", path=path),
            placeholders.FIX,
        )


def rewrite(
    vault: Vault, path: str, change: Change, keep: bool = True, about: Sequence[str] = ()
) -> Receipt:
    """`keep` saves the earlier version, unless the change only appends.

    Without `keep`, what the change removes stands afterwards only in the file's versions.
    The file becomes as private as the notes that it is `about`.
    """
    check_format(vault)
    privacy.protect(vault, path, about)
    return _rewrite(vault, path, change, keep, about)


def _rewrite(
    vault: Vault, path: str, change: Change, keep: bool, about: Sequence[str] = ()
) -> Receipt:
    rescuer = Rescuer(vault, path)
    _check_present(vault, path)
    try:
        with lock.hold(vault, path) as still_locked, contextlib.ExitStack() as afterwards:
            rescuer.settle()
            if not keep:
                if rescuer.records:
                    afterwards.callback(rescuer.watch_again, rescuer.records[-1])
                rescuer.close_all()
                versions.drop_unfinished(vault, path)
            for _ in range(_ATTEMPTS):
                receipt = _attempt(rescuer, change, keep, about, still_locked)
                if receipt:
                    return receipt
                swapping.check_lock(path, still_locked)
    except OSError as error:
        raise NotWritten(
            at_desk.NOT_WRITTEN.instead_of(
                f"cannot write {path}: {cause(error)}", path=path, cause=cause(error)
            ),
            "Check the drive's space and permissions.",
        ) from error
    raise NotWritten(
        at_desk.KEEPS_CHANGING.instead_of(
            f"cannot write {path}: another program keeps changing it", path=path
        ),
        "Try again.",
    )


def _attempt(
    rescuer: Rescuer,
    change: Change,
    keep: bool,
    about: Sequence[str],
    still_locked: Callable[[], bool],
) -> Receipt | None:
    """Return None if someone else got in between."""
    vault = rescuer.vault
    path = rescuer.path
    is_board = path == vault.settings["board"]
    old = read(vault, path)
    # Some editors take the file away for a moment while they save it.
    has_vanished = old is None and (bool(rescuer.records) or is_board)
    if keep and (has_vanished or _may_be_half_saved(vault, path, old)):
        old = _wait_for_save(vault, path, old)
    if old is None:
        _check_present(vault, path)
    try:
        new = change(old)
    except Refused:
        if old is None and _wait_for_save(vault, path, old) is not None:
            return None  # the file was only away for a save
        raise
    if new == old:
        return Receipt(path, sha256(new), len(new), changed=False, warnings=rescuer.warnings)
    if len(new) > max(MAX_NOTE_BYTES, len(old or b"")):
        raise Refused(
            f"cannot write {path}: it would pass the size limit of 5 MB", "Start a new note."
        )
    if rescuer.records:  # an editor may have saved since we took the lock
        rescuer.check_written(rescuer.records[-1], old)
    if keep and old and not new.startswith(old):
        versions.save(vault, path, old)
    place = 1 + max((record.at for record in rescuer.records), default=0)
    record = recent.Record.for_write(rescuing.new_id(path), path, place, old, new)
    watched = keep and (old is not None or is_board)
    if watched:
        record = record.with_lines(old or b"", new, rescuer.records)
        record.busy = _may_be_half_saved(vault, path, old)
    landed = swapping.swap(rescuer, record, old, new, about, still_locked)
    if not landed:
        if keep and old and read(vault, path) is None:  # on SMB, a failed save can delete it
            versions.save(vault, path, old)
        return None
    rescuer.check_displaced(record)
    _verify(vault, path, old, new, keep)
    uncommitted.note_write(vault, path, old, new)
    with contextlib.suppress(OSError):  # the write stands, and the next one tidies up
        now = os.stat(record.file(vault, "json")).st_mtime
        if not watched:
            rescuer.close(record)
        rescuer.hand_over()
        kept_copies.shelve_some(rescuer, now)
    return Receipt(path, sha256(new), len(new), changed=True, warnings=rescuer.warnings)


def _may_be_half_saved(vault: Vault, path: str, data: bytes | None) -> bool:
    """Many editors empty a file and then fill it."""
    if data is None or data.endswith((b"\n", b"\n\0")):
        return False
    return not data or _age(vault, path) < _LATELY_SECONDS


def _age(vault: Vault, path: str) -> float:
    try:
        return abs(time.time() - os.stat(vault.path(path)).st_mtime)
    except FileNotFoundError:
        return 0


def _wait_for_save(vault: Vault, path: str, data: bytes | None) -> bytes | None:
    """Return the file's content once it looks whole, or has been left alone for a while."""
    give_up = time.monotonic() + _SAVE_SECONDS
    while time.monotonic() < give_up and _age(vault, path) < _SAVE_SECONDS:
        time.sleep(_POLL_SECONDS)
        earlier = data
        data = read(vault, path)
        if data and data == earlier:
            break
    return data


def _verify(vault: Vault, path: str, old: bytes | None, new: bytes, keep: bool) -> None:
    found = read(vault, path)
    if found is not None and sha256(found) == sha256(new):
        return
    fix = "Check the note and the drive."
    if keep and old and not (found or b"").startswith(old):
        version = versions.save(vault, path, old)
        fix = f"`radar-hooks restore {path} {version}` brings back what it held."
    raise NotWritten(f"the write to {path} did not happen: it reads back with another SHA-256", fix)


def settle(vault: Vault, path: str) -> list[str]:
    """Turn text that stands only in a note's recent writes into versions, and return warnings."""
    rescuer = Rescuer(vault, path)
    if kept_copies.exist(vault, path):
        check_format(vault)
        with lock.hold(vault, path):
            rescuer.settle()
            kept_copies.shelve_if_old(rescuer, kept_copies.drive_time(vault))
    return rescuer.warnings


def settle_all(vault: Vault) -> None:
    for path in kept_copies.notes_to_settle(vault):
        settle(vault, path)


def clear_leftover(vault: Vault, temp: str) -> None:
    """Remove a dead writer's temp file. If it is the last copy of a text, that is kept first."""
    folder, name = posixpath.split(temp)
    id = name.removeprefix(".radar-").partition(".")[0]
    key = id.partition("-")[0]
    with lock.hold_key(vault, key):
        record = recent.load(vault, id)
        paths = [posixpath.join(folder, other) for other in local.names(vault.path(folder))]
        if record:
            paths.append(record.path)
        for path in paths:
            if lock.file_key(path) == key:
                Rescuer(vault, path).settle()
                return
        data = recent.content(vault.path(temp))
        if data:
            why = "a write was broken off, and its note is missing"
            # Any other temp file without a record was a new note that nobody was promised.
            versions.rescue(vault, temp, data, why, loud=bool(away.id_in(name)))
        local.remove(vault.path(temp))


def move(vault: Vault, source: str, destination: str) -> Receipt:
    check_format(vault)
    # Every mover takes the locks in one order. Names that differ only in case have one lock.
    by_key = {lock.file_key(path): path for path in sorted([source, destination], key=str.casefold)}
    try:
        with contextlib.ExitStack() as locks:
            held = [locks.enter_context(lock.hold(vault, path)) for path in by_key.values()]
            return _move(vault, source, destination, held)
    except OSError as error:
        raise NotWritten(
            at_desk.NOT_WRITTEN.instead_of(
                f"cannot move {source}: {cause(error)}", path=source, cause=cause(error)
            ),
            "Check the drive and its permissions.",
        ) from error


def _move(vault: Vault, source: str, destination: str, held: list[Callable[[], bool]]) -> Receipt:
    only_case = lock.file_key(source) == lock.file_key(destination)
    _check_present(vault, source)
    _check_present(vault, destination)
    at_destination = Rescuer(vault, destination)
    at_destination.settle()
    at_source = Rescuer(vault, source)
    at_source.settle()
    data = read(vault, source)
    if not data:
        data = _wait_for_save(vault, source, data)
    if data is None:
        raise Refused(
            at_desk.GONE.instead_of(f"cannot move {source}: it is gone", path=source),
            "Look for it with `radar-hooks search`.",
        )
    if is_taken(vault, source, destination):
        raise Refused(
            at_desk.TAKEN.instead_of(
                f"cannot move {source}: {destination} exists", path=destination
            ),
            "Choose another name.",
        )
    sharing.make_folder(vault, posixpath.dirname(destination))
    for still_locked in held:
        swapping.check_lock(source, still_locked)
    moving.rename(at_destination, source, data, only_case)
    at_source.follow(destination)
    warnings = at_source.warnings
    if not only_case:  # what was said of the old path is said anew of the new one
        warnings = versions.follow(vault, source, destination)
    kept_copies.protect(vault, destination)
    if read(vault, destination) != data:
        versions.save(vault, destination, data)
        raise NotWritten(
            f"{destination} reads back with another SHA-256", "See `radar-hooks versions`."
        )
    uncommitted.note_move(vault, source, destination)
    warnings = at_destination.warnings + warnings
    return Receipt(
        destination, sha256(data), len(data), changed=True, moved_from=source, warnings=warnings
    )


def is_taken(vault: Vault, source: str, destination: str) -> bool:
    folder, name = os.path.split(vault.path(destination))
    present = local.names(folder)
    if lock.file_key(source) == lock.file_key(destination):  # only the letter case changes
        return name in present
    if fold(name) not in map(fold, present):
        return bool(away.writes_among(present, destination))
    return not moving.is_half_done(vault, source, destination)
