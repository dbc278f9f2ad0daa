"""Who appended which lines of a note."""

import re
from typing import NamedTuple

from radar_hooks.vault import dates
from radar_hooks.vault.note import Note

IN_SECTION = "<!-- radar:section -->"  # the entry ends with its section, not with the note
_BYLINE = re.compile(r"\*\*(\S+ \S+) UTC, (\S+) @ \S+\*\* <!-- radar:entry ")


class Entry(NamedTuple):
    lines: range  # counted from 0
    by: str
    at: float


def of(note: Note) -> list[Entry]:
    bylines = {number: found for number, line in enumerate(note.lines) if (found := _BYLINE.match(line))}
    entries = []
    for start, byline in bylines.items():
        ends = [number for number in bylines if number > start] + [len(note.lines)]
        if IN_SECTION in note.lines[start]:
            # The section is one of those above; taking the widest errs towards calling a line the entry's.
            level = min(
                [heading.level for heading in note.headings if heading.line < start and heading.level > 1] or [1]
            )
            ends += [heading.line for heading in note.headings if heading.line > start and heading.level <= level]
        entries.append(Entry(range(start, min(ends)), byline[2], dates.moment(byline[1]) or 0))
    return entries
