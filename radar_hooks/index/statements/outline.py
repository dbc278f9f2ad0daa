"""Group a section's stored lines into paragraphs, list items, table rows and code."""

from __future__ import annotations

from radar_hooks.index.statements import sentences

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.index.records import Row, Shown

# A line's shape is its indentation, or minus its level for a heading, or one of these.
CODE = -10
FENCE = -11
FOOTNOTE = -12
HEADER = -13

HEADING = "heading"
TEXT = "text"
ITEM = "item"
TABLE_ROW = "table row"
CALLOUT = "callout"
FOLD = "fold"  # an edge of HTML's `details`: its summary, or else without words
COMMANDS = "commands"
PROPERTY = "property"

NEW_LINE = " ⏎ "
_BOLD_LEVEL = 7  # a line that is all bold serves as the lowest heading
_MAX_LABEL_WORDS = 6
_FOLDING = ("<details", "<summary", "</details")


class Block:
    def __init__(self, kind: str, depth: int, is_quoted: bool) -> None:
        self.kind = kind
        self.depth = depth  # a heading's level, or else the indentation
        self.is_quoted = is_quoted
        self.text = ""
        self.rows: list[Row] = []
        self.spans: list[sentences.Span] = []  # where each row stands in the text
        self.places: list[int] = []  # of the rows among the section's own lines, or -1

    def add(self, row: Row, place: int, words: str) -> None:
        if self.rows:
            is_new = self.kind == COMMANDS and not sentences.continues_command(self.text, words)
            self.text += NEW_LINE if is_new else " "
        self.spans.append((len(self.text), len(self.text) + len(words)))
        self.text += words
        self.rows.append(row)
        self.places.append(place)

    @property
    def first(self) -> int:
        return self.rows[0][0]

    @property
    def last(self) -> int:
        return self.rows[-1][0]

    def parts(self) -> list[sentences.Span]:
        """Return its sentences or commands."""
        if self.kind in (TEXT, ITEM, CALLOUT):
            return sentences.of_prose(self.text)
        spans = []
        start = 0
        for command in self.text.split(NEW_LINE):
            spans.append((start, start + len(command)))
            start += len(command) + len(NEW_LINE)
        return spans

    def lines_in(self, start: int, end: int) -> list[str]:
        """Return the note's lines that this stretch of the text comes from."""
        rows = zip(self.rows, self.spans, strict=True)
        return [row[2] for row, span in rows if span[0] < end and start < span[1]]

    def label(self) -> str:
        """Return what opens it and holds for all its sentences, as in "- [ ]" or "**Wrong:**"."""
        words = self.text.split(" ", _MAX_LABEL_WORDS)[:_MAX_LABEL_WORDS]
        for count, word in enumerate(words, 1):
            if word.rstrip("*_").endswith(":") or word.endswith("**"):
                return " ".join(words[:count])
        if self.kind == ITEM and words[1:3] == ["[", "]"]:
            return " ".join(words[:3])
        if self.kind == ITEM and words[1:2] in (["[-]"], ["❌"], ["✗"], ["🚫"], ["⛔"]):
            return " ".join(words[:2])
        return ""


def read(shown: Shown) -> list[Block]:
    own = zip(shown["numbers"], shown["shapes"], shown["lines"], strict=True)
    placed = [(-1, row) for row in shown["before"]]
    placed += enumerate(own)
    placed += [(-1, row) for row in shown["after"]]
    blocks: list[Block] = []
    is_open = False
    for place, row in placed:
        number, shape, line = row
        if shape in (FENCE, FOOTNOTE) or number in shown["notice_lines"]:
            is_open = False
            continue
        kind, depth, is_quoted, words = _start(shape, line)
        if kind == TEXT and words.startswith(_FOLDING):
            kind = FOLD
            words = _summary(words)
        if kind != FOLD and not words.strip("-=*_ "):
            is_open = is_open and shape == CODE  # a rule ends a paragraph
            continue
        if not (is_open and _goes_on(blocks[-1], kind, is_quoted, number)):
            blocks.append(Block(kind, depth, is_quoted))
        blocks[-1].add(row, place, words)
        is_open = True
    return blocks


def find(blocks: list[Block], place: int) -> tuple[int, int]:
    """Return which block holds this line of the section, and as which row. -1 is none."""
    for position, block in enumerate(blocks):
        if place in block.places:
            return position, block.places.index(place)
    return -1, -1


def is_heading(shape: int) -> bool:
    return CODE < shape < 0


def is_item(line: str) -> bool:
    mark = line.partition(" ")[0]
    return mark in ("-", "*", "+") or (mark.endswith((".", ")")) and mark[:-1].isdigit())


def _start(shape: int, line: str) -> tuple[str, int, bool, str]:
    """Return the arguments of the block that this line would start, and the line's words."""
    is_quoted = line.startswith(">")
    if is_quoted and shape != CODE:
        inner = line.lstrip("> ")
        shape = max(0, shape) + len(line) - len(inner)
        line = inner
    words = " ".join(line.split())
    if shape == CODE:
        return COMMANDS, 0, is_quoted, words.removeprefix("> ")
    if shape == HEADER:
        return PROPERTY, 0, False, words
    if is_heading(shape):
        return HEADING, -shape, False, words.lstrip("# ")
    kind = TEXT
    if words[:1].isalpha():
        pass  # every mark is a sign or a digit
    elif is_item(words):
        kind = ITEM
    elif words.startswith("|"):
        kind = TABLE_ROW
    elif words.startswith(("!!! ", ":::")) or (is_quoted and words.startswith("[!")):
        kind = CALLOUT
    elif not shape and _is_bold_line(words):
        return HEADING, _BOLD_LEVEL, False, words
    return kind, shape, is_quoted, words


def _summary(line: str) -> str:
    """Return the line without its tags."""
    first, *tagged = line.split("<")
    return (first + "".join(part.partition(">")[2] for part in tagged)).strip()


def _is_bold_line(words: str) -> bool:
    inner = words.removesuffix(":")
    if not (inner.startswith("**") and inner.endswith("**")) or "**" in inner[2:-2]:
        return False
    return not inner.endswith(".**") and len(inner.split()) <= _MAX_LABEL_WORDS


def _goes_on(above: Block, kind: str, is_quoted: bool, number: int) -> bool:
    last = above.last
    if number == last:
        return True  # a long line is stored in pieces
    if above.kind == COMMANDS:
        return kind == COMMANDS
    if number > last + 1 or (is_quoted and not above.is_quoted):
        return False
    return kind == TEXT and above.kind in (TEXT, ITEM)
