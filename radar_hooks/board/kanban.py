"""Read a board in the Obsidian Kanban plugin's format: lanes are headings, cards are list items."""

import hashlib
import itertools
import re
import unicodedata
from dataclasses import dataclass, field

from radar_hooks.vault import header, markdown

OPEN, DOING, DONE, ARCHIVE = "open", "doing", "done", "archive"
_ROLES = {
    OPEN: "open|offen|to ?do|todos|backlog|zu erledigen|zu tun|aufgaben|neu|new|next|ready|geplant",
    DOING: "doing|in progress|wip|active|in arbeit|in bearbeitung|läuft|laufend|aktiv",
    DONE: "done|completed?|finished|erledigt|fertig|fertiggestellt|abgeschlossen",
}
ITEM = re.compile(r"(?P<bullet>[-*+]|\d+[.)])[ \t]+(?:\[(?P<box>.)\](?:[ \t]+|$))?(?P<text>.*?)\s*$")
DETAIL = re.compile(r"[ \t]+(?:[-*] )?([\w-]+)::[ \t]*(.*?)\s*$")
_LANE = re.compile(r"(#{1,6})[ \t]+(.*?)(?:\s*\((\d+)\))?\s*$")
_ID = re.compile(r"\s*\^([A-Za-z0-9-]+)$")
_FOR = re.compile(r"(?<!\S)#(?:for|für|fuer)/([\w.-]+)", re.IGNORECASE)
_CLAIM = re.compile(r"(\S+)(?: \((.*?)\))?(?: (\S+))?")
_COMPLETE = ("**complete**", "**fertiggestellt**")
_RULE = re.compile(r"(?:\*{3,}|-{3,}|_{3,})\s*$")


@dataclass
class Lane:
    name: str
    level: int
    limit: int
    start: int  # its heading's line, counted from 0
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

    @property
    def head(self) -> re.Match[str]:
        match = ITEM.match(self.lines[0])
        assert match
        return match

    @property
    def own_id(self) -> str:
        return found[1] if (found := _ID.search(self.head["text"])) else ""

    @property
    def title(self) -> str:
        return " ".join(_FOR.sub("", _ID.sub("", self.head["text"])).split())

    @property
    def machine(self) -> str:
        return found[1] if (found := _FOR.search(self.head["text"])) else self.detail("for")

    @property
    def is_done(self) -> bool:
        return self.lane.role in (DONE, ARCHIVE) or self.head["box"] in ("x", "X")

    def details(self, key: str) -> list[str]:
        return [match[2] for match in map(DETAIL.match, self.lines[1:]) if match and match[1].lower() == key]

    def detail(self, key: str) -> str:
        return "".join(self.details(key)[:1])

    @property
    def claims(self) -> list[tuple[str, str, str]]:
        """Machine, actor and time. There is more than one only after a sync tool merged two."""
        matches = filter(None, map(_CLAIM.match, self.details("claimed-by")))
        return [(match[1], match[2] or "", match[3] or "") for match in matches]


class Board:
    def __init__(self, raw: str) -> None:
        self.lines = markdown.split_lines(raw)
        self.first = len(markdown.split_lines(raw[: header.parse(raw).body_start]))
        settings = (n for n, line in enumerate(self.lines) if line.startswith("%% kanban:settings") and n >= self.first)
        self.end = next(settings, len(self.lines))
        self.lanes: list[Lane] = []
        self._read()
        self.cards = [card for lane in self.lanes for card in lane.cards]
        self._name_cards()

    def _read(self) -> None:
        # A fence inside a card is indented and ends with the card; only others can hide a heading.
        outer = [
            "\n" if line[:1] in " \t" and self._in_card(n) else line for n, line in enumerate(self.lines[: self.end])
        ]
        for number in markdown.prose(outer, self.first):
            line = outer[number]
            if heading := _LANE.match(line):
                self._start_lane(Lane(heading[2], len(heading[1]), int(heading[3] or 0), number, self.end))
            elif self.lanes and line.strip().lower() in _COMPLETE:
                self.lanes[-1].role = self.lanes[-1].role if self.lanes[-1].role == ARCHIVE else DONE
            elif self.lanes and ITEM.match(line) and line.strip(" \t\r\n*-_"):
                self.lanes[-1].cards.append(Card(self.lanes[-1], number, self._card_lines(number)))

    def _in_card(self, number: int) -> bool:
        above = (line for line in reversed(self.lines[max(0, number - 200) : number]) if line[:1] not in " \t\r\n")
        return bool(ITEM.match(next(above, "")))

    def _start_lane(self, lane: Lane) -> None:
        words = " ".join(re.findall(r"\w+", unicodedata.normalize("NFC", lane.name).lower()))
        lane.role = next((role for role, names in _ROLES.items() if re.fullmatch(names, words)), "")
        above = next((n for n in reversed(range(self.first, lane.start)) if self.lines[n].strip()), None)
        ruled = above is not None and _RULE.match(self.lines[above])
        if words in ("archive", "archiv"):
            lane.role = ARCHIVE
        if self.lanes:
            self.lanes[-1].end = above if ruled and above is not None else lane.start
        self.lanes.append(lane)

    def _card_lines(self, start: int) -> list[str]:
        end = start + 1
        for number in range(start + 1, self.end):
            if self.lines[number].strip():
                if self.lines[number][0] not in " \t":
                    break
                end = number + 1
        return self.lines[start:end]

    def _name_cards(self) -> None:
        """A card without an id gets one from its title, the same on every machine."""
        taken = {card.own_id for card in self.cards}
        for card in self.cards:
            options = (
                hashlib.sha256(f"{card.title} {n}".encode(errors="replace")).hexdigest()[:5] for n in itertools.count()
            )
            card.id = card.own_id or next(option for option in options if option not in taken)
            taken.add(card.id)

    def lane_for(self, role: str) -> Lane | None:
        lanes = [lane for lane in self.lanes if lane.role == role]
        if role == OPEN and not lanes:
            titled = len(self.lanes) > 1 and self.lanes[0].level < self.lanes[1].level
            lanes = [lane for lane in self.lanes[titled:] if not lane.role]
        return lanes[0] if lanes else None
