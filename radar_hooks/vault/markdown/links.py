"""The one reader of links: Obsidian's wiki links, CommonMark's links, and addresses in HTML tags.

Addresses that stand bare or between < and > are not read.
"""

import bisect
import html
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple
from urllib.parse import unquote

from radar_hooks.core import lazy_re
from radar_hooks.vault.markdown import blocks, comments

Style = Literal["wiki", "inline", "reference", "html"]

_PUNCTUATION = r"[!-/:-@\[-`{-~]"
_TOKEN = lazy_re.compile(
    rf"\\{_PUNCTUATION}|`+|<[a-zA-Z][\w+.-]+:[^\s<>]*>|(?P<tag><[a-zA-Z][\w-]*(?=\s))|!?\[|\]"
)
_ATTRIBUTE = lazy_re.compile(r"""\s+([\w:.-]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'<>`]+)))?""")
_TAG_END = lazy_re.compile(r"\s*/?>")
_ONE_ADDRESS = lazy_re.compile(r"(\S(?:.*\S)?)")
# By attribute, where its value has addresses. In `srcset`, a size may follow each.
_ADDRESSES = {
    "href": _ONE_ADDRESS,
    "src": _ONE_ADDRESS,
    "poster": _ONE_ADDRESS,
    "data": _ONE_ADDRESS,
    "srcset": lazy_re.compile(r"(\S*[^\s,])(?:\s[^,]*)?"),
}
_QUERY_OR_FRAGMENT = lazy_re.compile(r"&#\w+;|([?#])")
_WIKI = lazy_re.compile(r"\[\[((?:[^\[\]\n]|\[[^\[\]\n]*\])+)\]\]")
_DISPLAY_TEXT = lazy_re.compile(r"\\?\|")  # a table needs the bar escaped
_LABEL = lazy_re.compile(r"\[((?:\\.|[^\\\[\]]){0,999})\]", re.DOTALL)
_SPACE = lazy_re.compile(r"[ \t\n]*")
_IN_ANGLES = lazy_re.compile(r"<((?:\\.|[^\\<>\n])*)>")
_DESTINATION_TOKEN = lazy_re.compile(rf"\\{_PUNCTUATION}|[()\x00-\x20]|\Z")
_TITLE = r"""[ \t\n]+(?:"(?:\\.|[^\\"])*"|'(?:\\.|[^\\'])*'|\((?:\\.|[^\\()])*\))"""
_INLINE_END = lazy_re.compile(rf"(?:{_TITLE})?[ \t\n]*\)", re.DOTALL)
_DEFINITION_END = lazy_re.compile(rf"(?:{_TITLE})?[ \t]*(?:\n|\Z)", re.DOTALL)
_ESCAPE = lazy_re.compile(rf"\\({_PUNCTUATION})|&#?\w{{1,32}};")
_FRAGMENT_SIGN = lazy_re.compile(r"&#\w+;|(\\?#)")
_LEAD = lazy_re.compile(rf"(?:[ \t>]|{blocks.LIST_MARK}[ \t])*")
_ONE_LINE_BLOCK = lazy_re.compile(r"#{1,6}(?:\s|$)|\||[-=*_ ]+$|<!--")
_LOCAL_SIGN = lazy_re.compile(r"\](?:\]|\((?!https?://)|:(?! https?://))")
_TAG_START = lazy_re.compile(r"<[a-zA-Z][\w-]*\s")
_DEEPEST_PARENTHESES = 32
_LONGEST_LABEL = 1000


class Link(NamedTuple):
    """A reference link is given once, at its definition, since that is where its target stands."""

    style: Style
    target: str  # decoded, and without the heading
    fragment: str  # a heading, or a block id with its ^
    line: int  # counted from 0
    start: int  # the columns of the target as it is written
    end: int
    in_angles: bool = False  # then the target may hold spaces


class _Paragraph:
    def __init__(self, line: int, text: str) -> None:
        self.text = text  # with spaces for its quote signs and bullets, so that columns stay
        self._line = line
        self._line_starts: list[int] = []

    def position(self, place: int) -> tuple[int, int]:
        """Return the line and the column."""
        if not self._line_starts:
            self._line_starts = [0, *(end.end() for end in re.finditer("\n", self.text))]
        row = bisect.bisect_right(self._line_starts, place) - 1
        return self._line + row, place - self._line_starts[row]


class _Destination(NamedTuple):
    start: int
    end: int
    in_angles: bool
    after: int  # where the text goes on


class _Opener(NamedTuple):
    place: int  # of its bracket
    is_image: bool


