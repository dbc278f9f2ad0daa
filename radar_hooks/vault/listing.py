"""Which files of a vault are notes."""

import contextlib
import os
import posixpath
import re
import sys
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field
from stat import S_ISREG

import pathspec

from radar_hooks.base import local
from radar_hooks.base.decoding import readable
from radar_hooks.base.errors import BadConfig, Unreachable, cause
from radar_hooks.vault import marker
from radar_hooks.vault.marker import Vault

MAX_NOTE_BYTES = 5_000_000
CONFLICT_COPY = "a sync-conflict copy"
_JUNCTION = 0xA0000003  # Windows' other link to a folder, which Python calls no symlink
_CONFLICT = re.compile(
    r"\.sync-conflict-\d{8}-\d{6}|_conflict-\d{8}-\d{6}|\([^()]*(?:conflicted copy|in konflikt stehende kopie)",
    re.IGNORECASE,
)


@dataclass
class Listing:
    notes: dict[str, list[int]] = field(default_factory=dict)  # size, mtime and ctime by path
    skipped: dict[str, str] = field(default_factory=dict)  # the reason by path; folders end in a slash
    unreadable: list[str] = field(default_factory=list)  # what is behind these is unknown, not deleted
    hidden: list[str] = field(default_factory=list)  # dot-files beside the notes


def is_note(name: str) -> bool:
    return name.lower().endswith((".md", ".markdown"))


def is_evicted(path: str) -> bool:
    """Whether iCloud has left its placeholder where this file should be."""
    folder, name = os.path.split(path)
    return os.path.lexists(os.path.join(folder, f".{name}.icloud")) and not os.path.lexists(path)


def is_conflict_copy(name: str) -> bool:
    return bool(_CONFLICT.search(name))


def original_of(path: str) -> str | None:
    """What this may be a copy of: OneDrive adds `-COMPUTER` and iCloud ` 2`, which people also write."""
    match = re.fullmatch(r"(.+?)(?: [2-9]|-[A-Z][A-Z0-9-]{3,})(\.\w+)", path)
    return match[1] + match[2] if match else None


def is_copy_of(name: str, original: str) -> bool:
    stem = original.rpartition(".")[0]
    rest = name.rpartition(".")[0].removeprefix(stem)
    marked = is_conflict_copy(name) and rest[:1] in " ._"
    return name.startswith(stem) and is_note(name) and (marked or original_of(name) == original)


def copies_of(vault: Vault, path: str) -> list[str]:
    """The paths beside this one that are, or may be, its conflict copies."""
    folder, name = posixpath.split(path)
    beside = local.names(vault.path(folder))
    return [posixpath.join(folder, other) for other in beside if is_copy_of(other, name)]


def signature(stat: os.stat_result) -> list[int]:
    return [stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns]


def ignore_rule(vault: Vault) -> Callable[[str], bool]:
    if not vault.settings["ignore"]:
        return lambda path: False
    try:
        spec = pathspec.GitIgnoreSpec.from_lines(_fold(pattern) for pattern in vault.settings["ignore"])
    except (ValueError, re.error) as error:
        raise BadConfig(f"cannot use `ignore` in {vault.path(marker.MARKER)}: {error}", "Mend the pattern.") from error
    return lambda path: spec.match_file(_fold(path))


def _fold(path: str) -> str:
    return unicodedata.normalize("NFC", path).lower()


def scan(vault: Vault) -> Listing:
    listing = Listing()
    ignored = ignore_rule(vault)
    folders = [""]
    while folders:
        folder = folders.pop()
        try:
            with os.scandir(vault.path(folder)) as found:
                entries = list(found)
        except OSError as error:
            if not folder:
                raise Unreachable(f"cannot list the vault {vault.root}: {cause(error)}", "Check the mount.") from error
            listing.skipped[folder] = cause(error)
            listing.unreadable.append(folder)
            continue
        for entry in entries:
            path = folder + entry.name
            try:
                if entry.name.startswith("."):
                    listing.hidden.append(path)
                elif _is_link(entry):
                    if not ignored(path) and (is_note(path) or entry.is_dir()):
                        listing.skipped[path] = _link_reason(vault, entry.path)
                elif entry.is_dir():
                    if not ignored(path + "/"):
                        folders.append(path + "/")
                elif is_note(path) and not ignored(path):
                    _admit(listing, path, entry.stat())
            except FileNotFoundError:
                pass  # removed while we looked
            except OSError as error:
                listing.skipped[path] = cause(error)
                listing.unreadable.append(path)
    marker.reach(vault.root)  # a drive that left midway must not look like deleted notes
    return listing


def _is_link(entry: os.DirEntry[str]) -> bool:
    if sys.platform == "win32" and entry.stat(follow_symlinks=False).st_reparse_tag == _JUNCTION:
        return True
    return entry.is_symlink()


def look(vault: Vault, paths: list[str]) -> Listing:
    """The listing of some notes only."""
    listing = Listing()
    ignored = ignore_rule(vault)
    for path in paths:
        if is_note(path) and not ignored(path) and "/." not in f"/{path}":
            with contextlib.suppress(FileNotFoundError, NotADirectoryError):
                _admit(listing, path, os.lstat(vault.path(path)))
    return listing


def _admit(listing: Listing, path: str, stat: os.stat_result) -> None:
    if not S_ISREG(stat.st_mode):
        listing.skipped[path] = "not a regular file"
    elif readable(path) != path:
        listing.skipped[readable(path)] = "its name is not valid UTF-8"
    elif _CONFLICT.search(path, path.rfind("/") + 1):
        listing.skipped[path] = CONFLICT_COPY
    elif stat.st_size > MAX_NOTE_BYTES:
        listing.skipped[path] = f"larger than the limit of {MAX_NOTE_BYTES // 1_000_000} MB"
    else:
        listing.notes[path] = signature(stat)


def _link_reason(vault: Vault, path: str) -> str:
    if not os.path.exists(path):
        return "a link that leads nowhere"
    if (os.path.realpath(path) + os.sep).startswith(os.path.join(os.path.realpath(vault.root), "")):
        return "a link to a place in the vault, which is indexed under its own name"
    return "a link that leaves the vault"
