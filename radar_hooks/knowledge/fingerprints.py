"""The version of what a statement rests on: equal whenever the meaning is, as far as comparing text can tell."""

import hashlib
import json
import unicodedata
import zlib
from itertools import pairwise

from radar_hooks.knowledge import notices
from radar_hooks.vault import names
from radar_hooks.vault.note import Note

_BOOKKEEPING = frozenset(
    "type typ title titel id kind art as_of stand datum erstellt date created updated modified topics topic themen "
    "thema tags tag aliases alias generated verified rechecked revised sources stale_after status superseded_by "
    "next_action waiting_on cssclass cssclasses".split()
)


def of_lines(lines: list[str]) -> str:
    text = "\n".join(line.rstrip() for line in lines).strip("\n")
    return "sha256:" + hashlib.sha256(unicodedata.normalize("NFC", text).encode()).hexdigest()


def section_span(note: Note, heading: str) -> tuple[int, int] | None:
    """Its lines, counted from 0 and without the end."""
    if not heading:
        return note.body_line, len(note.lines)
    wanted = _slug(heading)
    own = next((found for found in note.headings if _slug(found.text) == wanted), None)
    if own is None:
        return None
    return own.line, next(
        (h.line for h in note.headings if h.line > own.line and h.level <= own.level), len(note.lines)
    )


def _slug(heading: str) -> str:
    return " ".join(names.fold(heading).replace("-", " ").split())


def of_note(note: Note, heading: str = "") -> str | None:
    """A correction or supersession changes the version of every section. None if there is no such section."""
    if not (span := section_span(note, heading)):
        return None
    found = notices.read(note)
    inside = {number for notice in found for number in range(notice["first"] - 1, notice["last"])}
    lines = [note.lines[number] for number in range(*span) if number not in inside and note.lines[number].strip()]
    lines += [notice["id"] for notice in found]
    if note.header.text("superseded_by") or note.header.text("status").lower() == "deprecated":
        lines.append("superseded")
    facts = {k: v for k, v in note.header.values.items() if k not in _BOOKKEEPING and not k.startswith("date ")}
    return of_lines(lines + ([json.dumps(facts, sort_keys=True)] if facts and not heading else []))


def anchors(lines: list[str], start: int, end: int) -> str:
    """Marks of the first line of a range, and of the nearest lines with text before and after it."""
    around = (next(filter(str.strip, side), "") for side in (reversed(lines[:start]), lines[end:]))
    return "-".join(map(_mark, (lines[start], *around)))


def _mark(line: str) -> str:
    return f"{zlib.crc32(line.rstrip().encode()):x}"


def find_lines(lines: list[str], length: int, version: str, marks: str) -> int | None:
    """Where the cited lines start now, if they only moved."""
    first = marks.partition("-")[0]
    starts = (place for place, line in enumerate(lines) if not first or _mark(line) == first)
    return next((start for start in starts if of_lines(lines[start : start + length]) == version), None)


def follow_lines(lines: list[str], start: int, end: int, marks: str) -> tuple[int, int]:
    """Where changed lines are now, going by their old neighbours."""
    _, before, after = [*marks.split("-"), "", ""][:3]
    filled = list(pairwise(place for place, line in enumerate(lines) if line.strip()))
    starts = [place for above, place in filled if _mark(lines[above]) == before]
    moved = min(starts, key=lambda place: abs(place - start), default=start)
    ends = [place + 1 for place, below in filled if place >= moved and _mark(lines[below]) == after]
    return moved, min(ends, default=min(len(lines), moved + end - start))
