"""The part of a note that is quoted when one of its triggers is met."""

from typing import NamedTuple

from radar_hooks.core import lazy_re
from radar_hooks.index.language import showable
from radar_hooks.vault.markdown import marks, notices
from radar_hooks.vault.markdown.note import Note

MAX_CHARS = 900
_STARTS_BLOCK = lazy_re.compile(r"#+ |[-*+] |\d+[.)] |\|")
_DECORATION = lazy_re.compile(r"^(?:> ?)*(?:\[!\w+\][+-]? *)?")


class Paragraph(NamedTuple):
    line: int  # counted from 1
    text: str


def paragraphs(note: Note) -> list[Paragraph]:
    """Each line of a code block becomes a code span in the paragraph that leads to it."""
    in_notices = {
        line for one in notices.read(note) for line in range(one["first"] - 1, one["last"])
    }
    lines = showable.lines(note)
    found: list[tuple[int, list[str]]] = []
    has_marks = marks.START in note.text
    goes_on = False
    for number, fence in note.fences:
        if number in in_notices or (has_marks and marks.is_byline(note.lines[number].strip())):
            continue
        line = lines[number].strip()
        if line.startswith((">", "[!")):
            line = _DECORATION.sub("", line)
        line = line.replace("\0", "")
        if fence and line and not line.startswith((fence, "#")):
            line = f"`{line.replace('`', '')}`"
            goes_on = bool(found)
        elif fence or not line:
            goes_on = False
            continue
        if goes_on and not _STARTS_BLOCK.match(line):
            found[-1][1].append(line)
        else:
            found.append((number + 1, [line.lstrip("# ")]))
        goes_on = not line.startswith("#")
    return [Paragraph(number, " ".join(parts)) for number, parts in found]


def around(found: list[Paragraph], words: list[str]) -> list[Paragraph]:
    """Return all of a short note. Of a long one, start where the first of these words occurs."""
    if len(joined(found)) <= MAX_CHARS:
        return found
    for word in words:
        for place, paragraph in enumerate(found):
            position = paragraph.text.lower().find(word.lower())
            if position < 0:
                continue
            start = 0
            if position > MAX_CHARS // 2:
                start = paragraph.text.rfind(". ", 0, position) + 1
            first = paragraph._replace(text=paragraph.text[start:].strip())
            return _fitting([first, *found[place + 1 :]])
    return _fitting(found)


def joined(found: list[Paragraph]) -> str:
    return "\n".join([paragraph.text for paragraph in found])


def _fitting(found: list[Paragraph]) -> list[Paragraph]:
    kept = []
    room = MAX_CHARS
    for paragraph in found:
        if len(paragraph.text) > room:
            kept.append(paragraph._replace(text=paragraph.text[:room] + "…"))
            break
        kept.append(paragraph)
        room -= len(paragraph.text)
    return kept
