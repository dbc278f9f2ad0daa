"""Text that brings a header of its own. The note has one header, and no key's text is lost."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

import yaml

from radar_hooks.base import lazy_re
from radar_hooks.markdown import header, header_text, other_headers
from radar_hooks.markdown.header import Syntax
from radar_hooks.notes import checks
from radar_hooks.vault import splice

# A header that grew too long to be read would lose its `generated` with the rest.
_MAX_CHARS = 10_000
_KEY = lazy_re.compile(r"\w[\w .-]{0,59}")
_NOT_TEXT = lazy_re.compile(r"true|false|null|-?\d+(?:\.\d+)?")
_WORD = lazy_re.compile(r"[^\W_]+")


@dataclass
class Text:
    body: str
    block: str = ""  # the header as it was typed, without its fences
    values: dict[str, Any] = field(default_factory=dict)  # by key as it was spelled


@dataclass
class Merged:
    values: dict[str, Any]  # the keys that join the note's header
    body: str
    warnings: list[str]


def split(text: str, properties: bool = True) -> Text:
    """Take the header off. Without `properties`, lines like `key:: value` are ordinary text."""
    found = other_headers.parse_any(text)
    if not found.body_start or (found.syntax is Syntax.LOGSEQ and not properties):
        return Text(text)
    block = text[found.start : found.end]
    body = text[found.body_start :].lstrip("\n")
    if len(block) > _MAX_CHARS:
        return Text(body, block)
    if found.syntax is not Syntax.YAML:
        return Text(body, block, other_headers.as_written(block, found.syntax))
    if found.problem or not found.values:
        return Text(body, block, found.values)
    return Text(body, block, _typed(yaml.compose(block, Loader=header.LOADER)))


def _typed(node: Any) -> Any:
    """Keep `draft: true` apart from `draft: "true"`."""
    if isinstance(node, yaml.MappingNode):
        return {key.value: _typed(value) for key, value in node.value}
    if isinstance(node, yaml.SequenceNode):
        return [_typed(item) for item in node.value]
    if isinstance(node, yaml.ScalarNode) and not node.style and _NOT_TEXT.fullmatch(node.value):
        return header_text.Bare(node.value)
    return node.value


def merge(
    text: Text, present: Mapping[str, object], closed: Collection[str], known: str = ""
) -> Merged:
    """Sort the text's keys into those that join the header and those that stay as text.

    `present` is what the note's header holds, and `known` its text. `closed` keys cannot join.
    """
    joining: dict[str, Any] = {}
    staying: dict[str, Any] = {}
    for key, value in text.values.items():
        name = key.lower()
        if value == present.get(name) or not (value or present.get(name)):
            continue
        repeated = name in map(str.lower, joining)
        if repeated or name in closed or checks.is_record(name, value) or not _KEY.fullmatch(key):
            staying[key] = value
        else:
            joining[key] = value
    rest = "\n".join(f"{_one_line(key)}: {header_text.render(staying[key])}" for key in staying)
    if _words(text.block) - _words(f"{_all_text(text.values)} {known}"):
        rest = text.block  # it has comments, or lines that could not be read
    warnings = []
    if rest:
        what = ", ".join(f"`{_one_line(key)}`" for key in staying) or "part"
        warnings.append(
            f"{what} of the text's own header is kept at the end of the text, "
            "not in the note's header"
        )
    return Merged(joining, with_code_block(text.body, rest), warnings)


def with_code_block(body: str, block: str) -> str:
    """Put header lines below the body, where they can be read and searched but state nothing."""
    if not block.strip():
        return body
    fence = "```"
    while fence in block:
        fence += "`"
    return f"{splice.closed(body)}\n\n{fence}\n{block.rstrip()}\n{fence}".lstrip("\n")


def _one_line(key: str) -> str:
    if _KEY.fullmatch(key):
        return key
    return header_text.render(key)


def _all_text(value: object) -> str:
    if isinstance(value, dict):
        return " ".join(f"{key} {_all_text(item)}" for key, item in value.items())
    if isinstance(value, list):
        return " ".join(map(_all_text, value))
    return str(value)


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.lower()))
