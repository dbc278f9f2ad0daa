"""Cut a note into the sections that are ranked, and analyse them."""

import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field

from radar_hooks.base import secrets
from radar_hooks.markdown import comments
from radar_hooks.markdown.header import KEY_LINE
from radar_hooks.markdown.note import Note
from radar_hooks.search import analysis

# In characters. A heading starts a new section once the present one is long enough to stand alone.
MIN_SECTION = 1500
MAX_SECTION = 3000
_MAX_PIECE = 600
# Header keys that are bookkeeping. Leaving dates out is also what keeps age from touching a score.
_UNSEARCHED = frozenset(
    "title titel id type kind art as_of stand datum erstellt date created updated modified generated verified "
    "revised rechecked sources stale_after status superseded_by cssclass cssclasses kanban-plugin".split()
)
_LINK_TARGET = re.compile(r"\]\([^()\s]*\)")
_LINK_LINE = re.compile(r"\s*(?:[-*+]|\d+\.)?\s*!?(?:\[[^\[\]]+\]\([^()]*\)|\[\[[^\[\]]+\]\])\s*$")
_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_EDGE = r"(?<=[,;}\]>])"
_PIECE = re.compile(
    rf"\s*(.{{1,{_MAX_PIECE}}}$|.{{200,{_MAX_PIECE}}}[.!?](?=\s)|.{{1,{_MAX_PIECE}}}(?=\s|{_EDGE})|.{{{_MAX_PIECE}}})"
)


@dataclass
class Section:
    heading: str = ""
    numbers: list[int] = field(default_factory=list)  # of the lines, counted from 1
    lines: list[str] = field(default_factory=list)
    size: int = 0

    def add(self, number: int, line: str) -> None:
        self.numbers.append(number)
        self.lines.append(line)
        self.size += len(line)

    @property
    def link_share(self) -> float:
        """How much of it is a table of contents."""
        links = sum(1 for line in self.lines if "[" in line and _LINK_LINE.match(line))
        return links / len(self.lines) if links >= 10 else 0.0


def cut(note: Note) -> list[Section]:
    lines = secrets.mask(_COLOUR.sub("", "\n".join(note.visible))).split("\n")
    headings = {heading.line for heading in note.headings}
    sections = [Section()]
    heading = ""
    for number in [*_searched_header_lines(note), *range(note.body_line, len(lines))]:
        line = lines[number].strip()
        if "<!-- radar:" in line and line.endswith("-->") and line.startswith(("**", "> [!")):
            continue  # a byline: who wrote an entry is not what it is about
        if "<!--" in line:
            line = comments.MARK.sub("", line).strip()
        if number in headings:
            heading = line.strip("# ")[:_MAX_PIECE]
            if sections[-1].size >= MIN_SECTION:
                sections.append(Section(heading))
        for piece in _PIECE.findall(line) if len(line) > _MAX_PIECE else [line] if line else []:
            if sections[-1].size >= MAX_SECTION:
                sections.append(Section(heading))
            sections[-1].add(number + 1, piece)
    if (
        len(sections) > 1
        and sections[-1].size < MIN_SECTION / 3
        and sections[-1].heading == sections[-2].heading
    ):
        rest = sections.pop()
        for number, line in zip(rest.numbers, rest.lines, strict=True):
            sections[-1].add(number, line)
    return sections


def _searched_header_lines(note: Note) -> Iterator[int]:
    searched = False
    for number in range(note.body_line - 1):
        line = note.lines[number]
        if key := KEY_LINE.match(line):
            name = key[1].lower()
            searched = name not in _UNSEARCHED and not name.startswith(("date ", "radar_"))
            if not key[2]:
                continue
        if searched and line.strip() != "---":
            yield number


class _Memo(dict[str, str]):
    """Analyses each distinct run of text once, which is most of what makes indexing quick."""

    def __init__(self) -> None:
        self.grams: dict[str, str] = {}

    def __missing__(self, chunk: str) -> str:
        words, identifiers = analysis.split(chunk)
        self.grams[chunk] = " ".join([gram for word in words for gram in analysis.grams(word)])
        self[chunk] = " ".join(
            [*(stem for word in words for stem in analysis.stems(word)), *identifiers]
        )
        return self[chunk]


class Analyser:
    def __init__(self) -> None:
        self._memo = _Memo()

    def terms(self, text: str) -> str:
        return " ".join(map(self._memo.__getitem__, text.split()))

    def fields(self, title: str, section: Section) -> dict[str, str]:
        """`terms` keeps the section's lines apart, so that the best one can be found without analysing again."""
        if len(self._memo) > 300_000:
            self._memo = _Memo()
        text = "\n".join(section.lines)
        if section.link_share:
            text = _LINK_TARGET.sub("]", text)
        terms = self._memo.__getitem__
        return {
            "title": self.terms(title),
            "terms": "\n".join(
                [" ".join(filter(None, map(terms, line.split()))) for line in text.split("\n")]
            ),
            "grams": " ".join(map(self._memo.grams.__getitem__, f"{title} {text}".split())),
        }


def likeness(terms: str) -> int:
    """A number that near-identical sections tend to share: a digest of their four smallest term hashes."""
    return zlib.crc32(repr(sorted(map(zlib.crc32, set(terms.encode().split())))[:4]).encode())