def read(lines: list[str], body_line: int = 0) -> list[Link]:
    """Return the links outside code and comments, in order. The header's links count too."""
    paragraphs = [found for found in _paragraphs(lines, body_line) if may_hold(found.text)]
    reader = _Reader()
    starts = [reader.read_definitions(paragraph) for paragraph in paragraphs]
    for paragraph, start in zip(paragraphs, starts, strict=True):
        reader.read_text(paragraph, start)
    return sorted(reader.links, key=lambda link: (link.line, link.start))


def may_hold(text: str) -> bool:
    return "]" in text or "<" in text


def may_hold_local(text: str) -> bool:
    """This quick look says no to most texts whose links all lead to the web."""
    if _LOCAL_SIGN.search(text):
        return True
    return bool(_TAG_START.search(text)) and any(map(text.lower().__contains__, _ADDRESSES))


def unwrapped(text: str) -> str:
    """Return `target#heading` if the whole text is one link, and otherwise the text."""
    text = text.strip()
    bare = text.removeprefix("!")
    if bare.startswith("[[") and bare.endswith("]]"):
        return _DISPLAY_TEXT.split(bare[2:-2])[0].strip()
    if bare.startswith("[") and bare.endswith(")"):
        found = read([bare])
        if len(found) == 1 and found[0].style == "inline":
            return f"{found[0].target}#{found[0].fragment}".removesuffix("#")
    return text


class WikiLink(NamedTuple):
    link: Link
    label: str  # what a reader sees
    end: int


def wiki_link_at(text: str, place: int) -> WikiLink | None:
    """Return the wiki link that starts at this place of a paragraph, if one does."""
    wiki = _WIKI.match(text, place)
    if not wiki or _is_link_text(text, wiki.end()):
        return None
    label = _DISPLAY_TEXT.split(wiki[1], maxsplit=1)[-1].strip()
    return WikiLink(_wiki_link(_Paragraph(0, text), wiki), label or wiki[1], wiki.end())


def _paragraphs(lines: list[str], body_line: int) -> Iterator[_Paragraph]:
    lines = [line.rstrip("\r\n") for line in lines]
    for number, line in enumerate(comments.masked(lines[:body_line])):
        yield _Paragraph(number, line)
    lines = comments.masked(lines, body_line)
    indented = comments.IndentedCode()
    gathered: list[str] = []
    first = quotes = 0
    for number, fence in blocks.fences(lines, body_line):
        line = lines[number]
        lead = line[: _end_of(_LEAD, line, 0)]
        text = line[len(lead) :]
        is_code = indented.holds(line) or bool(fence)
        is_empty = is_code or not text.strip(f" \t{comments.MASK}")
        stands_alone = bool(_ONE_LINE_BLOCK.match(text))
        opens_block = bool(lead.strip(" \t>")) or lead.count(">") > quotes
        if gathered and (is_empty or stands_alone or opens_block):
            yield _Paragraph(first, "\n".join(gathered))
            gathered = []
        if is_empty:
            continue
        if stands_alone:
            yield _Paragraph(number, line)
            continue
        if not gathered:
            first = number
            quotes = lead.count(">")
        gathered.append(" " * len(lead) + text)
    if gathered:
        yield _Paragraph(first, "\n".join(gathered))


class _Reader:
    def __init__(self) -> None:
        self.links: set[Link] = set()
        self._definitions: dict[str, Link] = {}

    def read_definitions(self, paragraph: _Paragraph) -> int:
        """Take in the definitions that a paragraph starts with, and return where they end."""
        text = paragraph.text
        place = 0
        while True:
            label = _LABEL.match(text, _end_of(_SPACE, text, place))
            if not label or not text.startswith(":", label.end()):
                return place
            if not label[1].strip() or label[1].startswith("^"):  # a footnote holds prose
                return place
            destination = _destination(text, label.end() + 1, _DEFINITION_END)
            if not destination:
                return place
            link = _markdown_link("reference", paragraph, destination)
            self._definitions.setdefault(_label_key(label[1]), link)
            place = destination.after

    def read_text(self, paragraph: _Paragraph, place: int) -> None:
        text = paragraph.text
        openers: list[_Opener] = []
        last_link = -1  # a link cannot hold another, so brackets before this one open none
        while token := _TOKEN.search(text, place):
            place = token.end()
            if token[0].startswith("`"):
                place = comments.end_of_code(text, place, token[0])
            elif token["tag"]:
                self.links.update(_html_links(paragraph, place))
            elif token[0] in ("[", "!["):
                wiki = _WIKI.match(text, place - 1)
                if wiki and not _is_link_text(text, wiki.end()):
                    self.links.add(_wiki_link(paragraph, wiki))
                    place = wiki.end()
                else:
                    openers.append(_Opener(place - 1, token[0] == "!["))
            elif token[0] == "]" and openers:
                opener = openers.pop()
                if opener.place < last_link and not opener.is_image:
                    continue
                after = self._close(paragraph, opener.place, place)
                if after and not opener.is_image:
                    last_link = opener.place
                place = after or place

    def _close(self, paragraph: _Paragraph, start: int, end: int) -> int | None:
        """Take in the link that these brackets begin, if any, and return where it ends."""
        text = paragraph.text
        destination = _inline_destination(text, end)
        if destination:
            self.links.add(_markdown_link("inline", paragraph, destination))
            return destination.after
        label = text[start + 1 : min(end - 1, start + 1 + _LONGEST_LABEL)]
        second = _LABEL.match(text, end)
        if second:
            label = second[1] or label
            end = second.end()
        if not self._definitions or _label_key(label) not in self._definitions:
            return None
        self.links.add(self._definitions[_label_key(label)])
        return end


