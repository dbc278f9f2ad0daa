"""The dated callouts at the top of a note that is no longer right."""

import re
from typing import TypedDict

from radar_hooks.markdown import blocks, marks
from radar_hooks.markdown.note import Note
from radar_hooks.texts import vault as texts

_TITLES = {marks.CORRECTED: texts.CORRECTED, marks.SUPERSEDED: texts.SUPERSEDED}
_FIRST_LINE = re.compile(r"> \[!\w+\] .*" + marks.mark(f"({'|'.join(_TITLES)})", r"(\w+)"))


class Notice(TypedDict):
    kind: str
    id: str
    text: str
    first: int  # line numbers, counted from 1
    last: int


def compose(
    kind: str, reason: str, *, language: str, byline: str, id: str, link: str, measured: str
) -> str:
    title = _TITLES[kind].say(language)
    lines = [f"[!warning] {title} {byline} {marks.mark(kind, id)}", reason]
    if measured:
        lines.append(texts.MEASURED.say(language, measured=measured))
    if link:
        lines.append(texts.SEE.say(language, link=link))
    return "\n".join(f"> {line}" for line in lines)


def read(note: Note) -> list[Notice]:
    """Return the note's notices from the top down, which is newest first."""
    if marks.START not in note.body:
        return []
    found = []
    for number in blocks.prose(note.visible, note.body_line):
        mark = _FIRST_LINE.match(note.visible[number])
        if not mark:
            continue
        end = _end_of_callout(note.visible, number)
        text = "; ".join(line.lstrip("> ") for line in note.visible[number + 1 : end])
        found.append(Notice(kind=mark[1], id=mark[2], text=text, first=number + 1, last=end))
    return found


def _end_of_callout(lines: list[str], start: int) -> int:
    for number in range(start + 1, len(lines)):
        if not lines[number].startswith(">") or _FIRST_LINE.match(lines[number]):
            return number
    return len(lines)
