"""Headings and code fences, line by line. A full parser would take most of the time of indexing."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_FENCE = re.compile(r"[ \t>]*(?:[-*+] +)?(`{3,}(?=[^`]*$)|~{3,})(.*)")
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
    """Each line's number, and the fence that is open after it or that it closes ("" for prose)."""
    fence = ""
    for number in range(first, len(lines)):
        line = lines[number]
        match = _FENCE.match(line) if "```" in line or "~~~" in line else None
        if match and not fence:
            fence = match[1]
        elif match and match[1].startswith(fence) and not match[2].strip():
            yield number, fence
            fence = ""
            continue
        yield number, fence


def open_fence(lines: list[str], first: int = 0) -> str:
    """The fence that is still open at the end."""
    return list(fences([*lines, ""], min(first, len(lines))))[-1][1]


def prose(lines: list[str], first: int = 0) -> list[int]:
    return [number for number, fence in fences(lines, first) if not fence]


def headings(lines: list[str], first: int = 0) -> list[Heading]:
    found = []
    for number in prose(lines, first):
        line = lines[number]
        if "#" in line[:4] and (match := _HEADING.match(line)):
            text = match[2].strip()
            bare = text.rstrip("#")
            found.append(Heading(number, len(match[1]), bare.strip() if bare[-1:] in " \t" else text))
        elif line[:1] in "=-" and number > first and _UNDERLINE.match(line):
            above = lines[number - 1]
            if above[:1].isalnum() and (number - 1 == first or not lines[number - 2].strip()):
                found.append(Heading(number - 1, 1 if line[0] == "=" else 2, above.strip()))
    return found
