"""Read a note, with the checksum that `revise` asks for."""

import contextlib
from typing import TypedDict

from radar_hooks.core.store import usage
from radar_hooks.vault import marker, reports
from radar_hooks.vault.names import lookup, names
from radar_hooks.vault.writing import write


class NoteText(TypedDict):
    path: str
    sha256: str
    text: str


def read(root: str, note: str, by_person: bool = False) -> NoteText:
    """Hosts call this without asking, so an ignored note is given only to a person."""
    vault = marker.reach(root, by_person)
    found = names.read_note(vault, lookup.resolve(vault, note))
    if not by_person:
        reports.check_follows_ignore(vault, found)
    with contextlib.suppress(OSError):  # a sandbox may forbid it
        usage.remember_name(root, note, found.path)
    return {"path": found.path, "sha256": write.sha256(found.data), "text": found.text}
