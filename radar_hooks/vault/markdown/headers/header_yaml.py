"""The part of reading a header that needs the YAML library. Callers use `header.parse`."""

import re
from typing import Any

import yaml
from frontmatter.default_handlers import YAMLHandler

from radar_hooks.core import lazy_re
from radar_hooks.vault.markdown.headers import placeholders
from radar_hooks.vault.markdown.headers.record import (
    FENCE,
    KEY_LINE,
    MAX_DEPTH,
    Bare,
    Header,
    with_lower_keys,
)

_UNCLOSED_CHARS = 2000  # how far a header without its closing line is read
# This loader keeps `no`, `1.10` and `12:30` as they are written.
LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_HANDLER = YAMLHandler(fm_boundary=FENCE)
_HEADING_BESIDE_BLANK_LINE = lazy_re.compile(r"^#.*\n\s*\n|^\s*\n#")
_NOT_TEXT = lazy_re.compile(r"true|false|null|-?\d+(?:\.\d+)?")


def parse(text: str) -> Header:
    opening = FENCE.match(text)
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
        loaded = _salvage(block)
        if not loaded:
            return Header()
        header.problem = _describe(error, lines_above=text.count("\n", 0, start))
    if isinstance(loaded, dict):
        header.spelled = loaded
        header.values = with_lower_keys(loaded)
    elif loaded or _HEADING_BESIDE_BLANK_LINE.search(block):
        return Header()  # prose between two rules
    return header


def _load(block: str) -> Any:
    try:
        return _load_yaml(block)
    except yaml.YAMLError:
        return _with_placeholders(_load_yaml(placeholders.hidden(block)))


def _with_placeholders(value: Any) -> Any:
    if isinstance(value, dict):
        return {placeholders.shown(key): _with_placeholders(one) for key, one in value.items()}
    if isinstance(value, list):
        return [_with_placeholders(item) for item in value]
    return value and placeholders.shown(value)


def tree(block: str) -> Any:
    """Return the nodes of a sound header. In a template, their text has placeholders hidden."""
    try:
        _load_yaml(block)
    except yaml.YAMLError:
        block = placeholders.hidden(block)
    return yaml.compose(block, Loader=LOADER)


def _load_yaml(block: str) -> Any:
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
    found = _salvage(first_paragraph)
    return Header(with_lower_keys(found), problem="the closing --- is missing", spelled=found)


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
        values[line[1]] = value
    return values


def as_written(block: str) -> Any:
    """Return the values of a sound header, with its keys spelled as they are there."""
    return _typed(tree(block))


def _typed(node: Any) -> Any:
    """Keep `draft: true` apart from `draft: "true"`."""
    if isinstance(node, yaml.MappingNode):
        return {placeholders.shown(key.value): _typed(value) for key, value in node.value}
    if isinstance(node, yaml.SequenceNode):
        return [_typed(item) for item in node.value]
    if isinstance(node, yaml.ScalarNode) and not node.style and _NOT_TEXT.fullmatch(node.value):
        return Bare(node.value)
    return placeholders.shown(node.value)
