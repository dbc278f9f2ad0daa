"""Read a board in the Obsidian Kanban plugin's format: lanes are headings, cards are list items."""

import hashlib
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from radar_hooks.base import folding
from radar_hooks.markdown import blocks, comments, header

OPEN = "open"
DOING = "doing"
DONE = "done"
ARCHIVE = "archive"
FINISHED = (DONE, ARCHIVE)
_ROLES = {
    OPEN: "open|offen|to ?do|todos|backlog|zu erledigen|zu tun|aufgaben|neu|new|next|ready|geplant",
    DOING: "doing|in progress|wip|active|in arbeit|in bearbeitung|läuft|laufend|aktiv",
    DONE: "done|completed?|finished|erledigt|fertig|fertiggestellt|abgeschlossen",
    ARCHIVE: "archive?",
}
# Texts end at their last visible character.
# A lazy match would go over each run of spaces once for every space.
ITEM = re.compile(
    r"(?P<margin>[ \t]*)(?P<bullet>[-*+]|\d+[.)])[ \t]+"
    r"(?:\[(?P<box>.)\](?:[ \t]+|$))?(?P<text>(?:.*\S)?)\s*$"
)
DETAIL = re.compile(r"[ \t]+(?:[-*] )?([\w-]+)::[ \t]*((?:.*\S)?)\s*$")
_ID = re.compile(r"\^([A-Za-z0-9-]+)$")
_FOR = re.compile(r"(?<!\S)#(?:for|für|fuer)/([\w.-]+)", re.IGNORECASE)
_CLAIM = re.compile(r"(\S+)(?: \((.*?)\))?(?: (\S+))?")
_HEADING = re.compile(r"(#{1,6})[ \t]+(.*)")
_UNDERLINE = re.compile(r"(?:={3,}|-{3,})\s*$")
_UNDERLINE_LEVELS = {"=": 1, "-": 2}
_LIMIT = re.compile(r"\((\d{1,9})\)$")
_BLOCK = re.compile(r"\s*(?:#{1,6}\s|```|~~~|%%|[>|<]|(?:[*_=-] *+){3,}\s*$)")
_COMPLETE = ("**complete**", "**fertiggestellt**")
_RULE = re.compile(r"(?:\*{3,}|-{3,}|_{3,})\s*$")
_DERIVED_ID = re.compile(r"[0-9a-f]{5}")
_CLOSING = re.compile(r"```|~~~|%%|-->")
# A ticked card with an id, above another card. Without it, every other line means what it meant.
_TICKED = re.compile(
    r"^[-*+] \[[xX]\] [^\r\n]*\^([A-Za-z0-9-]+)[ \t]*\r?\n"
    r"(?:(?:[ \t][^\r\n]*)?\r?\n)*(?=[-*+] \[.\] )",
    re.MULTILINE,
)


class Signature(NamedTuple):
    machine: str
    actor: str
    at: str


@dataclass
class Lane:
    name: str
    level: int
    limit: int
    start: int  # its heading's line, counted from 0
    body: int  # the first line under the heading
    end: int = 0
    role: str = ""
    cards: list["Card"] = field(default_factory=list)


