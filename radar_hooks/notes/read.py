"""Read a note, with the checksum that `revise` asks for."""

from typing import TypedDict

from radar_hooks.vault import marker, names, write


class NoteText(TypedDict):
    path: str
    sha256: str
    text: str


def read(root: str, note: str) -> NoteText:
    vault = marker.reach(root)
    found = names.read_note(vault, names.resolve(vault, note))
    return {"path": found.path, "sha256": write.sha256(found.data), "text": found.text}
