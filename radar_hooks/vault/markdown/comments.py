"""Obsidian's `%%` comments and HTML comments: text that its author has hidden."""

import re
from typing import NamedTuple

from radar_hooks.core import lazy_re
from radar_hooks.vault.markdown import blocks, marks

# Our own marks look like comments, but they carry meaning.
MARK = lazy_re.compile(marks.ANY_PATTERN)
_PLAIN_MARK = lazy_re.compile(marks.START + r"\w[\w ]{0,1000}-->")  # it can hide no opener
MASK = "\0"
_CLOSERS = {"%%": "%%", "<!--": "-->"}
_TOKEN = lazy_re.compile(r"\\[\\`<]|`+|%%|<!--")
_BACKTICKS = lazy_re.compile(r"`+")
_FENCE_START = lazy_re.compile(r"^([\s>*+\d.)-]*)(```|~~~)")
# What is indented below these is text: a list item, an admonition or a tab as MkDocs writes them,
# a footnote, and a definition.
_ITEM = lazy_re.compile(
    r" {0,3}(?:(?:[-*+:]|\d{1,9}[.)])\s|(?:!!!|\?\?\?\+?) ?\w|===[!+]* +\"|\[\^[^\]]+\]:)"
)


class Scan(NamedTuple):
    lines: list[str]  # without their comments
    closer: str  # what would end the comment that is still open after the last line
    opened: int  # the line in which that comment starts, counted from 0


def blank(lines: list[str], first: int = 0) -> list[str]:
    """Return the same lines, with their ends, without the comments from line `first` on.

    Code holds no comments, a comment that is never closed runs to the end, and our own marks stay.
    """
    return scan(lines, first).lines


def masked(lines: list[str], first: int = 0) -> list[str]:
    """Return the lines with `MASK` over their comments, so that all else keeps its column."""
    return scan(lines, first, MASK).lines


def strip(text: str) -> str:
    """Return the text without its comments."""
    if not _may_open(text):
        return text
    return "\n".join(blank(text.split("\n")))


def as_text(line: str) -> str:
    """Put each word that would open a comment into backticks, so that nothing is hidden."""
    if not _may_open(line):
        return line
    last_runs = {len(run[0]): run.start() for run in _BACKTICKS.finditer(line)}
    # A stray backtick of the text must not pair with ours.
    length = 1
    while length in last_runs or length + 1 in last_runs:
        length += 1
    ticks = "`" * length
    result = ""
    place = 0
    while opener := _next_opener(line, place, last_runs):
        start, end = opener.span()
        while start > place and line[start - 1] not in " `":
            start -= 1
        while end < len(line) and line[end] not in " `":
            end += 1
        result += line[place:start]
        lead = " " if result.endswith("`") else ""
        trail = " " if line.startswith("`", end) else ""
        result += f"{lead}{ticks}{line[start:end]}{ticks}{trail}"
        place = end
    return result + line[place:]


def scan(lines: list[str], first: int = 0, filler: str = "") -> Scan:
    visible = list(lines)
    if not _may_open("\n".join(lines)):
        return Scan(visible, "", 0)
    # Fences are read from this copy as we go, so that one inside a comment opens nothing.
    uncommented = list(lines)
    fences = blocks.fences(uncommented, first)
    indented = IndentedCode()
    closer = ""
    opened = 0
    for number in range(first, len(lines)):
        if closer:
            uncommented[number] = ""
        _, fence = next(fences)
        is_indented_code = indented.holds(uncommented[number])
        if not closer and (fence or is_indented_code):
            continue
        text = lines[number].rstrip("\r\n")
        if not closer or closer in text:
            opened = number
        kept, closer = _without_comments(text, closer, filler)
        if kept != text:
            kept = _FENCE_START.sub(r"\1\\\2", kept)  # taking a comment out must not make a fence
        visible[number] = kept + lines[number][len(text) :]
    return Scan(visible, closer, opened)


def _may_open(text: str) -> bool:
    """A note with entries has a mark for each, and mostly no other comment."""
    return "%%" in text or ("<!--" in text and "<!--" in _PLAIN_MARK.sub(" ", text))


class IndentedCode:
    """Indented lines are code if they follow an empty line and belong to no `_ITEM`."""

    def __init__(self) -> None:
        self._in_list = False
        self._may_start = True

    def holds(self, line: str) -> bool:
        if not line.strip():
            self._may_start = True
            return False
        if line.startswith(("    ", "\t")):
            return self._may_start and not self._in_list
        if _ITEM.match(line):
            self._in_list = True
        elif self._may_start and not line.startswith(" "):
            self._in_list = False
        self._may_start = False
        return False


def _without_comments(line: str, closer: str, filler: str) -> tuple[str, str]:
    """Return what is left of one line, and the closer that is still awaited after it."""
    if not closer and not _may_open(line):
        return line, ""
    last_runs = {len(run[0]): run.start() for run in _BACKTICKS.finditer(line)}
    kept: list[str] = []
    place = 0
    hidden_from = 0
    while True:
        if closer:
            end = line.find(closer, place)
            if end < 0:
                return "".join(kept) + filler * (len(line) - hidden_from), closer
            place = end + len(closer)
            kept.append(filler * (place - hidden_from))
        opener = _next_opener(line, place, last_runs)
        if not opener:
            return "".join(kept) + line[place:], ""
        kept.append(line[place : opener.start()])
        hidden_from = opener.start()
        closer = _CLOSERS[opener[0]]
        place = opener.start() + 2  # `<!-->` is a whole comment


def _next_opener(line: str, place: int, last_runs: dict[int, int]) -> re.Match[str] | None:
    """`last_runs` says, by length, where the line's last run of backticks starts."""
    while True:
        token = _TOKEN.search(line, place)
        if not token:
            return None
        place = token.end()
        mark = MARK.match(line, token.start())
        if mark:
            place = mark.end()
        elif token[0] in _CLOSERS:
            return token
        elif token[0].startswith("`") and last_runs.get(len(token[0]), -1) >= place:
            place = end_of_code(line, place, token[0])


def end_of_code(line: str, place: int, backticks: str) -> int:
    for run in _BACKTICKS.finditer(line, place):
        if run[0] == backticks:
            return run.end()
    return place