@dataclass
class Card:
    lane: Lane = field(repr=False, compare=False)
    start: int
    lines: list[str]
    id: str = ""

    @property
    def end(self) -> int:
        return self.start + len(self.lines)

    @cached_property
    def head(self) -> re.Match[str]:
        match = ITEM.match(self.lines[0])
        assert match
        return match

    @property
    def margin(self) -> str:
        return self.head["margin"]

    @cached_property
    def own_id(self) -> str:
        found = _ID.search(self.head["text"])
        if not found:
            return ""
        return found[1]

    @cached_property
    def written_title(self) -> str:
        """The title with its comments, since a card's id may be derived from it."""
        return " ".join(_FOR.sub("", _ID.sub("", self.head["text"])).split())

    @property
    def title(self) -> str:
        return " ".join(comments.strip(self.written_title).split())

    @cached_property
    def _visible(self) -> list[str]:
        """Its lines without comments. One that is never closed hides only the rest of its line."""
        scan = comments.scan(self.lines)
        if not scan.closer:
            return scan.lines
        return [f"\t{comments.strip(line.lstrip())}" for line in self.lines]

    @property
    def machine(self) -> str:
        tag = _FOR.search(self.head["text"])
        if tag:
            return tag[1]
        return self.detail("for")

    @property
    def is_done(self) -> bool:
        return self.lane.role in FINISHED or self.head["box"] in ("x", "X")

    def details(self, key: str) -> list[str]:
        return [
            match[2]
            for match in map(DETAIL.match, self._visible[1:])
            if match and match[1].lower() == key
        ]

    def detail(self, key: str) -> str:
        return "".join(self.details(key)[:1])

    def signatures(self, key: str) -> list[Signature]:
        matches = [_CLAIM.match(detail) for detail in self.details(key)]
        return [Signature(*match.groups(default="")) for match in matches if match]

    @property
    def reopened_by_hand(self) -> bool:
        """It is open, but still carries the signatures and the result of its last round."""
        return not self.is_done and bool(self.details("done-by"))

    @property
    def claims(self) -> list[Signature]:
        """There is more than one only after a sync tool merged two."""
        if self.reopened_by_hand:
            return []
        return self.signatures("claimed-by")


def _words(name: str) -> str:
    return " ".join(re.findall(r"\w+", folding.compose(name).lower()))


def _role(name: str) -> str:
    words = _words(name)
    for role, pattern in _ROLES.items():
        if re.fullmatch(pattern, words):
            return role
    return ""


def _depth(line: str) -> int:
    wide = line.expandtabs(4)
    return len(wide) - len(wide.lstrip(" "))


def _ids_for(title: str) -> Iterator[str]:
    for number in itertools.count():
        yield hashlib.sha256(f"{title} {number}".encode(errors="replace")).hexdigest()[:5]


def is_prose(line: str) -> bool:
    """Directly under a card, such a line continues it."""
    return bool(line.strip()) and not (
        ITEM.match(line) or _BLOCK.match(line) or line.strip().lower() in _COMPLETE
    )


def detail_key(line: str) -> str:
    """Return the key of a `key:: value` line in lower case, or "" for any other line."""
    match = DETAIL.match(line)
    if not match:
        return ""
    return match[1].lower()


