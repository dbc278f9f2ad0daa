"""Take a supersession's keys and notice out of a note, and leave whatever was written since."""

import re
from pathlib import PurePosixPath
from urllib.parse import unquote

from radar_hooks.core.errors import Refused
from radar_hooks.core.folding import fold
from radar_hooks.core.texts import at_desk
from radar_hooks.knowledge.catalog.review_items import Before
from radar_hooks.vault.markdown import blocks, comments, marks, notices
from radar_hooks.vault.markdown.headers import header
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.note_set import NoteSet
from radar_hooks.vault.writing import header_splice
from radar_hooks.vault.writing.writer import Writer

# One word of any language, and a link of either kind: an editor may have rewritten it.
_LINK_LINE = re.compile(r"> \w+ (\[\[.*\]\]|\[.*\]\(.*\))")


def reinstate(
    writer: Writer, note_set: NoteSet, old: str, new: str, before: Before, reasons: list[str]
) -> None:
    """`reasons` are the lines that its notice may hold."""
    chain = note_set.successors(old)
    if chain and chain[0] != new:
        raise Refused(
            at_desk.UNDO_LATER_FIRST.instead_of(
                f"cannot undo it: {old} is superseded by {chain[0]} now", old=old, new=chain[0]
            ),
            "Undo that decision first.",
        )

    def edit(raw: str, newline: str) -> str:
        raw = _without_notice(raw, new, reasons, before["blank_line"])
        found = header.parse(raw)
        if "superseded_by" not in found.values:
            return raw
        if found.text("status") == "deprecated":
            if before["status"]:
                raw = header_splice.set_key(raw, newline, "status", before["status"])
            else:
                raw = header_splice.remove_key(raw, "status")
        return header_splice.remove_key(raw, "superseded_by")

    writer.edit(old, edit)


def _without_notice(raw: str, new: str, reasons: list[str], had_blank_line: bool) -> str:
    """A line that somebody added to the callout stays."""
    note = Note("", raw.encode())
    found = [notice for notice in notices.read(note) if notice["kind"] == marks.SUPERSEDED]
    if not found:
        return raw
    lines = blocks.split_lines(raw)
    start = found[0]["first"] - 1
    end = found[0]["last"]
    added = [line for line in lines[start + 1 : end] if not _is_ours(line, new, reasons)]
    if not added:
        # The notice was set off by blank lines.
        if start == note.body_line + 1 and not lines[start - 1].strip():
            start -= 1
        keeps_blank_line = had_blank_line and start == note.body_line
        if end < len(lines) and not lines[end].strip() and not keeps_blank_line:
            end += 1
    return "".join([*lines[:start], *added, *lines[end:]])


def _is_ours(line: str, new: str, reasons: list[str]) -> bool:
    line = line.rstrip()
    link = _LINK_LINE.fullmatch(line)
    if link and fold(PurePosixPath(new).stem) in fold(unquote(link[1])):
        return True
    return line.removeprefix("> ") in [*reasons, *map(comments.as_text, reasons)]


def without_correction(raw: str, notice_id: str) -> str:
    """Take out one correction, with the blank line that sets it off."""
    lines = blocks.split_lines(raw)
    for notice in reversed(notices.read(Note("", raw.encode()))):
        if notice["id"] == notice_id:
            end = notice["last"]
            if end < len(lines) and not lines[end].strip():
                end += 1
            del lines[notice["first"] - 1 : end]
    return "".join(lines)
