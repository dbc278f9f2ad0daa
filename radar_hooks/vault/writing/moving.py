"""Give a note another name, without ever replacing another note or an editor's save."""

import contextlib
import errno
import os
import time
from collections.abc import Callable
from typing import TypeVar

from radar_hooks.core.errors import NotWritten
from radar_hooks.core.store import local
from radar_hooks.vault.copies import recent, rescuing
from radar_hooks.vault.copies.recent import Record
from radar_hooks.vault.copies.rescuing import Rescuer
from radar_hooks.vault.drive import access, lock, renaming, sharing
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.writing import swapping

Result = TypeVar("Result")


def rename(destination: Rescuer, source: str, data: bytes, only_case: bool) -> None:
    old = destination.vault.path(source)
    new = destination.vault.path(destination.path)
    if only_case:  # to a case-blind drive, the new name looks taken
        _patiently(lambda: os.rename(old, new))
    elif is_half_done(destination.vault, source, destination.path):
        _retire(destination, source)
    elif not _patiently(lambda: renaming.in_one_step(old, new)):
        _copy(destination, source, data)
        _retire(destination, source)


def _id(source: str, destination: str) -> str:
    """It is the same at each attempt, so that a repeat knows the copy for ours."""
    return f"{lock.file_key(destination)}-{lock.file_key(source)[:8]}"


def is_half_done(vault: Vault, source: str, destination: str) -> bool:
    """Say whether a move was broken off when the note had both names."""
    record = recent.load(vault, _id(source, destination))
    if not record or os.path.lexists(record.file(vault, "old")):
        return False
    contents = [recent.content(vault.path(path)) for path in (source, destination)]
    return all(data is not None and recent.fingerprint(data) == record.new for data in contents)


def _copy(destination: Rescuer, source: str, data: bytes) -> None:
    """Only a link makes the server check the name, and SMB cannot link a note that is open."""
    vault = destination.vault
    record = Record.for_write(_id(source, destination.path), destination.path, 0, data, data)
    temp = record.temp(vault)
    rescuing.make_folder(vault)
    destination.forget(record)  # of an earlier move, which `settle` has judged
    try:
        swapping.fill(vault, temp, data, vault.path(source))
        status = os.stat(vault.path(source))
        with contextlib.suppress(PermissionError):
            os.utime(temp, ns=(status.st_atime_ns, status.st_mtime_ns))
        sharing.create(record.file(vault, "json"), record.encoded(), access.for_copy(vault, temp))
        renaming.to_free_name(temp, vault.path(destination.path))
    finally:
        local.remove(temp)


def _retire(destination: Rescuer, source: str) -> None:
    """The old file is kept like a displaced one, since an editor may just have saved it."""
    vault = destination.vault
    record = recent.load(vault, _id(source, destination.path))
    if not record:
        raise NotWritten(f"cannot move {source}: our lock was taken over", "Try again.")
    _patiently(lambda: destination.take(vault.path(source), record.file(vault, "old")))
    destination.check_displaced(record)


def _patiently(attempt: Callable[[], Result]) -> Result:
    for pause in swapping.PAUSES:
        try:
            return attempt()
        except OSError as error:
            # Someone has it open, often our own indexer, or the server is recalling a lease.
            if error.errno not in (errno.EACCES, errno.EBUSY, errno.EIO):
                raise
            time.sleep(pause)
    return attempt()
