"""The dated callouts at the top of a note or section that is no longer right."""

import bisect
from typing import TypedDict

from radar_hooks.core import lazy_re
from radar_hooks.core.texts import vault as texts
from radar_hooks.vault.markdown import blocks, comments, entries, marks, outline
from radar_hooks.vault.markdown.note import Note

_TITLES = {marks.CORRECTED: texts.CORRECTED, marks.SUPERSEDED: texts.SUPERSEDED}
_FIRST_LINE = lazy_re.compile(r"> \[!\w+\] .*" + marks.mark(f"({'|'.join(_TITLES)})", r"(\w+)"))
_BYLINE = lazy_re.compile(f" {entries.BYLINE_PATTERN}")


class Notice(TypedDict):
    kind: str
    id: str
    text: str
    first: int  # line numbers, counted from 1
    last: int
    part: outline.Part | None  # the section that it is about, or None for the whole note


def compose(
    kind: str, reason: str, *, language: str, byline: str, id: str, link: str, measured: str
) -> str:
    title = _TITLES[kind].say(language)
    lines = [f"[!warning] {title} {byline} {marks.mark(kind, id)}", comments.as_text(reason)]
    if measured:
        lines.append(texts.MEASURED.say(language, measured=comments.as_text(measured)))
    if link:
        lines.append(texts.SEE.say(language, link=link))
    return "\n".join(f"> {line}" for line in lines)


def for_section(notice: str) -> str:
    """Limit a notice to the section that it stands in. Release 0.1 applies it to the whole note."""
    first_line, rest = notice.split("\n", 1)
    return f"{first_line} {marks.IN_SECTION}\n{rest}"


def read(note: Note) -> list[Notice]:
    """Return the note's notices from the top down, which in each place is newest first."""
    if not any(marks.start_of(kind) in note.body for kind in _TITLES):
        return []
    found = []
    parts = outline.read(note)
    for number in blocks.prose(note.visible, note.body_line):
        mark = _FIRST_LINE.match(note.visible[number])
        if not mark:
            continue
        end = _end_of_callout(note.visible, number)
        text = "; ".join(line[1:].lstrip() for line in note.visible[number + 1 : end])
        part = None
        above = bisect.bisect(parts, number, key=lambda one: one.start)
        if above and marks.IN_SECTION in note.visible[number]:
            part = parts[above - 1]
        found.append(
            Notice(kind=mark[1], id=mark[2], text=text, first=number + 1, last=end, part=part)
        )
    return found


def author(note: Note, notice: Notice) -> str:
    """Return who signed the notice, or nothing if its byline is gone."""
    signed = _BYLINE.search(note.lines[notice["first"] - 1])
    return signed["by"] if signed else ""


def _end_of_callout(lines: list[str], start: int) -> int:
    for number in range(start + 1, len(lines)):
        if not lines[number].startswith(">") or _FIRST_LINE.match(lines[number]):
            return number
    return len(lines)
