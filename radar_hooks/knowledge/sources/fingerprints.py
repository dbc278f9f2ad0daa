"""The version of a source. It stays equal while the meaning does, as far as text can tell."""

import hashlib
import json
import unicodedata
import zlib
from itertools import pairwise

from radar_hooks.core import folding
from radar_hooks.vault.markdown import blocks, decoration, notices
from radar_hooks.vault.markdown.note import Note

_BOOKKEEPING = frozenset(
    "type typ title titel id kind art as_of stand datum erstellt date created updated modified "
    "topics topic themen thema tags tag aliases alias generated verified rechecked revised "
    "sources stale_after superseded_by next_action cssclass cssclasses "
    "radar_kind radar_as_of radar_verified radar_revised radar_rechecked radar_sources".split()
)
_ANCHOR_PARTS = 4
_OUR_STATUSES = ("", "draft", "stable", "digested", "deprecated")


def lines_version(lines: list[str]) -> str:
    text = "\n".join(line.rstrip() for line in lines).strip("\n")
    return "sha256:" + hashlib.sha256(unicodedata.normalize("NFC", text).encode()).hexdigest()


def section_span(note: Note, heading: str) -> tuple[int, int] | None:
    """Return the section's lines, counted from 0 and without the end."""
    if not heading:
        return note.body_line, len(note.lines)
    if heading.startswith("^"):
        return _block_span(note, heading)
    matching = [found for found in note.headings if _slug(found.text) == _slug(heading)]
    if not matching:
        matching = _decorated(note, heading)
    if not matching:
        return None
    own = matching[0]
    later = [found for found in note.headings if found.line > own.line]
    return own.line, blocks.section_end(later, own.level, len(note.lines))


def _decorated(note: Note, heading: str) -> list[blocks.Heading]:
    """Return the headings that fit but for their decoration, unless they differ in their words."""
    texts = [found.text for found in note.headings]
    best = decoration.best(heading, texts)
    if len({decoration.parts(texts[place]).text for place in best}) > 1:
        return []
    return [note.headings[place] for place in best]


def _block_span(note: Note, block_id: str) -> tuple[int, int] | None:
    """A block is the paragraph or list item that ends in the id, or that stands above it."""
    for last in blocks.prose(note.visible, note.body_line):
        words = note.visible[last].split()
        if words[-1:] != [block_id]:
            continue
        first = last
        if len(words) == 1:
            first = max(note.body_line, last - 2)
        while first > note.body_line and not _starts_block(note.lines, first):
            first -= 1
        return first, last + 1
    return None


def _starts_block(lines: list[str], number: int) -> bool:
    above = lines[number - 1]
    if not above.strip() or above.startswith("#"):
        return True
    return lines[number].lstrip().startswith(("- ", "* ", "+ "))


def _slug(heading: str) -> str:
    return " ".join(folding.fold(heading).replace("-", " ").split())


def note_version(note: Note, heading: str = "", every_notice: bool = False) -> str | None:
    """Return None if there is no such section. A correction changes what it is about.

    Release 0.1 counts `every_notice`, even one about another section.
    """
    span = section_span(note, heading)
    if not span:
        return None
    found = notices.read(note)
    inside = {number for notice in found for number in range(notice["first"] - 1, notice["last"])}
    lines = [
        note.lines[number]
        for number in range(*span)
        if number not in inside and note.lines[number].strip()
    ]
    lines += [notice["id"] for notice in found if every_notice or _is_about(notice, span)]
    if note.header.text("superseded_by") or note.header.text("status").lower() == "deprecated":
        lines.append("superseded")
    facts = header_facts(note)
    if facts and not heading:
        lines.append(json.dumps(facts, sort_keys=True))
    return lines_version(lines)


def note_versions(note: Note, heading: str) -> list[str | None]:
    """Return the version in each form that a stored citation may have."""
    return [
        note_version(note, heading),
        note_version(note, heading, every_notice=True),
        f"sha256:{hashlib.sha256(note.data).hexdigest()}",
    ]


def _is_about(notice: notices.Notice, span: tuple[int, int]) -> bool:
    part = notice["part"]
    start, end = span
    return not part or (part.start < end and start < part.end)


