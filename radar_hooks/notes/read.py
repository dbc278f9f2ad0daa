"""Read a note, with the checksum that `revise` asks for."""

import contextlib
from typing import TypedDict

from radar_hooks.base import usage
from radar_hooks.vault import marker, names, write


class NoteText(TypedDict):
    path: str
    sha256: str
    text: str


def read(root: str, note: str) -> NoteText:
    vault = marker.reach(root)
    found = names.read_note(vault, names.resolve(vault, note))
    with contextlib.suppress(OSError):  # a sandbox may forbid it
        usage.remember_name(root, note, found.path)
    return {"path": found.path, "sha256": write.sha256(found.data), "text": found.text}
