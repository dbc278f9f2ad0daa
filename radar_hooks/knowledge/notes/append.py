"""Add a signed entry to the end of a note, or of one of its sections."""

import hashlib

from radar_hooks.knowledge.notes import checks, own_header
from radar_hooks.vault.markdown import entries, marks
from radar_hooks.vault.writing import splice
from radar_hooks.vault.writing.operation import operation
from radar_hooks.vault.writing.writer import Writer, Written, body_of, line_of

_MAX_HEADING = 300


def check_append(note: str, text: str, heading: str = "", **_: object) -> None:
    body_of(text)
    if heading:
        line_of(heading, "heading", _MAX_HEADING)


@operation(
    "append",
    notes=["note"],
    only_adds=True,
    takes_text=True,
    leaves_mark=True,
    check_before_waiting=check_append,
)
def append(writer: Writer, note: str, text: str, heading: str = "", id: str = "") -> Written:
    """Append the text, unless the note already has an entry with this id."""
    path = checks.changeable(writer.vault, note)
    entry_id = writer.id
    if id:
        entry_id = hashlib.sha256(id.encode(errors="replace")).hexdigest()[:16]
    mark = marks.mark(marks.ENTRY, entry_id)
    byline = entries.first_line(writer.byline, entry_id, in_section=bool(heading))
    given = own_header.split(body_of(text), properties=False)
    body = own_header.with_code_block(given.body, given.block)
    if heading:
        heading = line_of(heading, "heading", _MAX_HEADING)

    def edit(raw: str, newline: str) -> str:
        if mark in raw:
            return raw
        return splice.at_end(raw, newline, byline, body, heading)

    return writer.edit(path, edit)
