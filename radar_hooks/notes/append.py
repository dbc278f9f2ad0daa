"""Add a signed entry to the end of a note, or of one of its sections."""

import hashlib

from radar_hooks.markdown import entries
from radar_hooks.notes import checks
from radar_hooks.vault import splice
from radar_hooks.vault.operation import operation
from radar_hooks.vault.writer import Writer, Written, body_of, line_of

_MAX_HEADING = 300


def check_append(note: str, text: str, heading: str = "", **_: object) -> None:
    body_of(text)
    if heading:
        line_of(heading, "heading", _MAX_HEADING)


@operation(
    "append", notes=["note"], only_adds=True, takes_text=True, check_before_waiting=check_append
)
def append(writer: Writer, note: str, text: str, heading: str = "", id: str = "") -> Written:
    """Append the text, unless the note already has an entry with this id."""
    path = checks.changeable(writer.vault, note)
    entry_id = writer.id
    if id:
        entry_id = hashlib.sha256(id.encode(errors="replace")).hexdigest()[:16]
    mark = f"<!-- radar:entry {entry_id} -->"
    byline = f"**{writer.byline}** {mark}"
    body = body_of(text)
    if heading:
        heading = line_of(heading, "heading", _MAX_HEADING)
        byline += f" {entries.IN_SECTION}"

    def edit(raw: str, newline: str) -> str:
        if mark in raw:
            return raw
        return splice.at_end(raw, newline, byline, body, heading)

    return writer.edit(path, edit)
