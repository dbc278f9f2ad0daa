"""Headings and code fences, line by line. A full parser would take most of indexing's time."""

from collections.abc import Iterator
from typing import NamedTuple

from radar_hooks.core import lazy_re

LIST_MARK = r"(?:[-*+]|\d{1,9}[.)])"  # the pattern of a bullet or a number
_FENCE = lazy_re.compile(r"((?:[ >]|[-*+] |\d{1,9}[.)] )*)(`{3,}(?=[^`]*$)|~{3,})(.*)")
_ITEM = lazy_re.compile(rf" *(?:{LIST_MARK} +)+")
_CODE_INDENT = 4  # a line that is indented this much further is no fence
_LOOK_BACK = 100  # lines, for the list item that an indented fence belongs to
_HEADING = lazy_re.compile(r" {0,3}(#{1,6})[ \t]+(.*)")
_UNDERLINE = lazy_re.compile(r" {0,3}(?:={3,}|-{3,})\s*$")
_UNDERLINE_LEVELS = {"=": 1, "-": 2}
_LINE = lazy_re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


class Heading(NamedTuple):
    line: int  # counted from 0
    level: int
    text: str


class _Fence(NamedTuple):
    text: str  # its backticks or tildes
    quotes: int  # how many quotes it stands in
    indent: int
    margin: int  # where the text of its list item starts, or 0 outside a list


def split_lines(raw: str) -> list[str]:
    """Return the lines with their ends. Unlike `str.splitlines`, split only where editors do."""
    return _LINE.findall(raw)


def fences(lines: list[str], first: int = 0) -> Iterator[tuple[int, str]]:
    """Yield each line's number, and the fence that is open after it or that it closes.

    The fence is "" for prose. A fence also ends with the quote or list item that it stands in.
    """
    fence = None
    for number in range(first, len(lines)):
        line = lines[number]
        may_be_fence = "```" in line or "~~~" in line
        if fence and (may_be_fence or fence.quotes or fence.margin):
            inner = _unquoted(line, fence.quotes)
            if inner is None or (inner.strip() and _indent(inner) < fence.margin):
                fence = None
            elif _closes(inner, fence):
                yield number, fence.text
                fence = None
                continue
        if may_be_fence and not fence:
            fence = _opened_by(line, above=lines[max(first, number - _LOOK_BACK) : number])
        if fence:
            yield number, fence.text
        else:
            yield number, ""


def _closes(line: str, fence: _Fence) -> bool:
    text = line.strip()
    if not text.startswith(fence.text) or text.strip(fence.text[0]):
        return False
    return _indent(line) < fence.indent + _CODE_INDENT


def _opened_by(line: str, above: list[str]) -> _Fence | None:
    match = _FENCE.match(line.expandtabs(4))
    if not match:
        return None
    lead = match[1]
    quotes = lead.count(">")
    if quotes:
        lead = lead.rpartition(">")[2].removeprefix(" ")
    margin = len(lead)
    if lead.isspace():
        margin = _item_margin(above, quotes, len(lead))
    return _Fence(match[2], quotes, len(lead), margin)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _unquoted(line: str, quotes: int) -> str | None:
    """Return the line without its quote signs, or None if it is outside the quote."""
    *before, inner = line.expandtabs(4).split(">", quotes)
    if len(before) < quotes or "".join(before).strip():
        return None
    if quotes:
        return inner.removeprefix(" ")
    return inner


def _item_margin(above: list[str], quotes: int, indent: int) -> int:
    """Return the column where the enclosing list item's text starts, or 0 outside a list."""
    for line in reversed(above):
        inner = _unquoted(line, quotes)
        if inner is None or not indent:
            break
        item = _ITEM.match(inner)
        if item and item.end() <= indent:
            return item.end()
        if inner.strip():
            indent = min(indent, _indent(inner))
    return 0


def open_fence(lines: list[str], first: int = 0) -> str:
    """Return the fence that would swallow a paragraph after these lines.

    One in a quote or list item would not.
    """
    _, fence = list(fences([*lines, "text"], min(first, len(lines))))[-1]
    return fence


def prose(lines: list[str], first: int = 0) -> list[int]:
    return [number for number, fence in fences(lines, first) if not fence]


def headings(
    lines: list[str], first: int = 0, known: list[tuple[int, str]] | None = None
) -> list[Heading]:
    """A caller that has the result of `fences` passes it as `known`."""
    found = []
    for number, fence in known or fences(lines, first):
        line = lines[number]
        if fence or not line:
            continue
        match = "#" in line[:4] and _HEADING.match(line)
        if match:
            found.append(Heading(number, len(match[1]), _without_closing_hashes(match[2])))
        elif line[:1] in "=-" and _is_underline(lines, number, first):
            found.append(Heading(number - 1, _UNDERLINE_LEVELS[line[0]], lines[number - 1].strip()))
    return found


def _without_closing_hashes(text: str) -> str:
    text = text.strip()
    bare = text.rstrip("#")
    if not bare or bare.endswith((" ", "\t")):
        return bare.strip()
    return text  # as in "C#"


def _is_underline(lines: list[str], number: int, first: int) -> bool:
    """Only a paragraph of one line that starts with a letter or digit is taken for a heading."""
    if number == first or not _UNDERLINE.match(lines[number]):
        return False
    starts_paragraph = number - 1 == first or not lines[number - 2].strip()
    return starts_paragraph and lines[number - 1][:1].isalnum()


def section_end(following: list[Heading], level: int, otherwise: int) -> int:
    """Return the line of the first of these headings that ends a section of this level."""
    for heading in following:
        if heading.level <= level:
            return heading.line
    return otherwise
