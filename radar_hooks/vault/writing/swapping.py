"""Put new content under a note's name, and keep hold of the file that it displaces."""

import contextlib
import errno
import os
import posixpath
import time
from collections.abc import Sequence

from radar_hooks.core.errors import NotWritten, Refused
from radar_hooks.core.store import local
from radar_hooks.core.texts import at_desk
from radar_hooks.vault.copies import privacy, recent, rescuing
from radar_hooks.vault.copies.recent import Record
from radar_hooks.vault.copies.rescuing import Rescuer
from radar_hooks.vault.drive import access, refilling, renaming, sharing, windows_acl
from radar_hooks.vault.drive.lock import StillLocked
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.traces import away

# Windows and SMB refuse a rename while anyone has the file open.
PAUSES = (0.02, 0.05, 0.1, 0.2, 0.4, 0.8, 1.5)


def swap(
    rescuer: Rescuer,
    record: Record,
    old: bytes | None,
    new: bytes,
    about: Sequence[str],
    still_locked: StillLocked,
) -> bool:
    """Return False if the file changed meanwhile, since editors know nothing of our lock."""
    vault = rescuer.vault
    target = vault.path(record.path)
    temp = record.temp(vault)
    sharing.make_folder(vault, posixpath.dirname(record.path))
    rescuing.make_folder(vault)
    if old is not None and os.path.exists(target) and not os.access(target, os.W_OK):
        raise Refused(
            at_desk.READ_ONLY.instead_of(f"cannot write {target}: it is read-only", path=target),
            "Change its permissions, or write a new note.",
        )
    try:
        fill(vault, temp, new, "" if old is None else target, about)
        readers = access.for_copy(vault, temp)
        sharing.create(record.file(vault, "json"), record.encoded(), readers)
        if record.added or record.bylines:
            sharing.create(record.file(vault, "new"), new, readers)
    except BaseException as error:
        rescuer.forget(record)
        local.remove(temp)
        if isinstance(error, FileNotFoundError):
            return False  # an editor has the note away, or our lock was taken
        raise
    try:
        landed = _land(vault, record, old, new, still_locked)
    except (OSError, NotWritten):
        # If this fails too, the next to look at the note does it.
        with contextlib.suppress(OSError, NotWritten):
            _break_off(rescuer, record, still_locked, rename_failed=True)
        raise
    if not landed:
        _break_off(rescuer, record, still_locked, rename_failed=False)
        return False
    _sync_folder(os.path.dirname(target))
    aside = away.file_of(target, record.id)
    if os.path.lexists(aside):
        rescuer.take(aside, record.file(vault, "old"))
    if os.path.lexists(temp):
        rescuer.take_temp(record.id, "old")
    return True


def check_lock(path: str, still_locked: StillLocked) -> None:
    if not still_locked():
        raise NotWritten(
            f"did not write {path}: our lock was taken over while we were paused", "Try again."
        )


def _break_off(
    rescuer: Rescuer, record: Record, still_locked: StillLocked, rename_failed: bool
) -> None:
    """The temp file is judged like a dead writer's, since it may be the last copy."""
    note = rescuer.vault.path(record.path)
    rescuer.bring_back(record.id)
    rescuer.take_temp(record.id)
    left = recent.content(record.file(rescuer.vault, "left"))
    never_landed = left is not None and recent.fingerprint(left) == record.new
    if never_landed and (not rename_failed or os.path.lexists(note)):
        rescuer.give_up(record)
    elif left is None and record.is_incomplete_in(recent.content(note) or b""):
        # Another writer took the temp file, and nobody was promised our text.
        local.remove(record.file(rescuer.vault, "new"))
    elif still_locked():
        rescuer.settle()


def _land(
    vault: Vault, record: Record, old: bytes | None, new: bytes, still_locked: StillLocked
) -> bool:
    target = vault.path(record.path)
    expected = old
    for pause in (*PAUSES, None):
        check_lock(record.path, still_locked)
        if recent.content(target) != expected:
            return False
        try:
            if expected is None:
                renaming.to_free_name(record.temp(vault), target)
            else:
                _displace(vault, record, expected, new)
            return True
        except OSError:
            away.names_in(os.path.dirname(target))
            found = recent.content(target)
            if found == new:  # NFS can report a rename as failed after doing it
                return True
            if found is None:  # we have set it aside, or an SMB client has removed it and failed
                expected = None
            elif found != expected or os.path.lexists(away.file_of(target, record.id)):
                return False
            if pause is None or not os.path.lexists(record.temp(vault)):
                check_lock(record.path, still_locked)
                raise
            time.sleep(pause)
    return False


def _displace(vault: Vault, record: Record, old: bytes, new: bytes) -> None:
    """Use the safest way that this drive has."""
    target = vault.path(record.path)
    temp = record.temp(vault)
    aside = away.file_of(target, record.id)
    is_own = record.path.startswith(".radar/")
    # No editor saves our own records, and their many readers should never find one missing.
    is_record = is_own and not record.path.endswith((".txt", ".toml"))
    # Our own files have no versions, by which a refill that was broken off is told from a save.
    may_refill = not record.busy and not is_own
    if renaming.exchange(temp, target):
        if may_refill and refilling.refill(temp, old, new, refilling.leased):
            with contextlib.suppress(OSError):  # the write stands either way
                if recent.content(target) == new:
                    renaming.exchange(temp, target)
        return
    is_smb = windows_acl.is_smb(target)
    if is_record and not is_smb:  # SMB deletes a file that is replaced while it is open
        os.replace(temp, target)
        return
    if renaming.replace_keeping(temp, target, aside):
        return
    os.rename(target, aside)
    renaming.look_up_again(aside)
    guard = refilling.leased if is_smb else refilling.read_only
    # Without our temp file we have lost the lock, and nothing could mend a torn note.
    if may_refill and os.path.lexists(temp) and refilling.refill(aside, old, new, guard):
        renaming.to_free_name(aside, target)
        local.remove(temp)
    else:
        renaming.to_free_name(temp, target)


def fill(vault: Vault, temp: str, data: bytes, replaced: str, about: Sequence[str] = ()) -> None:
    mode = 0o600 if replaced else 0o666
    with open(temp, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        if replaced:
            access.stand_in(temp, replaced)
        else:
            sharing.share(temp)
            privacy.protect(vault, os.path.relpath(temp, vault.root), about)
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    if local.read_bytes(temp) != data:
        raise OSError(errno.EIO, "the drive read back other bytes")


def _sync_folder(folder: str) -> None:
    with contextlib.suppress(OSError):  # not every system can
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