class Board:
    """With `live`, most done cards are passed over unparsed. Such a board is only for reading."""

    def __init__(self, raw: str, live: bool = False) -> None:
        self.passed_over: list[str] = []  # their ids
        if live:
            raw = _TICKED.sub(self._pass_over, raw)
        self.lines = blocks.split_lines(raw)
        self.first = len(blocks.split_lines(raw[: header.parse(raw).body_start]))
        self.end = self._settings_line()
        self.lanes: list[Lane] = []
        self._read()
        self._inherit_roles()
        self.cards = [card for lane in self.lanes for card in lane.cards]
        self._name_cards()
        self.merge_line = 0  # where merge marks start in the file
        self.other_side: Board | None = None  # the second version between such marks
        if live:
            self.passed_over += [card.id for card in self.cards if card.is_done]
            self.cards = [card for card in self.cards if not card.is_done]

    def line(self, number: int) -> str:
        """Return a line, or "" past the end of the file."""
        if number < len(self.lines):
            return self.lines[number]
        return ""

    def _settings_line(self) -> int:
        for number in range(self.first, len(self.lines)):
            if self.lines[number].startswith("%% kanban:settings"):
                return number
        return len(self.lines)

    def _pass_over(self, card: re.Match[str]) -> str:
        if _CLOSING.search(card[0]):
            return card[0]  # it may close a fence or comment that was opened above it
        if _DERIVED_ID.fullmatch(card[1]):
            return card[0]  # it may decide which id a card of the same title gets
        self.passed_over.append(card[1])
        return ""

    def _read(self) -> None:
        outer = self.lines[: self.end]
        unclosed: set[str] = set()
        for number, fence in blocks.fences(outer, self.first):
            line = outer[number]
            if fence or not line.strip():
                continue
            if line.lstrip().startswith(("%%", "<!--")):
                end = self._comment_end(number, unclosed)
                outer[number + 1 : end] = ["\n"] * (end - number - 1)
                continue
            lane = self._lane_at(number)
            if lane:
                self._start_lane(lane)
            elif self.lanes and line.strip().lower() in _COMPLETE:
                if self.lanes[-1].role != ARCHIVE:
                    self.lanes[-1].role = DONE
            elif self.lanes and ITEM.match(line) and line.strip(" \t\r\n*-_"):
                card = Card(self.lanes[-1], number, self._card_lines(number))
                self.lanes[-1].cards.append(card)
                # A fence inside a card ends with the card; only others can hide a heading.
                outer[number + 1 : card.end] = ["\n"] * (len(card.lines) - 1)

    def _comment_end(self, start: int, unclosed: set[str]) -> int:
        """Find the line after a comment between cards. One that is never closed hides no card."""
        closer = comments.scan([self.lines[start].lstrip()]).closer
        if closer and closer not in unclosed:
            for number in range(start + 1, self.end):
                if closer in self.lines[number]:
                    return number + 1
            unclosed.add(closer)
        return start + 1

    def _lane_at(self, number: int) -> Lane | None:
        line = self.lines[number]
        heading = _HEADING.match(line)
        if heading:
            return self._lane(heading[2], level=len(heading[1]), start=number, body=number + 1)
        below = self.line(number + 1)
        if not _UNDERLINE.match(below) or not is_prose(line) or _depth(line):
            return None
        lane = self._lane(line, level=_UNDERLINE_LEVELS[below[0]], start=number, body=number + 2)
        if number > self.first and not lane.role:
            above = self.lines[number - 1]
            if above.strip() and not _BLOCK.match(above):
                return None  # the last line of a card or paragraph, and then a rule
        return lane

    def _lane(self, title: str, level: int, start: int, body: int) -> Lane:
        name = title.rstrip()
        limit = 0
        limited = _LIMIT.search(name)
        if limited:
            name = name[: limited.start()].rstrip()
            limit = int(limited[1])
        return Lane(name, level, limit, start, body, self.end, _role(name))

    def _start_lane(self, lane: Lane) -> None:
        """End the lane before, above the rule if there is one between the two."""
        if self.lanes:
            before = self.lanes[-1]
            before.end = lane.start
            last_text = lane.start - 1
            while last_text >= before.body and not self.lines[last_text].strip():
                last_text -= 1
            if last_text >= before.body and _RULE.match(self.lines[last_text]):
                before.end = last_text
        self.lanes.append(lane)

    def _inherit_roles(self) -> None:
        """`### May` under `## Done` is done too. A title like `# Todo` hands nothing down."""
        if len(self.lanes) > 1:
            top, *rest = self.lanes
            is_title = not top.cards and all(top.level < lane.level for lane in rest)
            if is_title and any(lane.role for lane in rest):
                top.role = ""
        parents: list[Lane] = []
        for lane in self.lanes:
            parents = [parent for parent in parents if parent.level < lane.level]
            if parents and not lane.role:
                lane.role = parents[-1].role
            parents.append(lane)

    def _card_lines(self, start: int) -> list[str]:
        margin = _depth(self.lines[start])
        end = start + 1
        for number in range(start + 1, self.end):
            line = self.lines[number]
            if not line.strip():
                continue
            if _depth(line) <= margin:
                continues_text = number == end and is_prose(line) and not self._lane_at(number)
                if not continues_text:
                    break
            end = number + 1
        return self.lines[start:end]

    def _name_cards(self) -> None:
        """A card without an id gets one from its title, the same on every machine."""
        taken = {card.own_id for card in self.cards}
        unused: dict[str, Iterator[str]] = {}  # cards of one title go on where the last one stopped
        for card in self.cards:
            card.id = card.own_id
            if not card.id:
                options = unused.setdefault(card.written_title, _ids_for(card.written_title))
                card.id = next(option for option in options if option not in taken)
                taken.add(card.id)

    def lane_for(self, role: str) -> Lane | None:
        for lane in self.lanes:
            if lane.role == role:
                return lane
        if role != OPEN:
            return None
        lanes = self.lanes
        if len(lanes) > 1 and lanes[0].level < lanes[1].level:
            lanes = lanes[1:]  # the first heading is the board's title
        for lane in lanes:
            if not lane.role:
                return lane
        return None
