"""Which files of a vault are notes."""

import os
import posixpath
import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from stat import S_IFREG, S_IRGRP, S_IROTH, S_ISREG

from radar_hooks.core.decoding import readable
from radar_hooks.core.errors import Unreachable, cause
from radar_hooks.core.git import worktrees
from radar_hooks.core.store import local
from radar_hooks.vault import marker
from radar_hooks.vault.files import ignoring, pool, reading
from radar_hooks.vault.files.walk import Batch, Walk
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.traces import away, conflict_names, placeholders
from radar_hooks.vault.traces.conflict_names import is_conflict_copy as is_conflict_copy
from radar_hooks.vault.traces.placeholders import is_evicted as is_evicted

MAX_NOTE_BYTES = 5_000_000
CONFLICT_COPY = "a sync-conflict copy"
_READERS = S_IRGRP | S_IROTH
_USUAL_MODE = S_IFREG | _READERS
_KIND_AND_READERS = 0o170000 | _READERS
_PROGRESS_SECONDS = 0.1  # each report wakes the caller
_JUNCTION = 0xA0000003  # Windows' other link to a folder, which Python calls no symlink


class FileSignature(list[int]):
    """A file's size, mtime and ctime. It is a list, so that it equals its copy from JSON."""

    __slots__ = ()

    @property
    def size(self) -> int:
        return self[0]

    @property
    def mtime_ns(self) -> int:
        return self[1]

    def same_size_and_mtime(self, other: list[int]) -> bool:
        """Leave out the ctime, which a change of permissions or a new link also moves."""
        return self[:2] == other[:2]


@dataclass(slots=True)
class Listing:
    notes: dict[str, FileSignature] = field(default_factory=dict)
    # The reason for each path. A folder's path ends in a slash.
    skipped: dict[str, str] = field(default_factory=dict)
    # Those of the skipped paths that iCloud has removed, and those that are conflict copies.
    evicted: set[str] = field(default_factory=set)
    conflict_copies: set[str] = field(default_factory=set)
    # What is behind these is unknown, not deleted.
    unreadable: list[str] = field(default_factory=list)
    # Dot-files beside the notes.
    hidden: list[str] = field(default_factory=list)
    # Files and folders of any kind that `ignore` covers, without what is inside them.
    ignored: list[str] = field(default_factory=list)
    # Obsidian's canvases, which link to notes.
    canvases: list[str] = field(default_factory=list)
    # Conflict copies of folders, whose notes are listed all the same.
    copied_folders: list[str] = field(default_factory=list)
    # Those of the notes whose mode keeps somebody from reading them.
    restricted: set[str] = field(default_factory=set)

    def extend(self, other: "Listing") -> None:
        self.notes.update(other.notes)
        self.skipped.update(other.skipped)
        self.evicted |= other.evicted
        self.conflict_copies |= other.conflict_copies
        self.unreadable += other.unreadable
        self.hidden += other.hidden
        self.canvases += other.canvases
        self.ignored += other.ignored
        self.copied_folders += other.copied_folders
        self.restricted |= other.restricted

    def add_evicted(self, path: str) -> None:
        self.skipped[readable(path)] = placeholders.REASON
        self.evicted.add(readable(path))
        self.unreadable.append(path)

    def missing(self, paths: Iterable[str]) -> list[str]:
        """Return those that are surely gone: not listed, and not behind anything unreadable."""
        unknown = set(self.unreadable)
        # An entry that could not even be told from a file may be a folder.
        unknown.update(f"{path}/" for path in self.unreadable)
        absent = [path for path in paths if path not in self.notes and path not in unknown]
        return [path for path in absent if unknown.isdisjoint(folders_above(path))]


def folders_above(path: str) -> list[str]:
    return [path[: place + 1] for place, character in enumerate(path) if character == "/"]


def is_note(name: str) -> bool:
    return name.lower().endswith((".md", ".markdown"))


