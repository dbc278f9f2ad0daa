"""The text of a memory file: which of it says something, and which of it is new."""

import hashlib
import re
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple
from urllib.parse import unquote

from radar_hooks.markdown import blocks

# A line of an index: it begins with another file's name or a link to it, and may describe it.
_POINTER = re.compile(
    r"\s*(?:[-*+]\s+|\d+[.)]\s+)?(?:[^:\[\]]{1,40}:\s+(?=\S+$|\[.*\)$))?[*_`]*"
    r"(?:\[[^\]]*\]\(<?(?P<link>(?![a-z]+://)[^)#]*\.md)"
    r"|\[\[(?P<wiki>[^\]|#]+)"
    r"|(?P<name>[\w./-]+\.md)[*_`]*(?:$|:|\s+[-–—]))",
    re.IGNORECASE,
)


class Piece(NamedTuple):
    """A line, or a whole block of code. A change is told in these."""

    key: str
    lines: range
    headings: tuple[int, ...]  # the lines of the headings that it stands under


def key_of(text: str) -> str:
    return hashlib.sha256(" ".join(text.split()).encode(errors="replace")).hexdigest()[:16]


def pieces(text: str) -> list[Piece]:
    lines = text.split("\n")
    headings = {heading.line: heading for heading in blocks.headings(lines)}
    above: list[blocks.Heading] = []
    seen: Counter[str] = Counter()
    found = []
    for span in _spans(lines):
        heading = headings.get(span.start)
        if heading:
            above = [outer for outer in above if outer.level < heading.level] + [heading]
            continue
        words = " ".join(" ".join(lines[span.start : span.stop]).split())
        if any(character.isalnum() for character in words):
            seen[words] += 1  # the same line may say something new under another heading
            key = key_of(f"{seen[words]} {words}")
            found.append(Piece(key, span, tuple(outer.line for outer in above)))
    return found


def _spans(lines: list[str]) -> list[range]:
    spans: list[range] = []
    in_code = False
    for number, fence in blocks.fences(lines):
        if fence and in_code:
            spans[-1] = range(spans[-1].start, number + 1)
        else:
            spans.append(range(number, number + 1))
        in_code = bool(fence)
    return spans


def change(text: str, known: Collection[str]) -> str:
    """Return the pieces whose keys are not known, under their headings."""
    every = pieces(text)
    new = [piece for piece in every if piece.key not in known]
    if not new:
        return ""
    if len(new) == len(every):
        return text
    return _joined(text.split("\n"), new)


def _joined(lines: list[str], chosen: list[Piece]) -> str:
    numbers = {number for piece in chosen for number in (*piece.headings, *piece.lines)}
    kept = []
    for number in sorted(numbers):
        if number - 1 not in numbers:
            kept.append("")
        kept.append(lines[number])
    return "\n".join(kept).strip("\n")


def without_pointers(text: str, siblings: Collection[str]) -> str:
    """Return what an index says besides naming its siblings, whose stems are in lower case."""
    lines = text.split("\n")
    every = pieces(text)
    said = [piece for piece in every if not _is_pointer(lines[piece.lines.start], siblings)]
    if said and len(said) == len(every):
        return text
    return _joined(lines, said)


def _is_pointer(line: str, siblings: Collection[str]) -> bool:
    match = _POINTER.match(line)
    if not match:
        return False
    target = unquote(match["link"] or match["wiki"] or match["name"]).lower()
    if match["link"] and "/" not in target.removeprefix("./"):  # even if that sibling is gone
        return True
    return target.rpartition("/")[2].removesuffix(".md") in siblings


def section(text: str, title: str) -> str:
    lines = text.split("\n")
    headings = blocks.headings(lines)
    for position, heading in enumerate(headings):
        if heading.text.lower() == title.lower():
            end = blocks.section_end(headings[position + 1 :], heading.level, len(lines))
            return "\n".join(lines[heading.line + 1 : end])
    return ""
