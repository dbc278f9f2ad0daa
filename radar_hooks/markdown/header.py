"""Read a note's YAML header. Scalars stay strings, and a broken header gives up what it can."""

import re
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

import yaml
from frontmatter.default_handlers import YAMLHandler

from radar_hooks.base import lazy_re

MAX_CHARS = 200_000
MAX_DEPTH = 20
_UNCLOSED_CHARS = 2000  # how far a header without its closing line is read
# This loader keeps `no`, `1.10` and `12:30` as they are written.
LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
KEY_LINE = lazy_re.compile(r"^([^\W\d][\w -]{0,60}?)[ \t]*:(?:[ \t]+(.*?))?[ \t]*$")

_LINE_END = r"(?:\r\n|\r|\n)"
_OPENING = rf"\A(?:[ \t]*{_LINE_END})*---[ \t]*{_LINE_END}"
_CLOSING = rf"(?<=[\r\n])(?:---|\.\.\.)[ \t]*(?:{_LINE_END}|\Z)"
# The library's own boundary takes `----` for a fence, and swallows the blank lines after one.
_FENCE = lazy_re.compile(f"{_OPENING}|{_CLOSING}")
_HANDLER = YAMLHandler(fm_boundary=_FENCE)
_HEADING_BESIDE_BLANK_LINE = lazy_re.compile(r"^#.*\n\s*\n|^\s*\n#")


class Syntax(Enum):
    YAML = "a YAML header"
    TOML = "a TOML header"
    LOGSEQ = "Logseq properties"


@dataclass
class Header:
    values: dict[str, Any] = field(default_factory=dict)  # by lower-case key
    start: int = 0  # offsets of the YAML between the fences
    end: int = 0
    body_start: int = 0  # 0 without a header
    problem: str = ""
    syntax: Syntax = Syntax.YAML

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
            value = self.values.get(key, [])
            if isinstance(value, str):
                entries += value.split(",")
            else:
                entries += flatten(value)
        return [entry.strip() for entry in entries if entry.strip()]

    def mappings(self, key: str) -> list[dict[str, Any]]:
        items = self.values.get(key)
        if not isinstance(items, list):
            items = [items]
        return [_with_lower_keys(item) for item in items if isinstance(item, dict)]


def _with_lower_keys(mapping: dict[str, Any]) -> dict[str, Any]:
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


def parse(text: str) -> Header:
    text = text[:MAX_CHARS]
    opening = _FENCE.match(text)
    if not opening:
        return _unclosed(text)  # its first rule may be indented
    try:
        block, body = _HANDLER.split(text)
    except ValueError:
        return _unclosed(text)
    start = opening.end()
    header = Header(start=start, end=start + len(block), body_start=len(text) - len(body))
    try:
        loaded = _load(block)
    except (yaml.YAMLError, UnicodeError) as error:
        header.values = _salvage(block)
        if not header.values:
            return Header()
        header.problem = _describe(error, lines_above=text.count("\n", 0, start))
        return header
    if isinstance(loaded, dict):
        header.values = _with_lower_keys(loaded)
    elif loaded or _HEADING_BESIDE_BLANK_LINE.search(block):
        return Header()  # prose between two rules
    return header


def _load(block: str) -> Any:
    """Aliases are refused, since they can blow 300 bytes up to 28 MB."""
    depth = 0
    for event in yaml.parse(block, Loader=LOADER):
        if isinstance(event, yaml.AliasEvent):
            raise yaml.YAMLError("YAML aliases are not allowed")
        if isinstance(event, yaml.CollectionStartEvent):
            depth += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            depth -= 1
        if depth > MAX_DEPTH:
            raise yaml.YAMLError("it is nested too deeply")
    return _HANDLER.load(block, Loader=LOADER)


def _describe(error: Exception, lines_above: int) -> str:
    problem = getattr(error, "problem", None) or str(error).splitlines()[0]
    mark = getattr(error, "problem_mark", None)
    if mark:
        return f"{problem} in line {lines_above + mark.line + 1}"
    return problem


def _unclosed(text: str) -> Header:
    """A rule at the top is taken for a header only if a key follows it."""
    top = text[:_UNCLOSED_CHARS]
    lines = top.splitlines()
    if len(lines) < 2 or lines[0].strip() != "---" or not KEY_LINE.match(lines[1]):
        return Header()
    first_paragraph = top.split("\n\n")[0]
    return Header(_salvage(first_paragraph), problem="the closing --- is missing")


def _salvage(block: str) -> dict[str, Any]:
    """Read key by key, so that one bad line costs only itself."""
    values: dict[str, Any] = {}
    block = block.replace("\r\n", "\n").replace("\t", "  ")
    for part in re.split(r"\n(?=[^\s-])", block):
        line = KEY_LINE.match(part.partition("\n")[0])
        if not line:
            continue
        try:
            (value,) = _load(part).values()
        except (yaml.YAMLError, ValueError, AttributeError):
            value = (line[2] or "").strip("\"'")
        values[line[1].lower()] = value
    return values
