"""The cards of an Obsidian canvas (JSON Canvas 1.0): one shows a file, another holds Markdown."""

import json
import re
from collections.abc import Mapping
from typing import NamedTuple

from radar_hooks.core.decoding import decode
from radar_hooks.vault.writing import splice

_STRING = r'"[^"\\]*(?:\\.[^"\\]*)*"'
# Other strings are matched too, so that nothing inside one passes for a key.
_MEMBER = re.compile(rf'"(?P<key>file|text)"\s*:\s*(?P<value>{_STRING})|{_STRING}')


class Card(NamedTuple):
    is_file: bool
    value: str  # a path from the top of the vault, or Markdown
    line: int  # counted from 0
    start: int  # of the value as it is written
    end: int


def cards(data: bytes) -> list[Card]:
    """Raise ValueError if the file is no JSON."""
    raw = decode(data).raw
    if raw.strip():  # a new canvas is an empty file
        json.loads(raw)
    found = []
    line = counted = 0
    for member in _MEMBER.finditer(raw):
        if member["key"]:
            start, end = member.span("value")
            line += raw.count("\n", counted, start)
            counted = start
            value = json.loads(member["value"])
            found.append(Card(member["key"] == "file", value, line, start, end))
    return found


def rewritten(path: str, data: bytes | None, values: Mapping[Card, str]) -> bytes:
    """Give these cards other values, and change no other byte."""

    def edit(raw: str, newline: str) -> str:
        pieces = []
        place = 0
        for card in sorted(values, key=lambda card: card.start):
            pieces += [raw[place : card.start], json.dumps(values[card], ensure_ascii=False)]
            place = card.end
        return "".join(pieces) + raw[place:]

    return splice.apply(path, data, edit)
