"""Text that brings a header of its own. The note has one header, and no key's text is lost."""

from dataclasses import dataclass, field
from typing import Any

from radar_hooks.vault.markdown.headers import other_headers
from radar_hooks.vault.markdown.headers.header import Syntax
from radar_hooks.vault.writing import splice

# A header that grew too long to be read would lose its `generated` with the rest.
_MAX_CHARS = 10_000


@dataclass
class Text:
    body: str
    block: str = ""  # the header as it was typed, without its fences
    values: dict[str, Any] = field(default_factory=dict)  # by key as it was spelled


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
    from radar_hooks.vault.markdown.headers import header_yaml  # slow, and most text has no header

    return Text(body, block, header_yaml.as_written(block))


def with_code_block(body: str, block: str) -> str:
    """Put header lines below the body, where they can be read and searched but state nothing."""
    if not block.strip():
        return body
    fence = "```"
    while fence in block:
        fence += "`"
    return f"{splice.closed(body)}\n\n{fence}\n{block.rstrip()}\n{fence}".lstrip("\n")
