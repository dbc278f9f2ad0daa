"""The version of what a statement rests on: equal whenever the meaning is, as far as comparing text can tell."""

import hashlib
import json
import unicodedata
import zlib
from itertools import pairwise

from radar_hooks.base import folding
from radar_hooks.markdown import notices
from radar_hooks.markdown.note import Note

_BOOKKEEPING = frozenset(
    "type typ title titel id kind art as_of stand datum erstellt date created updated modified topics topic themen "
    "thema tags tag aliases alias generated verified rechecked revised sources stale_after superseded_by "
    "next_action cssclass cssclasses "
    "radar_kind radar_as_of radar_verified radar_revised radar_rechecked radar_sources".split()
)
_OUR_STATUSES = ("", "draft", "stable", "digested", "deprecated")


def lines_version(lines: list[str]) -> str:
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
        (h.line for h in note.headings if h.line > own.line and h.level <= own.level),
        len(note.lines),
    )


def _slug(heading: str) -> str:
    return " ".join(folding.fold(heading).replace("-", " ").split())


def note_version(note: Note, heading: str = "") -> str | None:
    """A correction or supersession changes the version of every section. None if there is no such section."""
    if not (span := section_span(note, heading)):
        return None
    found = notices.read(note)
    inside = {number for notice in found for number in range(notice["first"] - 1, notice["last"])}
    lines = [
        note.lines[number]
        for number in range(*span)
        if number not in inside and note.lines[number].strip()
    ]
    lines += [notice["id"] for notice in found]
    if note.header.text("superseded_by") or note.header.text("status").lower() == "deprecated":
        lines.append("superseded")
    facts = {
        k: v
        for k, v in note.header.values.items()
        if k not in _BOOKKEEPING and not k.startswith("date ")
    }
    if " ".join(note.header.texts("status")).lower() in _OUR_STATUSES:
        facts.pop("status", None)
    if not facts.get("waiting_on"):
        facts.pop("waiting_on", None)
    return lines_version(lines + ([json.dumps(facts, sort_keys=True)] if facts and not heading else []))


def anchors(lines: list[str], start: int, end: int) -> str:
    """Marks of the first line of a range and of its neighbours; if its text has twins, also how many of each sort."""
    first, around = _mark(lines[start]), _neighbours(lines, start, end)
    copies = _copies(lines, end - start, lines_version(lines[start:end]), first)
    counts = ".".join(str(len(group)) for group in _by_likeness(lines, copies, end - start, around))
    return "-".join([first, *around] + [counts] * (len(copies) > 1))


def _mark(line: str) -> str:
    return f"{zlib.crc32(line.rstrip().encode()):x}"


def _neighbours(lines: list[str], start: int, end: int) -> list[str]:
    """Marks of the nearest lines with text before and after a range."""
    sides = (range(start - 1, -1, -1), range(end, len(lines)))
    return [
        _mark(next((lines[place] for place in side if lines[place].strip()), "")) for side in sides
    ]


def _copies(lines: list[str], length: int, version: str, first: str) -> list[int]:
    starts = (place for place, line in enumerate(lines) if not first or _mark(line) == first)
    return [start for start in starts if lines_version(lines[start : start + length]) == version]


def _by_likeness(
    lines: list[str], copies: list[int], length: int, around: list[str]
) -> list[list[int]]:
    """The copies that have both of these neighbours, the one before, and the one after; then all."""
    found = {start: _neighbours(lines, start, start + length) for start in copies}
    sides = (slice(0, 2), slice(0, 1), slice(1, 2), slice(0))
    return [[start for start in copies if found[start][side] == around[side]] for side in sides]


def find_lines(
    lines: list[str], length: int, version: str, marks: str, near: int = 0
) -> int | None:
    """Where the cited lines start now, if they only moved. A twin that was there all along does not count."""
    first, before, after, counts = [*marks.split("-"), "", "", ""][:4]
    groups = _by_likeness(lines, _copies(lines, length, version, first), length, [before, after])
    if counts:
        groups = [
            group * (len(group) >= int(count))
            for group, count in zip(groups, counts.split("."), strict=False)
        ]
        # With no neighbour left but every copy, they moved, unless other text stands in their old place.
        filled = [_mark(line) for line in lines if line.strip()]
        if any(
            mark == before and after in filled[place + 2 : place + length + 2]
            for place, mark in enumerate(filled)
        ):
            groups.pop()
    return min(next(filter(None, groups), []), key=lambda start: abs(start - near), default=None)


def follow_lines(lines: list[str], start: int, end: int, marks: str) -> tuple[int, int]:
    """Where changed lines are now, going by their old neighbours."""
    _, before, after = [*marks.split("-"), "", ""][:3]
    filled = list(pairwise(place for place, line in enumerate(lines) if line.strip()))
    starts = [place for above, place in filled if _mark(lines[above]) == before]
    moved = min(starts, key=lambda place: abs(place - start), default=start)
    ends = [place + 1 for place, below in filled if place >= moved and _mark(lines[below]) == after]
    return moved, min(ends, default=min(len(lines), moved + end - start))


of_lines = lines_version  # OLD NAME
of_note = note_version  # OLD NAME
