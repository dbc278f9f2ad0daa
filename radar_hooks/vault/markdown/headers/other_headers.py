"""Read the headers of other tools: TOML between `+++` lines, and Logseq's page properties.

We never write into them. They count only at the very top, so nothing may be put above them.
Obsidian's Dataview fields look like Logseq's properties, but count anywhere and are no header.
"""

import re
from datetime import datetime
from typing import Any

from radar_hooks.core import lazy_re
from radar_hooks.vault.markdown import lists, marks
from radar_hooks.vault.markdown.headers import header
from radar_hooks.vault.markdown.headers.header import Bare, Header, Syntax

_END = r"(?:\r\n|\r|\n|\Z)"
_BLANK_LINES = r"(?:[ \t]*[\r\n])*+"
_TOML_OPENING = rf"{_BLANK_LINES}\+\+\+[ \t]*{_END}"
_TOML = lazy_re.compile(rf"{_TOML_OPENING}(?P<block>.*?)(?<=[\r\n])\+\+\+[ \t]*{_END}", re.DOTALL)
_UNCLOSED_TOML = lazy_re.compile(rf"{_TOML_OPENING}(?P<block>(?:[\w.-]+ *=[^\r\n]*{_END})+)")
_PROPERTY = rf"[^\s:`#>*\[-][^\s:]*::(?:[ \t][^\r\n]*)?{_END}"
# Logseq writes the properties bare, or as the page's first bullet.
_PROPERTIES = lazy_re.compile(rf"{_BLANK_LINES}(?P<block>(?:- )?{_PROPERTY}(?:[ \t]*{_PROPERTY})*)")
_LIST_PROPERTIES = ("tags", "alias", "aliases")
_PAGE_REFERENCE = lazy_re.compile(r"#?\[\[(.*)\]\]")
_LOGSEQ_KEYS = {"title", "alias", "public", "filters", "exclude-from-graph-view"}
# A bullet or its continuation, or a notice of ours. Logseq writes TODO in place of a check box.
_OUTLINE_LINE = lazy_re.compile(r"-(?! \[.\] )(?:\s|$)|[ \t>]")


def of_note(text: str) -> Header:
    """Return a whole note's header. Unlike `parse_any`, this takes Dataview fields for text."""
    found = parse_any(text)
    if found.syntax is not Syntax.LOGSEQ or found.values.keys() & _LOGSEQ_KEYS:
        return found
    if _is_outline(text[found.body_start :]):
        return found
    return Header()


def _is_outline(body: str) -> bool:
    """Tell whether all is in bullets, as on a Logseq page. What we appended does not count."""
    above, entry_mark, _ = body.partition(marks.start_of(marks.ENTRY))
    lines = [line for line in above.splitlines() if line.strip()]
    if entry_mark:
        del lines[-1:]  # the entry's byline
        if lines and lines[-1].startswith("#"):
            del lines[-1]  # the heading that came with the entry
    return all(_OUTLINE_LINE.match(line) for line in lines)


def parse_any(text: str) -> Header:
    """Return the header at the top of the text, whichever syntax it has."""
    text = text[: header.MAX_CHARS]
    syntax = Syntax.TOML
    match = _TOML.match(text) or _UNCLOSED_TOML.match(text)
    if not match:
        syntax = Syntax.LOGSEQ
        match = _PROPERTIES.match(text)
    if not match:
        return header.parse(text)
    values = {key.lower(): value for key, value in as_written(match["block"], syntax).items()}
    return Header(values, match.start("block"), match.end("block"), match.end(), syntax=syntax)


def as_written(block: str, syntax: Syntax) -> dict[str, Any]:
    """Return the values under their keys as those are spelled."""
    lines = re.split(r"\r\n|\r|\n", block)
    if syntax is Syntax.LOGSEQ:
        return _properties(lines)
    return {key: _as_text(value) for key, value in _toml(lines).items()}


def _toml(lines: list[str]) -> dict[str, Any]:
    import tomllib  # slow, and few notes have such a header

    try:
        return tomllib.loads("\n".join(lines))
    except (ValueError, RecursionError):
        if len(lines) == 1:
            return {}
    # One bad line costs only itself.
    values: dict[str, Any] = {}
    for line in lines:
        if line.startswith("["):
            break  # the keys below are a table's
        values |= _toml([line])
    return values


def _as_text(value: object, depth: int = 0) -> object:
    """Turn scalars into strings, as they are in a YAML header."""
    if depth >= header.MAX_DEPTH:
        return ""
    if isinstance(value, dict):
        return {key: _as_text(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [_as_text(item, depth + 1) for item in value]
    if isinstance(value, bool | int | float):
        return Bare(str(value).lower())
    if isinstance(value, datetime):
        return value.isoformat().replace("+00:00", "Z")
    return str(value)


def _properties(lines: list[str]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for line in filter(None, lines):
        key, _, value = line.lstrip("- \t").partition("::")
        values[key] = value.strip()
        if key.lower() in _LIST_PROPERTIES:
            values[key] = [
                _PAGE_REFERENCE.sub(r"\1", item.text) for item in lists.items(value.strip())
            ]
    return values
