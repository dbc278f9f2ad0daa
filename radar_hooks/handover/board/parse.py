"""Read a board in the Obsidian Kanban plugin's format: lanes are headings, cards are list items."""

import hashlib
import itertools
import re
from collections.abc import Iterator

from radar_hooks.handover.board import roles
from radar_hooks.handover.board.card import ITEM, Card, Lane, name_and_limit
from radar_hooks.vault.markdown import blocks, comments
from radar_hooks.vault.markdown.headers import header

# On a Mac, the key that types # turns the next space into a non-breaking one.
_HEADING = re.compile(r"(#{1,6})[ \t\xa0]+(.*)")
_UNDERLINE = re.compile(r"(?:={3,}|-{3,})\s*$")
_UNDERLINE_LEVELS = {"=": 1, "-": 2}
_BLOCK = re.compile(r"\s*(?:#{1,6}\s|```|~~~|%%|[>|<]|(?:[*_=-] *+){3,}\s*$)")
_RULE = re.compile(r"(?:\*{3,}|-{3,}|_{3,})\s*$")
_DERIVED_ID = re.compile(r"[0-9a-f]{5}")
_CLOSING = re.compile(r"```|~~~|%%|-->")
# A ticked card with an id, above another card. Without it, every other line means what it meant.
_TICKED = re.compile(
    r"^[-*+] \[[xX]\] [^\r\n]*\^([A-Za-z0-9-]+)[ \t]*\r?\n"
    r"(?:(?:[ \t][^\r\n]*)?\r?\n)*(?=[-*+] \[.\] )",
    re.MULTILINE,
)


def _depth(line: str) -> int:
    wide = line.expandtabs(4)
    return len(wide) - len(wide.lstrip(" "))


def _ids_for(title: str) -> Iterator[str]:
    for number in itertools.count():
        yield hashlib.sha256(f"{title} {number}".encode(errors="replace")).hexdigest()[:5]


def is_prose(line: str) -> bool:
    """Directly under a card, such a line continues it."""
    return bool(line.strip()) and not (
        ITEM.match(line) or _BLOCK.match(line) or roles.marks_complete(line)
    )


def _mark_complete(lane: Lane) -> None:
    """As in the plugin, the marker counts only above the cards."""
    if not lane.cards and lane.role != roles.ARCHIVE:
        lane.role = roles.DONE
        lane.role_is_loose = False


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
            elif self.lanes and roles.marks_complete(line):
                _mark_complete(self.lanes[-1])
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
        if number > self.first and (not lane.role or lane.role_is_loose):
            above = self.lines[number - 1]
            if above.strip() and not _BLOCK.match(above):
                return None  # the last line of a card or paragraph, and then a rule
        return lane

    def _lane(self, title: str, level: int, start: int, body: int) -> Lane:
        name, limit = name_and_limit(title)
        lane = Lane(name, level, limit, start, body, self.end, roles.by_name(name))
        if not lane.role:
            lane.role = roles.before_subtitle(name)
            lane.role_is_loose = bool(lane.role)
        return lane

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
                if roles.names_archive(lane.name):
                    lane.role = roles.ARCHIVE
        self.lanes.append(lane)

    def _inherit_roles(self) -> None:
        """`### May` under `## Done` is done too. A title like `# Todo` hands nothing down."""
        if len(self.lanes) > 1:
            top, *rest = self.lanes
            is_title = not top.cards and all(top.level < lane.level for lane in rest)
            if is_title and (top.role_is_loose or any(lane.role for lane in rest)):
                top.role = ""
        parents: list[Lane] = []
        for lane in self.lanes:
            parents = [parent for parent in parents if parent.level < lane.level]
            if parents and parents[-1].role and (not lane.role or lane.role_is_loose):
                lane.role = parents[-1].role
                lane.role_is_loose = parents[-1].role_is_loose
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
        fitting = [lane for lane in self.lanes if lane.role == role]
        if fitting:
            return min(fitting, key=lambda lane: lane.role_is_loose)
        if role != roles.OPEN:
            return None
        lanes = self.lanes
        if len(lanes) > 1 and lanes[0].level < lanes[1].level:
            lanes = lanes[1:]  # the first heading is the board's title
        for lane in lanes:
            if not lane.role:
                return lane
        return None
