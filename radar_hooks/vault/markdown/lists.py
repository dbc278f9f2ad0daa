"""Read a list as people type it on one line: `a, b`, `[a, "b, c"]` or `[[a]], [[b]]`."""

import contextlib
import json
import re
from typing import NamedTuple

from radar_hooks.core import lazy_re

_LINK = r"\[\[[^\[\]]*\]\]"
_QUOTED = r""""(?:[^"\\]|\\.)*"|'(?:[^']|'')*'|[“„][^“”]*[“”]|‘[^’]*’"""
# A comma inside brackets of any sort belongs to the item.
_PLAIN = rf"(?:{_LINK}|\[[^\[\]]*\]|\([^()]*\)|\{{[^{{}}]*\}}|[^,])*"
_ITEM = lazy_re.compile(rf"\s*(?:(?P<quoted>{_QUOTED})\s*|(?P<plain>{_PLAIN}))(?:,|\Z)")
_BRACKETED = lazy_re.compile(rf"\[(?:{_QUOTED}|{_LINK}|\[[^\[\]]*\]|[^\[\]])*+\]")


class Item(NamedTuple):
    text: str
    quoted: bool


def is_bracketed(line: str) -> bool:
    """Say whether one pair of brackets holds the whole line. Those of a `[[link]]` do not count."""
    return bool(_BRACKETED.fullmatch(line)) and not re.fullmatch(_LINK, line)


def items(line: str) -> list[Item]:
    if is_bracketed(line):
        line = line[1:-1]
    found = []
    for match in _ITEM.finditer(line):
        if match["quoted"]:
            found.append(Item(_unquoted(match["quoted"]).strip(), quoted=True))
        else:
            found.append(Item(match["plain"].strip(), quoted=False))
    return [item for item in found if item.text]


def _unquoted(text: str) -> str:
    if text.startswith("'"):
        return text[1:-1].replace("''", "'")
    with contextlib.suppress(ValueError):
        unescaped: str = json.loads(text)
        if unescaped.isprintable():  # "C:\temp" holds no tab
            return unescaped
    return text[1:-1]
