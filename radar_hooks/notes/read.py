"""Read a note, with the checksum that `revise` asks for."""

import contextlib
from typing import TypedDict

from radar_hooks.base import usage
from radar_hooks.base.errors import Refused
from radar_hooks.vault import listing, lookup, marker, names, write


class NoteText(TypedDict):
    path: str
    sha256: str
    text: str


def read(root: str, note: str, by_person: bool = False) -> NoteText:
    """Hosts call this without asking, so an ignored note is given only to a person."""
    vault = marker.reach(root)
    path = lookup.resolve(vault, note)
    if not by_person:
        ignored = listing.ignore_rule(vault)
        if any(map(ignored, [*listing.folders_above(path), path])):
            raise Refused(
                f"cannot read {path}: the vault's `ignore` setting keeps it from agents",
                "Ask the person for what you need from it.",
            )
    found = names.read_note(vault, path)
    with contextlib.suppress(OSError):  # a sandbox may forbid it
        usage.remember_name(root, note, found.path)
    return {"path": found.path, "sha256": write.sha256(found.data), "text": found.text}