def copies_of(vault: Vault, path: str) -> list[str]:
    """Return the paths beside this one that are, or may be, its conflict copies."""
    folder, name = posixpath.split(path)
    beside = local.names(vault.path(folder))
    return [
        posixpath.join(folder, other) for other in beside if conflict_names.is_copy_of(other, name)
    ]


def signature(stat: os.stat_result) -> FileSignature:
    return FileSignature((stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns))


def scan(vault: Vault, on_progress: Callable[[int], None] | None = None) -> Listing:
    """List the whole vault. `on_progress` is told now and then how many notes have been found."""
    ignored = ignoring.rule(vault)
    may_match = ignoring.quick_test(vault)
    count = 0
    reported = time.monotonic()

    def on_found(part: Listing) -> None:
        nonlocal count, reported
        count += len(part.notes)
        if on_progress and time.monotonic() - reported > _PROGRESS_SECONDS:
            reported = time.monotonic()
            on_progress(count)

    listing = Listing()
    for part in Walk(vault, lambda batch: _examine(vault, batch, ignored, may_match)).run(on_found):
        listing.extend(part)
    marker.reach(vault.root)  # a drive that left midway must not look like deleted notes
    return listing


def _examine(
    vault: Vault, batch: Batch, ignored: ignoring.Rule, may_match: Callable[[str], bool]
) -> tuple[Listing, list[str]]:
    """Return the listing of these entries, and the folders among them."""
    listing = Listing()
    folders = []
    if batch.error:
        if not batch.folder:
            raise Unreachable(
                f"cannot list the vault {vault.root}: {cause(batch.error)}", "Check the mount."
            ) from batch.error
        listing.skipped[batch.folder] = cause(batch.error)
        listing.unreadable.append(batch.folder)
    folder = batch.folder
    each_name = [entry.name for entry in batch.entries]
    names = " ".join(each_name)
    only_notes = _are_all_notes(each_name)
    has_plain_names = _are_plain(folder, names)
    has_patterns = bool(vault.settings["ignore"])
    may_be_ignored = has_patterns and (not has_plain_names or may_match(folder + names))
    for name, entry in zip(each_name, batch.entries, strict=True):
        path = folder + name
        try:
            if may_be_ignored and ignored(_with_slash(path, entry)):
                listing.ignored.append(_with_slash(path, entry))
            elif has_plain_names and (only_notes or (name.endswith(".md") and name[0] != ".")):
                # Every search comes here for every note, so the usual one takes a short way.
                stat = entry.stat(follow_symlinks=False)
                size = stat.st_size
                is_usual = stat.st_mode & _KIND_AND_READERS == _USUAL_MODE
                if is_usual and size <= MAX_NOTE_BYTES and not placeholders.HAS_DATALESS_FILES:
                    listing.notes[path] = FileSignature((size, stat.st_mtime_ns, stat.st_ctime_ns))
                    continue
                if S_ISREG(stat.st_mode):
                    _admit_file(listing, path, stat)
                    continue
            if name.startswith("."):
                listing.hidden.append(path)
                _admit_set_aside(vault, listing, folder, name)
                _note_placeholder(vault, listing, folder, entry, ignored)
            elif is_link(entry):
                if not ignored(path) and (is_note(path) or entry.is_dir()):
                    listing.skipped[path] = _link_reason(vault, vault.path(path))
            elif entry.is_dir():
                if not ignored(path + "/"):
                    folders += _admit_folder(listing, path, entry)
            elif is_note(path) and not ignored(path):
                _admit(listing, path, entry.stat())
            elif path.lower().endswith(".canvas") and entry.is_file() and not ignored(path):
                listing.canvases.append(path)
        except FileNotFoundError:
            pass  # removed while we looked
        except OSError as error:
            listing.skipped[path] = cause(error)
            listing.unreadable.append(path)
    return listing, folders


def _are_plain(folder: str, names: str) -> bool:
    """Say whether `_admit` would object to none of the names."""
    paths = folder + names
    return readable(paths) == paths and not conflict_names.mentions_conflict(names)


