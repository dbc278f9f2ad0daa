"""Put new content under a note's name, and keep hold of the file that it displaces."""

import contextlib
import ctypes
import os
import posixpath
import stat
import sys
import time
from collections.abc import Callable

from radar_hooks.base import local
from radar_hooks.base.errors import NotWritten, Refused
from radar_hooks.vault import recent, renaming, rescuing, sharing
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.recent import Record
from radar_hooks.vault.rescuing import Rescuer

# Windows and SMB refuse a rename while anyone has the file open.
PAUSES = (0.02, 0.05, 0.1, 0.2, 0.4, 0.8, 1.5)


def swap(
    rescuer: Rescuer,
    record: Record,
    old: bytes | None,
    new: bytes,
    still_locked: Callable[[], bool],
) -> bool:
    """Return False if the file changed meanwhile, since editors know nothing of our lock."""
    vault = rescuer.vault
    target = vault.path(record.path)
    temp = record.temp(vault)
    sharing.make_folder(vault, posixpath.dirname(record.path))
    rescuing.make_folder(vault)
    try:
        _fill(temp, new, target, replaces=old is not None)
        if local.read_bytes(temp) != new:
            raise NotWritten(
                f"did not write {record.path}: the drive read back other bytes", "Check the drive."
            )
        sharing.create(record.file(vault, "json"), record.encoded(), like=temp)
        if record.added:
            sharing.create(record.file(vault, "new"), new, like=temp)
    except BaseException as error:
        rescuer.forget(record)
        local.remove(temp)
        if isinstance(error, FileNotFoundError):
            return False  # an editor has the note away, or our lock was taken
        raise
    try:
        landed = _land(vault, record, old, new, still_locked)
    except (OSError, NotWritten):
        # If this fails too, the next holder of the lock does it.
        with contextlib.suppress(OSError, NotWritten):
            _break_off(rescuer, record, still_locked, rename_failed=True)
        raise
    if not landed:
        _break_off(rescuer, record, still_locked, rename_failed=False)
        return False
    if os.path.lexists(temp):
        rescuer.take_temp(record.id, "old")
    _sync_folder(os.path.dirname(target))
    return True


def rename(source: str, target: str, only_case: bool) -> None:
    """Give a note another name, without ever replacing another note."""
    attempt: Callable[[str, str], None] = renaming.to_free_name
    if only_case:  # to a case-blind drive, the new name looks taken
        attempt = os.rename
    if sys.platform == "win32":
        for pause in PAUSES:
            try:
                attempt(source, target)
                return
            except PermissionError:
                time.sleep(pause)  # someone has it open, often our own indexer
    attempt(source, target)


def check_lock(path: str, still_locked: Callable[[], bool]) -> None:
    if not still_locked():
        raise NotWritten(
            f"did not write {path}: our lock was taken over while we were paused", "Try again."
        )


def _break_off(
    rescuer: Rescuer, record: Record, still_locked: Callable[[], bool], rename_failed: bool
) -> None:
    """The temp file is judged like a dead writer's, since it may be the last copy."""
    rescuer.take_temp(record.id)
    left = recent.content(record.file(rescuer.vault, "left"))
    never_landed = left is not None and recent.fingerprint(left) == record.new
    if never_landed and (not rename_failed or os.path.lexists(rescuer.vault.path(record.path))):
        rescuer.close(record)
    elif left is None:  # another writer took the temp file, and nobody was promised our text
        local.remove(record.file(rescuer.vault, "new"))
    elif still_locked():
        rescuer.settle()


def _land(
    vault: Vault, record: Record, old: bytes | None, new: bytes, still_locked: Callable[[], bool]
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
                _displace(vault, record)
            return True
        except OSError:
            found = recent.content(target)
            if found == new:  # NFS can report a rename as failed after doing it
                return True
            if found is None:  # an SMB client can remove the target and then fail
                expected = None
            elif found != expected:
                return False
            if pause is None:
                raise
            time.sleep(pause)
    return False


def _displace(vault: Vault, record: Record) -> None:
    """Use the safest way that this drive has."""
    target = vault.path(record.path)
    temp = record.temp(vault)
    displaced = record.file(vault, "old")
    exchanged = renaming.exchange(temp, target)
    if exchanged:
        return
    local.remove(displaced)  # the link of an attempt that failed
    try:
        os.link(target, displaced)
    except OSError:
        if record.busy and os.path.exists(temp):
            # The note is missing for a moment, which is better than cutting off an editor's save.
            os.rename(target, displaced)
            renaming.to_free_name(temp, target)
            return
    os.replace(temp, target)


def _fill(temp: str, data: bytes, target: str, replaces: bool) -> None:
    with open(temp, "xb") as file:
        if replaces:
            _copy_permissions(target, temp)
        else:
            sharing.share(temp)
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _copy_permissions(source: str, target: str) -> None:
    if not os.access(source, os.W_OK):
        raise Refused(
            f"cannot write {source}: it is read-only",
            "Change its permissions, or write a new note.",
        )
    model = os.stat(source)
    _copy_attributes(source, target)
    if sys.platform != "win32":
        with contextlib.suppress(OSError):  # we may not be in that group
            os.chown(target, -1, model.st_gid)
        with contextlib.suppress(OSError):  # only root may give a file away
            os.chown(target, model.st_uid, -1)
    with contextlib.suppress(OSError):  # some shares have no modes
        os.chmod(target, stat.S_IMODE(model.st_mode))


def _copy_attributes(source: str, target: str) -> None:
    """Copy ACLs and extended attributes, as far as the drive has them and lets us set them."""
    if sys.platform == "linux":
        # What the folder hands down may be more than the note allowed.
        with contextlib.suppress(OSError):
            os.removexattr(target, "system.posix_acl_access")
        with contextlib.suppress(OSError):
            # The ACL comes last, since it may take away our right to set the others.
            for name in sorted(os.listxattr(source), reverse=True):
                if name.startswith(("user.", "system.")):
                    with contextlib.suppress(OSError):
                        os.setxattr(target, name, os.getxattr(source, name))
    elif sys.platform == "darwin":
        acl_and_attributes = 1 | 4  # COPYFILE_ACL | COPYFILE_XATTR
        ctypes.CDLL(None).copyfile(
            os.fsencode(source), os.fsencode(target), None, acl_and_attributes
        )


def _sync_folder(folder: str) -> None:
    with contextlib.suppress(OSError):  # not every system can
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
