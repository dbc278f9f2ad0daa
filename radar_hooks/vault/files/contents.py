"""Read many listed notes with as few requests to the drive as possible."""

import contextlib
import errno
import os
import posixpath
from collections.abc import Iterator, Mapping

from radar_hooks.core.store import local
from radar_hooks.vault.files import pool, reading
from radar_hooks.vault.marker import Vault

Content = bytes | OSError

_HAS_HANDLES = os.open in os.supports_dir_fd  # Windows has none
_READING = os.O_RDONLY | getattr(os, "O_BINARY", 0)
_CHUNK = 65_536
_PASSING = (errno.ENOENT, errno.EINVAL)  # what a note gives that is just being replaced
# Neighbours are read as one group through their folder's handle, so that the drive is not asked
# for the folders above each of them. The limit in bytes bounds what waits in memory.
_GROUP_NOTES = 8
_GROUP_BYTES = 500_000


def read(vault: Vault, sizes: Mapping[str, int]) -> Iterator[tuple[str, Content]]:
    """Yield each path in order, with its content or the reason why it cannot be read.

    `sizes` are those of the listing. A file that has changed since is still read whole.
    """
    for group, contents in pool.each(
        lambda paths: _read_group(vault, paths, sizes), _groups(sizes)
    ):
        for path, content in zip(group, contents, strict=True):
            if isinstance(content, OSError) and content.errno in _PASSING:
                yield path, _read_again(vault, path)
            else:
                yield path, content


def _read_again(vault: Vault, path: str) -> Content:
    try:
        return reading.read(vault, path)
    except OSError as error:
        return error


def _groups(sizes: Mapping[str, int]) -> Iterator[list[str]]:
    group: list[str] = []
    group_bytes = 0
    for place, (path, size) in enumerate(sizes.items()):
        # Groups start small, so that a few notes also keep every thread busy.
        most = min(_GROUP_NOTES, 1 + place // (2 * pool.THREADS))
        is_full = len(group) >= most or group_bytes + size > _GROUP_BYTES
        if group and (is_full or posixpath.dirname(path) != posixpath.dirname(group[0])):
            yield group
            group = []
            group_bytes = 0
        group.append(path)
        group_bytes += size
    if group:
        yield group


def _read_group(vault: Vault, paths: list[str], sizes: Mapping[str, int]) -> list[Content]:
    folder = None
    if _HAS_HANDLES and len(paths) > 1:
        with contextlib.suppress(OSError):  # each note then says for itself what is wrong
            folder = os.open(vault.path(posixpath.dirname(paths[0])), os.O_RDONLY | os.O_DIRECTORY)
    if folder is None:
        return [_read_file(vault.path(path), sizes[path], None) for path in paths]
    try:
        return [_read_file(posixpath.basename(path), sizes[path], folder) for path in paths]
    finally:
        with contextlib.suppress(OSError):  # the drive may be gone
            os.close(folder)


def _read_file(name: str, size: int, folder: int | None) -> Content:
    """The built-in `open` and `read` would ask the drive four more times."""
    try:
        file = local.own_handle(name, _READING, folder)
        try:
            data = os.read(file, size + 1)
            if len(data) == size:
                return data  # it ends where the listing said
            chunks = [data]
            while chunks[-1]:
                chunks.append(os.read(file, _CHUNK))
            return b"".join(chunks)
        finally:
            os.close(file)
    except OSError as error:
        return error
