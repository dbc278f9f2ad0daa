"""Who appended which lines of a note."""

import bisect
import itertools
import re
from typing import NamedTuple

from radar_hooks.markdown import dates
from radar_hooks.markdown.note import Note

IN_SECTION = "<!-- radar:section -->"  # the entry ends with its section, not with the note
_BYLINE = re.compile(r"\*\*(\S+ \S+) UTC, (\S+) @ \S+\*\* <!-- radar:entry ")


class Entry(NamedTuple):
    lines: range  # counted from 0
    by: str
    at: float


def of(note: Note) -> list[Entry]:
    bylines = {
        number: found for number, line in enumerate(note.lines) if (found := _BYLINE.match(line))
    }
    heading_lines = [heading.line for heading in note.headings]
    entries = []
    headings_passed, widest = 0, 0
    for start, end in itertools.pairwise([*bylines, len(note.lines)]):
        first_below = bisect.bisect_right(heading_lines, start)
        for heading in note.headings[headings_passed:first_below]:
            if heading.level > 1:
                widest = min(widest or heading.level, heading.level)
        headings_passed = first_below
        if IN_SECTION in note.lines[start]:
            # The section is one of those above; taking the widest errs towards calling a line the entry's.
            inside = note.headings[first_below : bisect.bisect_left(heading_lines, end)]
            end = next((heading.line for heading in inside if heading.level <= (widest or 1)), end)
        byline = bylines[start]
        entries.append(Entry(range(start, end), byline[2], dates.moment(byline[1]) or 0))
    return entries
