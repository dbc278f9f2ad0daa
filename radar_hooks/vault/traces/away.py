"""Where a note is in the moment in which a write has set it aside.

Where a drive cannot exchange two files, a write renames the note to `.radar-ID.away.tmp` and then
gives its name to the new text. Nothing here waits or writes, so the hooks can use it.
"""

import os
from io import BufferedReader

from radar_hooks.core.folding import fold
from radar_hooks.core.store import kinds, local

RECORDS = kinds.RECENT.path()
_START = ".radar-"
_END = ".away.tmp"


def file_of(note: str, id: str) -> str:
    return os.path.join(os.path.dirname(note), f"{_START}{id}{_END}")


def temp_of(note: str, id: str) -> str:
    """Return the file in which this write holds the new text."""
    return os.path.join(os.path.dirname(note), kinds.TEMPORARY.path(id))


def id_in(name: str) -> str:
    """Return the id of the write that has set this file aside, or nothing for any other file."""
    if name.startswith(_START) and name.endswith(_END):
        return name[len(_START) : -len(_END)]
    return ""


def writes_among(names: list[str], path: str) -> list[str]:
    key = local.key(fold(path))
    return [id for id in map(id_in, names) if id.startswith(key)]


def names_in(folder: str) -> list[str]:
    """The listing also ends a client's belief that a name is missing."""
    try:
        return os.listdir(folder)
    except OSError:
        return []


def write_on(note: str, path: str) -> str:
    """Return the id of the write that has this note set aside right now, or nothing."""
    if os.path.lexists(note):
        return ""
    writes = writes_among(names_in(os.path.dirname(note)), path)
    if writes and not os.path.lexists(note):
        return writes[0]
    return ""


def place(root: str, path: str) -> str:
    """Return the file that holds the text right now."""
    note = os.path.join(root, *path.split("/"))
    id = write_on(note, path)
    if not id:
        return note
    # The note's own file may be half refilled. The new text is whole, and gets the name next.
    temp = temp_of(note, id)
    return temp if os.path.lexists(temp) else file_of(note, id)


def status(root: str, path: str) -> tuple[str, os.stat_result]:
    """Return the place and the status, with one request to the drive in the usual case."""
    file = os.path.join(root, *path.split("/"))
    try:
        return file, os.stat(file)
    except FileNotFoundError:
        file = place(root, path)
        return file, os.stat(file)


def read_file(file: str, most: int = -1) -> bytes:
    with BufferedReader(local.open_to_read(file)) as stream:
        data = stream.read(most)
        if b"\0" in data and hasattr(os, "posix_fadvise"):
            # NFS and SMB clients can pad their cached text with zeros when the file has grown.
            os.posix_fadvise(stream.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
            stream.seek(0)
            data = stream.read(most)
    return data
