"""Who appended which lines of a note."""

import bisect
import itertools
from datetime import UTC, datetime
from typing import NamedTuple

from radar_hooks.core import lazy_re
from radar_hooks.vault.markdown import blocks, dates, marks
from radar_hooks.vault.markdown.note import Note

# Notes hold their bylines for good, so `byline` and this pattern are a stored format.
BYLINE_PATTERN = r"(?P<at>\S+ \S+) UTC, (?P<by>\S+) @ "
_BYLINE = lazy_re.compile(rf"\*\*{BYLINE_PATTERN}\S+\*\* {marks.start_of(marks.ENTRY)} (?P<id>\w*)")


class Entry(NamedTuple):
    lines: range  # counted from 0
    by: str
    at: float
    id: str


def byline(now: float, by: str, machine: str) -> str:
    """Return the words that sign an entry or a notice."""
    return f"{datetime.fromtimestamp(now, UTC):%Y-%m-%d %H:%M} UTC, {by} @ {machine}"


def first_line(byline: str, id: str, in_section: bool) -> str:
    line = f"**{byline}** {marks.mark(marks.ENTRY, id)}"
    if in_section:
        return f"{line} {marks.IN_SECTION}"
    return line


def read(note: Note) -> list[Entry]:
    bylines = {}
    for number, line in enumerate(note.lines):
        match = _BYLINE.match(line)
        if match:
            bylines[number] = match
    heading_lines = [heading.line for heading in note.headings]
    entries = []
    headings_passed = 0
    levels_above: set[int] = set()
    for start, end in itertools.pairwise([*bylines, len(note.lines)]):
        first_below = bisect.bisect_right(heading_lines, start)
        levels_above.update(heading.level for heading in note.headings[headings_passed:first_below])
        headings_passed = first_below
        if marks.IN_SECTION in note.lines[start]:
            # The section is one of those above. The widest errs towards giving the entry a line.
            widest = min(levels_above - {1}, default=1)
            inside = note.headings[first_below : bisect.bisect_left(heading_lines, end)]
            end = blocks.section_end(inside, widest, end)
        signed = bylines[start]
        at = dates.moment(signed["at"]) or 0
        entries.append(Entry(range(start, end), signed["by"], at, signed["id"]))
    return entries
