"""Cut a note into the sections that are ranked, and analyse them."""

import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from radar_hooks.core import lazy_re
from radar_hooks.index.language import analysis, showable, unseen
from radar_hooks.index.records import Row
from radar_hooks.index.statements import outline
from radar_hooks.vault import scope
from radar_hooks.vault.markdown import comments, marks
from radar_hooks.vault.markdown.headers.header import KEY_LINE
from radar_hooks.vault.markdown.note import Note

# In characters. A heading starts a new section once the present one can stand alone.
MIN_SECTION = 1500
MAX_SECTION = 3000
_MAX_PIECE = 600
_MIN_LINKS = 10  # fewer make no table of contents
_NEIGHBOURS = 6  # lines kept on each side of a cut that falls between two headings
_MAX_OUTER = 8  # lines above those that may govern the section
_MAX_REMEMBERED = 80_000
_LIKENESS_TERMS = 4
# Header keys that are bookkeeping. Leaving dates out also keeps age from touching a score.
_UNSEARCHED = frozenset(
    "title titel id type kind art as_of stand datum erstellt date created updated modified "
    "generated verified revised rechecked sources stale_after status superseded_by cssclass "
    "cssclasses kanban-plugin".split()
)
_LINK_TARGET = lazy_re.compile(r"\]\([^()\s]*\)")
_LINK_LINE = lazy_re.compile(
    r"\s*(?:[-*+]|\d+\.)?\s*!?(?:\[[^\[\]]+\]\([^()]*\)|\[\[[^\[\]]+\]\])\s*$"
)
_FOOTNOTE = lazy_re.compile(r"[\s>]*\[\^[^\[\]]+\]:")
_HEADING_MARKS = lazy_re.compile(r"^#+\s*|\s#+$")  # the sign of C# is none
_PIECE = lazy_re.compile(
    rf"""\s*(
        .{{1,{_MAX_PIECE}}}$                        # the rest of the line,
      | .{{200,{_MAX_PIECE}}}[.!?](?=\s)            # or up to the end of a sentence,
      | .{{200,{_MAX_PIECE}}}[。！？]               # which in Chinese has no space after it,
      | .{{1,{_MAX_PIECE}}}(?=\s|(?<=[,;}}\]>]))    # or up to a space or a separator,
      | .{{{_MAX_PIECE}}}                           # or as much as fits
    )""",
    re.VERBOSE,
)


@dataclass
class Section:
    heading: str = ""
    numbers: list[int] = field(default_factory=list)  # of the lines, counted from 1
    lines: list[str] = field(default_factory=list)
    shapes: list[int] = field(default_factory=list)  # see `outline`
    before: list[Row] = field(default_factory=list)  # not searched, but part of its statements
    after: list[Row] = field(default_factory=list)
    size: int = 0

    def add(self, number: int, shape: int, line: str) -> None:
        self.numbers.append(number)
        self.shapes.append(shape)
        self.lines.append(line)
        self.size += len(line)

    @property
    def rows(self) -> list[Row]:
        return list(zip(self.numbers, self.shapes, self.lines, strict=True))

    @property
    def link_share(self) -> float:
        """Say how much of it is a table of contents."""
        links = [line for line in self.lines if "[" in line and _LINK_LINE.match(line)]
        if len(links) < _MIN_LINKS:
            return 0.0
        return len(links) / len(self.lines)


def cut(note: Note) -> list[Section]:
    lines = showable.lines(note)
    headings = {heading.line for heading in note.headings}
    shapes = _shapes(note, lines)
    sections = [Section()]
    heading = ""
    for number in [*_searched_header_lines(note), *range(note.body_line, len(lines))]:
        line = lines[number].strip()
        if not line and number not in headings:
            continue
        if "<!--" in line:
            if marks.is_byline(line):
                continue  # who wrote an entry is not what it is about
            line = comments.MARK.sub("", line).strip()
        if number in headings:
            heading = _HEADING_MARKS.sub("", line).strip()[:_MAX_PIECE]
            if sections[-1].size >= MIN_SECTION:
                sections.append(Section(heading))
        for piece in _pieces(line):
            if sections[-1].size >= MAX_SECTION:
                sections.append(Section(heading))
            sections[-1].add(number + 1, shapes[number], piece)
    _join_short_rest(sections)
    for above, below in pairwise(sections):
        _connect(above, below)
    return sections


def _shapes(note: Note, lines: list[str]) -> list[int]:
    shapes = [len(line) - len(line.lstrip()) for line in lines]
    shapes[: note.body_line] = [outline.HEADER] * note.body_line
    is_in_code = is_in_footnote = False
    for number, fence in note.fences:
        line = lines[number]
        if fence:
            shapes[number] = outline.CODE
            if not is_in_code or (fence in line and not line.strip("> \t" + fence[0])):
                shapes[number] = outline.FENCE
                is_in_code = not is_in_code
            continue
        is_in_code = False
        if is_in_footnote and line.strip():
            is_wrapped = lines[number - 1].strip() and line[0] not in "#-*+>|<"
            is_in_footnote = bool(shapes[number] or is_wrapped)
        if is_in_footnote or ("[^" in line and _FOOTNOTE.match(line)):
            is_in_footnote = True
            shapes[number] = outline.FOOTNOTE
    for heading in note.headings:
        shapes[heading.line] = -heading.level
    return shapes


