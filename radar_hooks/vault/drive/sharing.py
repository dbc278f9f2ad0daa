"""What we create in a folder that a group may write to is the group's too, whatever the umask."""

import contextlib
import os
import stat
import sys

from radar_hooks.vault.drive import access
from radar_hooks.vault.drive.access import Access
from radar_hooks.vault.marker import Vault


def make_folder(vault: Vault, folder: str) -> None:
    """Our own folders are shared even if they exist, as an earlier release may have made them."""
    path = vault.root
    for name in filter(None, folder.split("/")):
        path = os.path.join(path, name)
        is_new = not os.path.isdir(path)
        if is_new:
            with contextlib.suppress(FileExistsError):
                os.mkdir(path)
        if is_new or folder.split("/")[0] == ".radar":
            share(path)


def share(path: str) -> None:
    if sys.platform == "win32":
        return
    with contextlib.suppress(OSError):  # it is another account's, or the drive has no modes
        parent = os.stat(os.path.dirname(path))
        if not parent.st_mode & stat.S_IWGRP or parent.st_mode & stat.S_ISVTX:
            return
        found = os.stat(path)
        if found.st_gid != parent.st_gid:
            os.chown(path, -1, parent.st_gid)
        wanted = stat.S_IRGRP | stat.S_IWGRP
        if stat.S_ISDIR(found.st_mode):
            wanted = parent.st_mode & (stat.S_IRWXG | stat.S_ISGID)
        if found.st_mode & wanted != wanted:
            os.chmod(path, stat.S_IMODE(found.st_mode) | wanted)


def create(path: str, data: bytes, like: Access | None = None, durable: bool = False) -> None:
    """Make a new file, which gets its permissions before its text."""
    mode = 0o600 if like else 0o666
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        if like:
            access.give(path, like)
        else:
            share(path)
        file.write(data)
        if durable:
            file.flush()
            os.fsync(file.fileno())
