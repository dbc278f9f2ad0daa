"""Read a note, with the checksum that `revise` asks for."""

import contextlib

from radar_hooks.core.store import usage
from radar_hooks.knowledge.notes import triggers
from radar_hooks.vault import reports
from radar_hooks.vault.context import Context
from radar_hooks.vault.names import names
from radar_hooks.vault.writing import write


class NoteText(triggers.Shown):
    path: str
    sha256: str
    text: str


def read(context: Context, note: str) -> NoteText:
    """Hosts call this without asking, so an ignored note is given only to a person."""
    vault = context.vault
    found = names.read_note(vault, context.resolve(note))
    if not context.is_person:
        reports.check_follows_ignore(vault, found)
    with contextlib.suppress(OSError):  # a sandbox may forbid it
        usage.remember_name(context.root, note, found.path)
    return {
        "path": found.path,
        "sha256": write.sha256(found.data),
        "text": found.text,
        **triggers.shown(found),
    }