def _end_of(pattern: re.Pattern[str], text: str, place: int) -> int:
    match = pattern.match(text, place)
    if not match:
        return place
    return match.end()


def _label_key(label: str) -> str:
    return " ".join(label.casefold().split())


def _is_link_text(text: str, end: int) -> bool:
    """Tell `[[1]](https://example.org)` from a wiki link before a remark, as `[[Ada]](1815)`."""
    destination = _inline_destination(text, end)
    if not destination:
        return False
    return any(sign in text[destination.start : destination.end] for sign in "/.#")


def _inline_destination(text: str, place: int) -> _Destination | None:
    if not text.startswith("(", place):
        return None
    return _destination(text, place + 1, _INLINE_END)


def _destination(text: str, place: int, ending: re.Pattern[str]) -> _Destination | None:
    start = _end_of(_SPACE, text, place)
    if text.startswith("<", start):
        angles = _IN_ANGLES.match(text, start)
        if angles and (rest := ending.match(text, angles.end())):
            return _Destination(angles.start(1), angles.end(1), True, rest.end())
        return None
    depth = 0
    for token in _DESTINATION_TOKEN.finditer(text, start):
        if token[0] == "(" and depth < _DEEPEST_PARENTHESES:
            depth += 1
        elif token[0] == ")" and depth:
            depth -= 1
        elif not token[0].startswith("\\"):
            break
    rest = ending.match(text, token.start())
    if depth or not rest or start == len(text):
        return None
    return _Destination(start, token.start(), False, rest.end())


def _markdown_link(style: Style, paragraph: _Paragraph, destination: _Destination) -> Link:
    written = paragraph.text[destination.start : destination.end]
    fragment = ""
    for sign in _FRAGMENT_SIGN.finditer(written):
        if sign[1]:
            fragment = written[sign.end() :]
            written = written[: sign.start()]
            break
    line, start = paragraph.position(destination.start)
    end = start + len(written)
    return Link(style, decoded(written), decoded(fragment), line, start, end, destination.in_angles)


def _wiki_link(paragraph: _Paragraph, wiki: re.Match[str]) -> Link:
    written, _, fragment = _DISPLAY_TEXT.split(wiki[1])[0].partition("#")
    if "^" in written and not fragment:
        written, _, block = written.partition("^")
        fragment = f"^{block}"
    target = written.strip()
    line, start = paragraph.position(wiki.start(1) + written.index(target))
    return Link("wiki", target, fragment.strip(), line, start, start + len(target))


def _html_links(paragraph: _Paragraph, place: int) -> list[Link]:
    """Read the attributes of the tag whose name ends at this place."""
    found = []
    while attribute := _ATTRIBUTE.match(paragraph.text, place):
        place = attribute.end()
        addresses = _ADDRESSES.get(attribute[1].lower())
        value = attribute.lastindex or 1
        if addresses and value > 1:
            for address in addresses.finditer(paragraph.text, *attribute.span(value)):
                found.append(_html_link(paragraph, address[1], address.start()))
    if not _TAG_END.match(paragraph.text, place):
        return []
    return found


def _html_link(paragraph: _Paragraph, written: str, place: int) -> Link:
    fragment = ""
    for sign in _QUERY_OR_FRAGMENT.finditer(written):
        if sign[1]:
            fragment = written[sign.start() :].partition("#")[2]
            written = written[: sign.start()]
            break
    line, start = paragraph.position(place)
    return Link("html", decoded(written), decoded(fragment), line, start, start + len(written))


def decoded(written: str) -> str:
    return unquote(_ESCAPE.sub(lambda escape: escape[1] or html.unescape(escape[0]), written))