def _connect(above: Section, below: Section) -> None:
    """Let both sides of a cut keep what their statements need of the other."""
    rows = [*above.before, *above.rows]
    headings: list[Row] = []
    start = 0
    for place, row in enumerate(rows):
        if outline.is_heading(row[1]):
            headings = [*(outer for outer in headings if outer[1] > row[1]), row]
            start = place + 1
    below.before = headings
    if outline.is_heading(below.shapes[0]):
        return
    rows = rows[start:]
    below.before += _outer_rows(rows[:-_NEIGHBOURS]) + rows[-_NEIGHBOURS:]
    above.after = below.rows[:_NEIGHBOURS]


def _outer_rows(rows: list[Row]) -> list[Row]:
    """Pass over the items, table rows and code above a cut, to reach what leads to them."""
    kept: list[Row] = []
    depth = _MAX_PIECE
    for place in reversed(range(len(rows))):
        _, shape, line = rows[place]
        if not 0 <= shape <= depth or (shape == depth and outline.is_item(line.lstrip("> "))):
            continue
        if line.startswith("|") and place and rows[place - 1][2].startswith("|"):
            continue
        if not shape or outline.is_item(line):
            depth = shape
        kept.append(rows[place])
        if len(kept) == _MAX_OUTER:
            break
    return kept[::-1]


def _pieces(line: str) -> list[str]:
    if not line:
        return []
    if len(line) <= _MAX_PIECE:
        return [line]
    return _PIECE.findall(line)


def _join_short_rest(sections: list[Section]) -> None:
    if len(sections) < 2:
        return
    previous, last = sections[-2:]
    if last.size < MIN_SECTION / 3 and last.heading == previous.heading:
        sections.pop()
        for row in last.rows:
            previous.add(*row)


def _has_project_as_label(note: Note) -> bool:
    """`add` records where it was run. Naming that project must not bring each such note."""
    return "generated" in note.header.values and note.header.text("type") != "project"


def _searched_header_lines(note: Note) -> Iterator[int]:
    searched = False
    for number in range(note.body_line - 1):
        line = note.lines[number]
        key_line = KEY_LINE.match(line)
        if key_line:
            name = key_line[1].lower()
            searched = name not in _UNSEARCHED and not name.startswith(("date ", "radar_"))
            if name == "origin" and "radar_capture" in note.header.values:
                searched = False  # the file that we imported; in other notes the key is content
            if name == "project" and _has_project_as_label(note):
                searched = False
            if name == "scope" and scope.is_word(note.header.text("scope")):
                searched = False
            if not key_line[2]:
                continue  # its value is in the lines below
        if searched and line.strip() != "---":
            yield number


class _Words(dict[str, tuple[str, str]]):
    """The stems and the letter groups of each word."""

    def __missing__(self, word: str) -> tuple[str, str]:
        found = self[word] = " ".join(analysis.stems(word)), " ".join(analysis.grams(word))
        return found


class _TermsByChunk(dict[str, str]):
    """Analyses each distinct run of text once, which is most of what makes indexing quick."""

    def __init__(self) -> None:
        self.grams: dict[str, str] = {}
        self.inner: dict[str, list[str]] = {}
        self._words = _Words()

    def __missing__(self, run: str) -> str:
        terms: list[str] = []
        grams: list[str] = []
        chunks = [run]
        if not unseen.is_plain(run):
            chunks = analysis.chunks(run)
        for chunk in chunks:
            words, identifiers = analysis.split(chunk)
            for word in words:
                stems, letter_groups = self._words[word]
                terms.append(stems)
                grams.append(letter_groups)
            if identifiers:
                terms += dict.fromkeys(identifiers + analysis.version_starts(identifiers))
        if not run.isascii():
            self.inner[run] = analysis.inner_groups(run)
        self.grams[run] = " ".join(grams)
        found = self[run] = " ".join(terms)
        return found


class Analyser:
    def __init__(self) -> None:
        self._known = _TermsByChunk()

    def terms(self, text: str) -> str:
        runs = text.split()
        terms = list(map(self._known.__getitem__, runs))
        if not text.isascii():
            # These come last, so that the words of a passage stay close together.
            inner = [group for run in runs for group in self._known.inner.get(run, ())]
            terms += dict.fromkeys(inner)
        return " ".join(filter(None, terms))

    def fields(self, title: str, section: Section) -> dict[str, str]:
        """`terms` keeps the lines apart, so that a hook finds the best one without analysing."""
        if len(self._known) > _MAX_REMEMBERED:
            self._known = _TermsByChunk()
        text = "\n".join(section.lines)
        if section.link_share:
            text = _LINK_TARGET.sub("]", text)
        title_terms = self.terms(title)
        terms_of = self._known.__getitem__
        runs = title.split()
        lines = []
        for line in text.split("\n"):
            in_line = line.split()
            runs += in_line
            if line.isascii():
                lines.append(" ".join(filter(None, map(terms_of, in_line))))
            else:
                lines.append(self.terms(line))
        grams = " ".join(filter(None, map(self._known.grams.__getitem__, runs)))
        return {"title": title_terms, "terms": "\n".join(lines), "grams": grams}


def likeness(terms: set[str]) -> int:
    """Digest the smallest term hashes, which near-identical sections tend to share."""
    hashes = sorted(map(zlib.crc32, map(str.encode, terms)))
    return zlib.crc32(repr(hashes[:_LIKENESS_TERMS]).encode())
