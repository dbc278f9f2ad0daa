"""A lane and a card, and what a card's lines say."""

import hashlib
import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from radar_hooks.handover.board import roles
from radar_hooks.vault.markdown import comments

# Texts end at their last visible character.
# A lazy match would go over each run of spaces once for every space.
ITEM = re.compile(
    r"(?P<margin>[ \t]*)(?P<bullet>[-*+]|\d+[.)])[ \t\xa0]+"
    r"(?:\[(?P<box>.)\](?:[ \t\xa0]+|$))?(?P<text>(?:.*\S)?)\s*$"
)
DETAIL = re.compile(r"[ \t]+(?:[-*] )?([\w-]+)::[ \t]*((?:.*\S)?)\s*$")
_ID = re.compile(r"\^([A-Za-z0-9-]+)$")
FOR_TAG = re.compile(r"(?<!\S)#(?:for|für|fuer)/([\w.-]+)", re.IGNORECASE)
_LIMIT = re.compile(r"\((\d{1,9})\)$")
_CLAIM = re.compile(r"(\S+)(?: \((.*?)\))?(?: (\S+))?")
SIGNED_KEYS = ("added-by", "taken-from", "claimed-by", "done-by", "reopened-by")
LOST_CLAIM = "lost-claim"  # a claim that gave way to another in a merge
_TEXT_KEYS = ("finding", "done-when", "project", "for", "note", "result")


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
    role_is_loose: bool = False  # only the name without its subtitle says it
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

    def has_id(self, given: str) -> bool:
        """People also write an id in another case, or as a block link."""
        return self.id.lower() == given.lstrip("^").lower()

    @cached_property
    def written_title(self) -> str:
        """The title with its comments, since a card's id may be derived from it."""
        return " ".join(FOR_TAG.sub("", _ID.sub("", self.head["text"])).split())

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
        tag = FOR_TAG.search(self.head["text"])
        if tag:
            return tag[1]
        return self.detail("for")

    @property
    def is_done(self) -> bool:
        return self.lane.role in roles.FINISHED or self.head["box"] in ("x", "X")

    @property
    def version(self) -> str:
        """It changes with the card's lane and words, but not when the plugin indents it anew."""
        words = [self.head["box"] or "", *self.head["text"].split()]
        for line in self.lines[1:]:
            words += line.split()
        content = f"{self.lane.name}\n{self.lane.role}\n{' '.join(words)}"
        return hashlib.sha256(content.encode(errors="replace")).hexdigest()[:12]

    @property
    def free_lines(self) -> list[str]:
        """What stands under the title, without comments and without the lines that we write."""
        return [line for line in self._visible[1:] if not _is_ours(detail_key(line))]

    def details(self, key: str) -> list[str]:
        return [
            match[2]
            for match in map(DETAIL.match, self._visible[1:])
            if match and match[1].lower() == key
        ]

    def detail(self, key: str) -> str:
        return "".join(self.details(key)[:1])

    @property
    def projects(self) -> list[str]:
        """By hand, it may name several, and each as a link. A name may hold a comma too."""
        given = re.sub(r"[|#][^\[\]]*\]\]|\[\[|\]\]", ",", self.detail("project"))
        names = dict.fromkeys(name.strip() for name in [given, *given.split(",")])
        return [name for name in names if any(map(str.isalnum, name))]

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


def name_and_limit(title: str) -> tuple[str, int]:
    """Split a lane's title, such as "Doing (3)". The limit is 0 if there is none."""
    name = title.rstrip()
    limited = _LIMIT.search(name)
    if not limited:
        return name, 0
    return name[: limited.start()].rstrip(), int(limited[1])


def _is_ours(key: str) -> bool:
    return key.removeprefix("earlier-") in (*SIGNED_KEYS, *_TEXT_KEYS, LOST_CLAIM)


def detail_key(line: str) -> str:
    """Return the key of a `key:: value` line in lower case, or "" for any other line."""
    match = DETAIL.match(line)
    if not match:
        return ""
    return match[1].lower()
