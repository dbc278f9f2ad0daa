"""Visit every folder of a tree, with many requests to the drive under way at once."""

import contextlib
import os
from collections.abc import Callable, Iterable, Iterator
from typing import Generic, NamedTuple, TypeVar

from radar_hooks.vault.files.pool import THREADS, Pool
from radar_hooks.vault.marker import Vault

Found = TypeVar("Found")

# Through a handle, the drive is not asked again for each folder above an entry. Windows has no such
# handles, and needs none, since its listing of a folder includes sizes and times.
_HAS_HANDLES = os.scandir in os.supports_fd
_SHARED_BATCH = 4  # entries; threads share a wide folder in such pieces
_LARGEST_BATCH = 512  # without threads, larger pieces cost less


class Batch(NamedTuple):
    """Some entries of one folder. Do not keep them, and do not use their `path`."""

    folder: str  # empty for the root, and otherwise with a slash at its end
    entries: list[os.DirEntry[str]]
    error: OSError | None = None  # why the folder cannot be listed
    closes: int | None = None  # the folder's handle, if this is its last batch


class Walk(Generic[Found]):
    """`examine` returns what it found in a batch, and the folders to enter. Any thread calls it."""

    def __init__(self, vault: Vault, examine: Callable[[Batch], tuple[Found, list[str]]]) -> None:
        self._vault = vault
        self._examine = examine
        self._handles: set[int] = set()
        self._entries_seen = 0

    def run(self, on_found: Callable[[Found], None] | None = None) -> Iterator[Found]:
        """Return the findings depth first, with a folder's last subfolder first.

        The drive is read level by level, since then many folders are known at once. `on_found`
        hears of each finding as it comes in.
        """
        findings: dict[str, list[Found]] = {}
        subfolders: dict[str, list[str]] = {}
        with contextlib.ExitStack() as stack:
            stack.callback(self._close_all)  # runs last, when no thread can use a handle
            for_folders = stack.enter_context(Pool())
            for_entries = stack.enter_context(Pool())
            level = [""]
            while level:
                batches = self._in_batches(for_folders.map(self._list, level), for_entries)
                level = []
                for batch, found, inside in for_entries.map(self._visit, batches):
                    self._close(batch.closes)
                    findings.setdefault(batch.folder, []).append(found)
                    if inside:
                        subfolders.setdefault(batch.folder, []).extend(inside)
                        level += inside
                    if on_found:
                        on_found(found)
        return _depth_first(findings, subfolders)

    def _list(self, folder: str) -> Batch:
        path = self._vault.path(folder)
        handle = None
        try:
            if not _HAS_HANDLES:
                with os.scandir(path) as entries:
                    return Batch(folder, list(entries))
            handle = os.open(path, os.O_RDONLY | os.O_DIRECTORY)
            self._handles.add(handle)
            with os.scandir(handle) as entries:
                return Batch(folder, list(entries), closes=handle)
        except OSError as error:
            return Batch(folder, [], error, closes=handle)

    def _in_batches(self, folders: Iterable[Batch], pool: Pool) -> Iterator[Batch]:
        for whole in folders:
            rest = whole.entries
            while len(rest) > (size := self._batch_size(pool)):
                entries = rest[:size]
                del rest[:size]
                self._entries_seen += size
                yield Batch(whole.folder, entries)
            self._entries_seen += len(rest)
            yield whole

    def _batch_size(self, pool: Pool) -> int:
        """The first batches are small, so that the pool soon learns whether the drive is slow."""
        size = 1 + self._entries_seen // THREADS
        if pool.has_threads:
            return min(size, _SHARED_BATCH)
        return min(size, _LARGEST_BATCH)

    def _visit(self, batch: Batch) -> tuple[Batch, Found, list[str]]:
        found, inside = self._examine(batch)
        batch.entries.clear()  # each holds its large `stat`, whose memory the next ones can reuse
        return batch, found, inside

    def _close(self, handle: int | None) -> None:
        if handle is not None:
            self._handles.remove(handle)  # first, since another thread may get the same number
            with contextlib.suppress(OSError):  # the drive may be gone
                os.close(handle)

    def _close_all(self) -> None:
        for handle in list(self._handles):
            self._close(handle)


def _depth_first(
    findings: dict[str, list[Found]], subfolders: dict[str, list[str]]
) -> Iterator[Found]:
    folders = [""]
    while folders:
        folder = folders.pop()
        # A listing can name a folder twice while it is being changed.
        yield from findings.pop(folder, [])
        folders += subfolders.pop(folder, [])
