"""The one routine that writes to the vault. A write counts once it has been read back."""

import contextlib
import hashlib
import os
import re
import stat
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass

from radar_hooks.base import local
from radar_hooks.base.errors import NotWritten, Refused, cause
from radar_hooks.vault import lock, marker, versions
from radar_hooks.vault.listing import MAX_NOTE_BYTES
from radar_hooks.vault.marker import Vault

TEMP_NAME = re.compile(r"\.radar-[0-9a-f]{16}-[0-9a-f]{8}\.tmp")
_ATTEMPTS = 4
_REPLACE_PAUSES = (0.02, 0.05, 0.1, 0.2, 0.4, 0.8, 1.5)
# From the present content (None for no file) to the new one. It runs again if someone else got in between.
Change = Callable[[bytes | None], bytes]


@dataclass
class Receipt:
    path: str
    sha256: str
    size: int
    changed: bool
    moved_from: str = ""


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


def rewrite(vault: Vault, path: str, change: Change, keep: bool = True) -> Receipt:
    """`keep` saves the earlier version, unless the change only appends."""
    check_format(vault)
    try:
        with lock.hold(vault, path) as still_locked:
            for _ in range(_ATTEMPTS):
                old = read(vault, path)
                new = change(old)
                if new == old:
                    return Receipt(path, sha256(new), len(new), False)
                if len(new) > max(MAX_NOTE_BYTES, len(old or b"")):
                    raise Refused(f"cannot write {path}: it would pass the size limit of 5 MB", "Start a new note.")
                if keep and old and not new.startswith(old):
                    versions.save(vault, path, old)
                if _swap(vault, path, old, new, still_locked):
                    _verify(vault, path, old if keep else None, new)
                    return Receipt(path, sha256(new), len(new), True)
    except OSError as error:
        raise NotWritten(f"cannot write {path}: {cause(error)}", "Check the drive's space and permissions.") from error
    raise NotWritten(f"cannot write {path}: another program keeps changing it", "Try again.")


def _swap(vault: Vault, path: str, old: bytes | None, new: bytes, still_locked: Callable[[], bool]) -> bool:
    """False if the file changed meanwhile: editors know nothing of our lock."""
    target = vault.path(path)
    os.makedirs(os.path.dirname(target), exist_ok=True)
    temp = os.path.join(os.path.dirname(target), f".radar-{lock.file_key(path)}-{os.urandom(4).hex()}.tmp")
    try:
        _fill(temp, new, like=None if old is None else target)
        if local.read_bytes(temp) != new:
            raise NotWritten(f"did not write {path}: the drive read back other bytes", "Check the drive.")
        for pause in (*_REPLACE_PAUSES, None):
            if not still_locked():
                raise NotWritten(f"did not write {path}: our lock was taken over while we were paused", "Try again.")
            if read(vault, path) != old:
                return False
            try:
                os.replace(temp, target)
                break
            except OSError:
                if read(vault, path) == new:  # NFS can report a rename as failed after doing it
                    break
                if pause is None:
                    raise
                time.sleep(pause)  # Windows and SMB refuse while anyone has the file open
    finally:
        local.remove(temp)
    _sync_folder(os.path.dirname(target))
    return True


def _fill(temp: str, data: bytes, like: str | None) -> None:
    with open(temp, "xb") as file:
        if like:
            if not os.access(like, os.W_OK):
                raise Refused(f"cannot write {like}: it is read-only", "Change its permissions, or write a new note.")
            model = os.stat(like)
            _copy_attributes(like, temp)
            if sys.platform != "win32":
                for owner in ((-1, model.st_gid), (model.st_uid, -1)):
                    with contextlib.suppress(OSError):  # only root may give a file away
                        os.chown(temp, *owner)
            with contextlib.suppress(OSError):  # some shares have no modes
                os.chmod(temp, stat.S_IMODE(model.st_mode))
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _copy_attributes(source: str, target: str) -> None:
    """ACLs and extended attributes, as far as the drive has them and lets us set them."""
    if sys.platform == "linux":
        with contextlib.suppress(OSError):  # what the folder hands down may be more than the note allowed
            os.removexattr(target, "system.posix_acl_access")
        with contextlib.suppress(OSError):
            # The ACL comes last, since it may take away our right to set the others.
            for name in sorted(os.listxattr(source), reverse=True):
                if name.startswith(("user.", "system.")):
                    with contextlib.suppress(OSError):
                        os.setxattr(target, name, os.getxattr(source, name))
    elif sys.platform == "darwin":
        import ctypes

        acl_and_attributes = 1 | 4  # COPYFILE_ACL | COPYFILE_XATTR
        ctypes.CDLL(None).copyfile(os.fsencode(source), os.fsencode(target), None, acl_and_attributes)


def _sync_folder(folder: str) -> None:
    with contextlib.suppress(OSError):  # not every system can
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def _verify(vault: Vault, path: str, old: bytes | None, new: bytes) -> None:
    found = read(vault, path)
    if found is None or sha256(found) != sha256(new):
        fix = "Check the note and the drive."
        if old and not (found or b"").startswith(old):
            fix = f"`radar-hooks restore {path} {versions.save(vault, path, old)}` brings back what it held."
        raise NotWritten(f"the write to {path} did not happen: it reads back with another SHA-256", fix)


def _rename(source: str, target: str) -> None:
    for pause in _REPLACE_PAUSES if sys.platform == "win32" else ():
        try:
            return os.rename(source, target)
        except PermissionError:
            time.sleep(pause)  # someone has it open, often our own indexer
    os.rename(source, target)


def move(vault: Vault, source: str, destination: str) -> Receipt:
    check_format(vault)
    try:
        with contextlib.ExitStack() as locks:
            for path in {
                lock.file_key(path): path for path in sorted([source, destination], key=str.casefold)
            }.values():
                locks.enter_context(lock.hold(vault, path))
            data = read(vault, source)
            only_case = lock.file_key(source) == lock.file_key(destination)
            folder, name = os.path.split(vault.path(destination))
            if data is None:
                raise Refused(f"cannot move {source}: it is gone", "Look for it with `radar-hooks search`.")
            if any(
                n == name or (not only_case and lock.file_key(n) == lock.file_key(name)) for n in local.names(folder)
            ):
                raise Refused(f"cannot move {source}: {destination} exists", "Choose another name.")
            os.makedirs(folder, exist_ok=True)
            _rename(vault.path(source), vault.path(destination))
            if read(vault, destination) != data:
                versions.save(vault, destination, data)
                raise NotWritten(f"{destination} reads back with another SHA-256", "See `radar-hooks versions`.")
            versions.follow(vault, source, destination)
            return Receipt(destination, sha256(data), len(data), True, moved_from=source)
    except OSError as error:
        raise NotWritten(f"cannot move {source}: {cause(error)}", "Check the drive and its permissions.") from error
