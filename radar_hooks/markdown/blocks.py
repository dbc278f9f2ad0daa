"""Headings and code fences, line by line. A full parser would take most of the time of indexing."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_FENCE = re.compile(r"((?:[ >]|[-*+] |\d{1,9}[.)] )*)(`{3,}(?=[^`]*$)|~{3,})(.*)")
_ITEM = re.compile(r" *(?:(?:[-*+]|\d{1,9}[.)]) +)+")
_LOOK_BACK = 100  # lines, for the list item that an indented fence belongs to
_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(.*)")
_UNDERLINE = re.compile(r" {0,3}(?:={3,}|-{3,})\s*$")
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


class Heading(NamedTuple):
    line: int  # counted from 0
    level: int
    text: str


def split_lines(raw: str) -> list[str]:
    """With their ends. Unlike `str.splitlines`, only at the ends that editors count."""
    return _LINE.findall(raw)


def fences(lines: list[str], first: int = 0) -> Iterator[tuple[int, str]]:
    """Each line's number, and the fence that is open after it or that it closes ("" for prose).

    A fence also ends with the quote or list item that it stands in.
    """
    fence, quotes, margin, indent = "", 0, 0, 0
    for number in range(first, len(lines)):
        line = lines[number]
        marked = "```" in line or "~~~" in line
        if fence and (marked or quotes or margin):
            inner = _unquoted(line, quotes)
            if inner is None or (inner.strip() and _indent(inner) < margin):
                fence = ""
            elif (
                inner.strip().startswith(fence)
                and not inner.strip().strip(fence[0])
                and _indent(inner) < indent + 4
            ):
                yield number, fence
                fence = ""
                continue
        if marked and not fence and (match := _FENCE.match(line.expandtabs(4))):
            fence, quotes = match[2], match[1].count(">")
            lead = match[1].rpartition(">")[2].removeprefix(" ") if quotes else match[1]
            indent = len(lead)
            above = lines[max(first, number - _LOOK_BACK) : number]
            margin = indent if lead.strip() or not lead else _item_margin(above, quotes, indent)
        yield number, fence


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _unquoted(line: str, quotes: int) -> str | None:
    """None for a line that is outside the quote."""
    *before, inner = line.expandtabs(4).split(">", quotes)
    if len(before) < quotes or "".join(before).strip():
        return None
    return inner.removeprefix(" ") if quotes else inner


def _item_margin(above: list[str], quotes: int, indent: int) -> int:
    """The column at which the text of the enclosing list item starts, or 0 outside a list."""
    for line in reversed(above):
        inner = _unquoted(line, quotes)
        if inner is None or not indent:
            break
        if (item := _ITEM.match(inner)) and item.end() <= indent:
            return item.end()
        if inner.strip():
            indent = min(indent, _indent(inner))
    return 0


def open_fence(lines: list[str], first: int = 0) -> str:
    """The fence that would swallow a paragraph after these lines. One in a quote or list item would not."""
    return list(fences([*lines, "text"], min(first, len(lines))))[-1][1]


def prose(lines: list[str], first: int = 0) -> list[int]:
    return [number for number, fence in fences(lines, first) if not fence]


def headings(lines: list[str], first: int = 0) -> list[Heading]:
    found = []
    for number in prose(lines, first):
        line = lines[number]
        if "#" in line[:4] and (match := _HEADING.match(line)):
            text = match[2].strip()
            bare = text.rstrip("#")
            found.append(
                Heading(number, len(match[1]), bare.strip() if bare[-1:] in " \t" else text)
            )
        elif line[:1] in "=-" and number > first and _UNDERLINE.match(line):
            above = lines[number - 1]
            if above[:1].isalnum() and (number - 1 == first or not lines[number - 2].strip()):
                found.append(Heading(number - 1, 1 if line[0] == "=" else 2, above.strip()))
    return found


def section_end(following: list[Heading], level: int, otherwise: int) -> int:
    """Return the line of the first of these headings that ends a section of this level."""
    for heading in following:
        if heading.level <= level:
            return heading.line
    return otherwise
