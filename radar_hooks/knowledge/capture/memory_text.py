"""The text of a memory file: which of it says something, and which of it is new."""

import hashlib
import re
from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple
from urllib.parse import unquote

from radar_hooks.vault.markdown import blocks

# A line of an index: it begins with another file's name or a link to it, and may describe it.
_POINTER = re.compile(
    r"\s*(?:[-*+]\s+|\d+[.)]\s+)?(?:[^:\[\]]{1,40}:\s+(?=\S+$|\[.*\)$))?[*_`]*"
    r"(?:\[[^\]]*\]\(<?(?P<link>(?![a-z]+://)[^)#]*\.md)"
    r"|\[\[(?P<wiki>[^\]|#]+)"
    r"|(?P<name>[\w./-]+\.md)[*_`]*(?:$|:|\s+[-–—]))",
    re.IGNORECASE,
)
_ITEM = re.compile(rf"\s*{blocks.LIST_MARK}\s")
# A line that says what the list or the code below it is, as "Never run:" does.
_LEAD = re.compile(r"(?:\*\*|__).*(?:\*\*|__)$|.*:[*_]*$")
_LINK_TARGET = re.compile(r"(?<=\[\[)[^\[\]|]{1,300}\||(?<=\]\()[^()]{1,300}(?=\))")
_DEEPEST = 20


class Piece(NamedTuple):
    """A line, or a whole block of code. A change is told in these."""

    said: str  # a hash of its words, by which it is found in a note
    key: str  # this also changes with its place, since "Safe to run" is not "Never run"
    plain_key: str  # as release 0.1 recorded it, without its place
    lines: range
    under: tuple[int, ...]  # the lines of its headings, and of what introduces it


def key_of(text: str) -> str:
    return hashlib.sha256(" ".join(text.split()).encode(errors="replace")).hexdigest()[:16]


def said(words: str) -> str:
    """Links are hashed without their targets, which the import changes."""
    return key_of("1 " + _LINK_TARGET.sub("", words))


def said_of(key: str) -> str:
    return key.partition(":")[0]


def pieces(text: str) -> list[Piece]:
    lines = text.split("\n")
    line_keys = [key_of(line.strip("# ")) for line in lines]
    seen: Counter[str] = Counter()
    seen_there: Counter[str] = Counter()
    found = []
    for span, under in _placed(lines):
        words = " ".join(" ".join(lines[span.start : span.stop]).split())
        if not any(character.isalnum() for character in words):
            continue
        placed = " ".join([*(line_keys[number] for number in under), words])
        seen[words] += 1
        seen_there[placed] += 1
        key = f"{said(words)}:{key_of(f'{seen_there[placed]} {placed}')}"
        found.append(Piece(said(words), key, key_of(f"{seen[words]} {words}"), span, under))
    return found


def _placed(lines: list[str]) -> Iterator[tuple[range, tuple[int, ...]]]:
    """Yield all but the headings, each with the lines that it stands under."""
    headings = {heading.line: heading for heading in blocks.headings(lines)}
    above: list[blocks.Heading] = []
    leads: list[tuple[int, int]] = []  # the depth and the number of each
    for span in _spans(lines):
        line = lines[span.start]
        heading = headings.get(span.start)
        if heading:
            above = [outer for outer in above if outer.level < heading.level] + [heading]
            leads = []
        elif line.strip():
            depth = 2 * (len(line) - len(line.lstrip()))
            is_item = bool(_ITEM.match(line))
            if is_item or len(span) > 1:
                depth += 1  # it belongs to a line of prose at its own indent
            leads = [lead for lead in leads[:_DEEPEST] if lead[0] < depth]
            yield span, (*(outer.line for outer in above), *(number for _, number in leads))
            if is_item or _LEAD.match(line.strip()):
                leads.append((depth, span.start))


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


def known_of(text: str, recorded: Collection[str]) -> set[str]:
    """Return the recorded keys, with those of release 0.1 brought up to date where they can be."""
    today = {piece.plain_key: piece.key for piece in pieces(text)}
    return {today.get(key, key) for key in recorded}


def taken_back(body: str, lost: Collection[str], instead: str) -> list[str]:
    """Return the note's lines of these lost keys, except those that `instead` still has."""
    wanted = set(map(said_of, lost))
    done = set(map(said, instead.split("\n")))
    lines = body.split("\n")
    found = []
    for piece in pieces(body):
        if piece.said not in wanted:
            continue
        for line in map(str.strip, lines[piece.lines.start : piece.lines.stop]):
            if line and said(line) not in done and not line.startswith(("```", "~~~")):
                done.add(said(line))
                found.append(line)
    return found


def _joined(lines: list[str], chosen: list[Piece]) -> str:
    numbers = {number for piece in chosen for number in (*piece.under, *piece.lines)}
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
    kept = [piece for piece in every if not _is_pointer(lines[piece.lines.start], siblings)]
    if kept and len(kept) == len(every):
        return text
    # A pointer is left out even where something stands under it.
    pointers = {piece.lines.start for piece in every} - {piece.lines.start for piece in kept}
    alone = [piece._replace(under=tuple(set(piece.under) - pointers)) for piece in kept]
    return _joined(lines, alone)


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