def header_facts(note: Note) -> dict[str, object]:
    facts: dict[str, object] = {}
    for key, value in note.header.values.items():
        if key not in _BOOKKEEPING and not key.startswith("date "):
            facts[key] = value
    if " ".join(note.header.texts("status")).lower() in _OUR_STATUSES:
        facts.pop("status", None)
    if not facts.get("waiting_on"):
        facts.pop("waiting_on", None)
    return facts


def anchors(lines: list[str], start: int, end: int) -> str:
    """Return the marks of a range's first line and of its neighbours.

    If its text occurs more than once, add how many copies there are in each group of likeness.
    """
    length = end - start
    first = _mark(lines[start])
    around = _neighbours(lines, start, end)
    parts = [first, *around]
    copies = _copies(lines, length, lines_version(lines[start:end]), first)
    if len(copies) > 1:
        groups = _by_likeness(lines, copies, length, around)
        parts.append(".".join(str(len(group)) for group in groups))
    return "-".join(parts)


def _split_anchors(marks: str) -> list[str]:
    """Return the first mark, the marks before and after, and the counts. Each may be empty."""
    parts = marks.split("-")
    while len(parts) < _ANCHOR_PARTS:
        parts.append("")
    return parts[:_ANCHOR_PARTS]


def _mark(line: str) -> str:
    return f"{zlib.crc32(line.rstrip().encode()):x}"


def _neighbours(lines: list[str], start: int, end: int) -> list[str]:
    """Return the marks of the nearest lines with text before and after a range."""
    before = _first_text(lines, range(start - 1, -1, -1))
    after = _first_text(lines, range(end, len(lines)))
    return [_mark(before), _mark(after)]


def _first_text(lines: list[str], places: range) -> str:
    for place in places:
        if lines[place].strip():
            return lines[place]
    return ""


def _copies(lines: list[str], length: int, version: str, first: str) -> list[int]:
    starts = (place for place, line in enumerate(lines) if not first or _mark(line) == first)
    return [start for start in starts if lines_version(lines[start : start + length]) == version]


def _by_likeness(
    lines: list[str], copies: list[int], length: int, around: list[str]
) -> list[list[int]]:
    """Group the copies: with both these neighbours, the one before, the one after, and all."""
    found = {start: _neighbours(lines, start, start + length) for start in copies}
    same_before = [start for start in copies if found[start][0] == around[0]]
    same_after = [start for start in copies if found[start][1] == around[1]]
    same_both = [start for start in copies if found[start] == around]
    return [same_both, same_before, same_after, copies]


def find_lines(
    lines: list[str], length: int, version: str, marks: str, near: int = 0
) -> int | None:
    """Return where the cited lines start now. A copy that was there all along does not count."""
    first, before, after, counts = _split_anchors(marks)
    groups = _by_likeness(lines, _copies(lines, length, version, first), length, [before, after])
    if counts:
        for group, count in zip(groups, counts.split("."), strict=False):
            if len(group) < int(count):
                group.clear()  # the copy that it lost may be the cited one
        del groups[counts.count(".") + 1 :]
        # If every copy is left they moved, unless other text stands in their old place.
        if _has_text_between(lines, before, after, length):
            groups.pop()
    for group in groups:
        if group:
            return min(group, key=lambda start: abs(start - near))
    return None


def _has_text_between(lines: list[str], before: str, after: str, length: int) -> bool:
    filled = [_mark(line) for line in lines if line.strip()]
    for place, mark in enumerate(filled):
        if mark == before and after in filled[place + 2 : place + length + 2]:
            return True
    return False


def follow_lines(lines: list[str], start: int, end: int, marks: str) -> tuple[int, int]:
    """Return where changed lines are now, going by their old neighbours."""
    _, before, after, _ = _split_anchors(marks)
    filled = list(pairwise(place for place, line in enumerate(lines) if line.strip()))
    starts = [place for above, place in filled if _mark(lines[above]) == before]
    moved = min(starts, key=lambda place: abs(place - start), default=start)
    ends = [place + 1 for place, below in filled if place >= moved and _mark(lines[below]) == after]
    return moved, min(ends, default=min(len(lines), moved + end - start))