def _are_all_notes(names: list[str]) -> bool:
    """One look at all names is far quicker than one at each."""
    joined = "/".join(["", *names, ""])
    return "/." not in joined and joined.count(".md/") == len(names)


def _with_slash(path: str, entry: os.DirEntry[str]) -> str:
    if entry.is_dir():
        return path + "/"
    return path


def _admit_folder(listing: Listing, path: str, entry: os.DirEntry[str]) -> list[str]:
    """Return the folder if it is to be entered."""
    if placeholders.HAS_DATALESS_FILES and placeholders.is_dataless(entry.stat()):
        listing.add_evicted(path + "/")
        return []
    if is_conflict_copy(path):
        listing.copied_folders.append(path + "/")
    return [path + "/"]


def _admit_set_aside(vault: Vault, listing: Listing, folder: str, name: str) -> None:
    path = reading.note_of(vault, folder, name)
    if path:
        listing.extend(look(vault, [path]))


def _note_placeholder(
    vault: Vault,
    listing: Listing,
    folder: str,
    entry: os.DirEntry[str],
    ignored: Callable[[str], bool],
) -> None:
    name = placeholders.stands_for(entry.name)
    if not name or name.startswith("."):
        return
    if os.path.lexists(vault.path(folder + name)):
        return  # it has been downloaded again
    if is_note(name):
        path = folder + name
    elif entry.is_dir() or placeholders.is_for_folder(vault.path(folder + entry.name)):
        path = f"{folder}{name}/"
    else:
        return
    if ignored(path):
        listing.ignored.append(path)
    else:
        listing.add_evicted(path)


def is_link(entry: os.DirEntry[str]) -> bool:
    if sys.platform == "win32" and entry.stat(follow_symlinks=False).st_reparse_tag == _JUNCTION:
        return True
    return entry.is_symlink()


def look(vault: Vault, paths: list[str]) -> Listing:
    """Return the listing of these notes only."""
    ignored = ignoring.rule(vault)
    notes = [path for path in paths if is_note(path) and not ignored(path)]
    visible = [path for path in notes if "/." not in f"/{path}"]
    listing = Listing()
    for _, part in pool.each(lambda path: _look_at(vault, path, vault.path(path)), visible):
        listing.extend(part)
    missed = [path for path in visible if path not in listing.notes]
    for path in reading.returned(vault, missed):
        listing.extend(_look_at(vault, path, away.place(vault.root, path)))
    return listing


def _look_at(vault: Vault, path: str, file: str) -> Listing:
    listing = Listing()
    try:
        _admit(listing, path, os.lstat(file))
    except (FileNotFoundError, NotADirectoryError):
        if is_evicted(vault.path(path)):
            listing.add_evicted(path)
    return listing


def _admit(listing: Listing, path: str, stat: os.stat_result) -> None:
    if not S_ISREG(stat.st_mode):
        listing.skipped[path] = "not a regular file"
    elif readable(path) != path:
        listing.skipped[readable(path)] = "its name is not valid UTF-8"
    elif is_conflict_copy(path):
        listing.skipped[path] = CONFLICT_COPY
        listing.conflict_copies.add(path)
    else:
        _admit_file(listing, path, stat)


def _admit_file(listing: Listing, path: str, stat: os.stat_result) -> None:
    if stat.st_size > MAX_NOTE_BYTES:
        listing.skipped[path] = f"larger than the limit of {MAX_NOTE_BYTES // 1_000_000} MB"
    elif placeholders.HAS_DATALESS_FILES and placeholders.is_dataless(stat):
        listing.add_evicted(path)
    else:
        listing.notes[path] = signature(stat)
        if stat.st_mode & _READERS != _READERS:
            listing.restricted.add(path)


def _link_reason(vault: Vault, path: str) -> str:
    if not os.path.exists(path):
        return "a link that leads nowhere"
    if worktrees.is_within(os.path.realpath(path), os.path.realpath(vault.root)):
        return "a link to a place in the vault, which is indexed under its own name"
    return "a link that leaves the vault"
