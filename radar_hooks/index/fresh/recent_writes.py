"""Read the lists in which machines announce their last writes. Hooks import this.

Each machine has one file in the vault. Its first line names the writes, newest first, and each
further line holds the sections of one of them, ready for the index. A list is only a hint: whatever
is wrong with it, the next refresh finds the note.
"""

from __future__ import annotations

import os
import sys

from radar_hooks.core import fastjson
from radar_hooks.core.fastjson import Json
from radar_hooks.core.store import kinds, local
from radar_hooks.index import store
from radar_hooks.vault.marker import Vault

FOLDER = kinds.WRITES.folder()
SUFFIX = ".jsonl"
MAX_WRITES = 50  # in one list
MAX_LIST_BYTES = 300_000
GONE = -1  # the checksum of a note that was moved away
_MAX_LISTS = 32


class Write:
    """One version of one note, as a list names it."""

    def __init__(self, path: str, checksum: int, seal: str, file: str = "", place: int = 0) -> None:
        self.path = path
        self.checksum = checksum
        self.seal = seal
        self.file = file  # of its list
        self.place = place  # 0 is the newest of its list


def seal(vault: Vault, path: str, checksum: int, sections: str) -> str:
    """Tie sections to their note, and to the rules under which they were allowed and analysed."""
    return local.key(repr([store.VERSION, vault.settings["ignore"], path, checksum, sections]))


def files(vault: Vault) -> list[str]:
    try:
        with os.scandir(vault.path(FOLDER)) as entries:
            found = [entry.path for entry in entries if _is_list(entry)]
    except OSError:
        return []
    return sorted(found)[:_MAX_LISTS]


def _is_list(entry: os.DirEntry[str]) -> bool:
    return entry.name.endswith(SUFFIX) and entry.is_file(follow_symlinks=False)


def first_line(file: str) -> Json:
    try:
        with open(file, "rb") as stream:
            value = fastjson.loads(stream.readline(MAX_LIST_BYTES).decode())
    except (OSError, ValueError, RecursionError):
        return {}
    if not isinstance(value, dict):
        return {}
    return value


def read(file: str) -> list[Write]:
    try:
        rows = first_line(file)["writes"]
        writes = [
            Write(path, checksum, sealed, file, place)
            for place, (path, checksum, sealed) in enumerate(rows[:MAX_WRITES])
        ]
    except (ValueError, TypeError, KeyError):
        return []
    return [write for write in writes if _is_well_formed(write)]


def _is_well_formed(write: Write) -> bool:
    if not isinstance(write.path, str) or not isinstance(write.seal, str):
        return False
    if not isinstance(write.checksum, int) or "\0" in write.path:
        return False
    if sys.platform == "win32" and ("\\" in write.path or ":" in write.path):
        return False
    if write.path.encode(errors="replace").decode() != write.path:
        return False  # half a character, which no file name can hold
    return all(name and not name.startswith(".") for name in write.path.split("/"))


def sections_in(file: str) -> list[str]:
    """Return the sections of each write by its place, as far as there was room for them."""
    try:
        with open(file, "rb") as stream:
            lines = stream.read(MAX_LIST_BYTES).splitlines()
    except OSError:
        return []
    return [line.decode(errors="replace") for line in lines[1:]]


def sealed_sections(vault: Vault, write: Write, lines: list[str]) -> str:
    """Pick the write's line from `sections_in`. It is empty unless it fits the seal."""
    if write.place >= len(lines):
        return ""
    sections = lines[write.place]
    if write.seal != seal(vault, write.path, write.checksum, sections):
        return ""
    return sections


def announced(lists: list[str]) -> list[Write]:
    """Return the writes of all lists. Clocks differ, so only the place in a list orders them."""
    writes = [write for file in lists for write in read(file)]
    return sorted(writes, key=lambda write: write.place)


def pending(root: str, writes: list[Write]) -> list[Write]:
    """Return the writes that this machine's index has not taken in."""
    if not writes:
        return []
    settled = known(root)
    return [write for write in writes if not settled.get(write.seal)]


def known(root: str) -> dict[str, bool]:
    """Say by its seal whether each write that a refresh has met is settled."""
    return local.read_json(kinds.SETTLED_WRITES.path(root))


def remember(root: str, settled: dict[str, bool]) -> None:
    local.write_json(kinds.SETTLED_WRITES.path(root), settled)


def is_reached_directly(vault: Vault, path: str) -> bool:
    """Say whether the way to this path is free of links, which could leave the vault."""
    reached = vault.root
    for name in path.split("/"):
        reached = os.path.join(reached, name)
        try:
            os.readlink(reached)  # unlike `islink`, this knows Windows' junctions
        except (OSError, ValueError):
            continue
        return False
    return True
