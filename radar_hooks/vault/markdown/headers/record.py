"""What a header holds, and the lines that mark one. Callers take these from `header`."""

from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from radar_hooks.core import lazy_re

MAX_CHARS = 200_000
MAX_DEPTH = 20
KEY_LINE = lazy_re.compile(r"^([^\W\d][\w -]{0,60}?)[ \t]*:(?:[ \t]+(.*?))?[ \t]*$")

_LINE_END = r"(?:\r\n|\r|\n)"
_OPENING = rf"\A(?:[ \t]*{_LINE_END})*---[ \t]*{_LINE_END}"
_CLOSING = rf"(?<=[\r\n])(?:---|\.\.\.)[ \t]*(?:{_LINE_END}|\Z)"
# The library's own boundary takes `----` for a fence, and swallows the blank lines after one.
FENCE = lazy_re.compile(f"{_OPENING}|{_CLOSING}")


class Syntax(Enum):
    YAML = "a YAML header"
    TOML = "a TOML header"
    LOGSEQ = "Logseq properties"


class Bare(str):
    """A value that its writer meant as YAML reads it: a number, or true or false."""


@dataclass
class Header:
    values: dict[str, Any] = field(default_factory=dict)  # by lower-case key
    start: int = 0  # offsets of the YAML between the fences
    end: int = 0
    body_start: int = 0  # 0 without a header
    problem: str = ""
    syntax: Syntax = Syntax.YAML
    spelled: dict[str, Any] = field(default_factory=dict)  # YAML's values, by key as written

    def text(self, *keys: str) -> str:
        """Return the text under the first of these keys that holds any."""
        for key in keys:
            value = self.values.get(key)
            if isinstance(value, str) and value.strip():
                return value.strip()
        return ""

    def texts(self, *keys: str) -> list[str]:
        """Return all entries under these keys, whether written as a list or with commas."""
        entries = []
        for key in keys:
            value = self.values.get(key)
            if isinstance(value, str):
                entries += value.split(",")
            elif value:
                entries += flatten(value)
        return [entry.strip() for entry in entries if entry.strip()]

    def mappings(self, key: str) -> list[dict[str, Any]]:
        items = self.values.get(key)
        if not isinstance(items, list):
            items = [items]
        return [with_lower_keys(item) for item in items if isinstance(item, dict)]


def with_lower_keys(mapping: dict[str, Any]) -> dict[str, Any]:
    return {key.lower(): value for key, value in mapping.items()}


def flatten(value: object) -> list[str]:
    """Return every string in a value, however deeply it is nested."""
    if isinstance(value, str):
        return [value]
    if isinstance(value, dict):
        return flatten(list(value.values()))
    if isinstance(value, list | tuple):
        return [text for item in value for text in flatten(item)]
    return []
