"""Change part of a note's text and no other byte. An existing note is never dumped again."""

import json
import re
from collections.abc import Callable
from typing import Any

import yaml

from radar_hooks.base.decoding import decode
from radar_hooks.base.errors import Refused
from radar_hooks.markdown import blocks, comments, header
from radar_hooks.vault import names

_PLAIN = re.compile(r"[^\W_][\w ./+-]*(?::[\w./+-]+)*")
_NOT_TEXT = re.compile(r"(?i)y|n|yes|no|on|off|true|false|null|[\d._:+-]+e?\d*|0[xo]\w+")
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
# From a note's text and its line end to the new text.
Edit = Callable[[str, str], str]


def apply(path: str, data: bytes | None, edit: Edit) -> bytes:
    names.parse_note(path, data)
    decoded = decode(data or b"")
    try:
        raw = edit(decoded.raw, decoded.newline)
        new = decoded.encode(raw)
    except UnicodeEncodeError as error:
        lacking = error.object[error.start]
        fix = "Write the text without it, or save the note as UTF-8."
        raise Refused(
            f"cannot write {path}: it is saved as {decoded.encoding}, which has no {lacking!r}", fix
        ) from None
    except Refused as error:
        raise Refused(f"cannot change {path}: {error.message}", error.fix) from None
    if not _reads_as(new, raw):
        fix = "Save the note as UTF-8, and leave control characters out of the text."
        raise Refused(
            f"cannot write {path}: in {decoded.encoding}, it would not read back as written", fix
        )
    return new


def _reads_as(data: bytes, raw: str) -> bool:
    try:
        return decode(data).raw == raw
    except ValueError:
        return False


class Bare(str):
    """A value that its writer meant as YAML reads it: a number, or true or false."""


def render(value: Any) -> str:
    """One line of YAML, whatever the value holds."""
    if isinstance(value, Bare):
        return value
    if isinstance(value, dict):
        return (
            "{" + ", ".join(f"{render(key)}: {render(item)}" for key, item in value.items()) + "}"
        )
    if isinstance(value, list):
        return "[" + ", ".join(map(render, value)) + "]"
    if _DATE.fullmatch(value) or (
        _PLAIN.fullmatch(value)
        and value.strip() == value
        and ":" not in value
        and not _NOT_TEXT.fullmatch(value)
    ):
        return str(value)
    quoted = json.dumps(value, ensure_ascii=False)
    return re.sub(
        "[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]", lambda match: f"\\u{ord(match[0]):04x}", quoted
    )


def compose(values: dict[str, Any], body: str) -> str:
    """A new note."""
    lines = [f"{key}: {render(value)}\n" for key, value in values.items() if value]
    return f"---\n{''.join(lines)}---\n\n{body}\n"


def set_key(raw: str, newline: str, key: str, value: Any) -> str:
    before = header.parse(raw)
    if before.problem:
        raise Refused(f"its header is broken ({before.problem})", "Mend the header in an editor.")
    if before.values.get(key.lower()) == value:
        return raw
    line = f"{key}: {render(value)}{newline}"
    if not before.body_start:
        new = f"---{newline}{line}---{newline}{raw}"
    elif span := _value_span(raw[before.start : before.end], key):
        new = f"{raw[: before.start + span[0]]}: {render(value)}{raw[before.start + span[1] :]}"
    else:
        indent = re.match(r"(?:[ \t]*(?:#.*)?[\r\n]+)*( *)", raw[before.start : before.end])
        new = raw[: before.end] + (indent[1] if indent else "") + line + raw[before.end :]
    after = header.parse(new)
    if after.problem or after.values != {**before.values, key.lower(): value}:
        raise Refused(
            f"`{key}` cannot be set without touching the rest of its header", "Set it in an editor."
        )
    return new


def _value_span(block: str, key: str) -> tuple[int, int] | None:
    """From the end of the key to the end of its value, leaving out the line end and any comment after it."""
    tree = yaml.compose(block, Loader=header.LOADER)
    for name, value in reversed(tree.value if tree else []):
        if name.value.lower() == key.lower():
            while isinstance(value, yaml.CollectionNode) and not value.flow_style:
                value = (
                    value.value[-1][1] if isinstance(value, yaml.MappingNode) else value.value[-1]
                )
            return name.end_mark.index, len(block[: value.end_mark.index].rstrip())
    return None


def closed(text: str) -> str:
    """An open comment or code fence would swallow whatever is written after this text."""
    scan = comments.scan(text.split("\n"))
    if scan.closer:
        return f"{text} {scan.closer}"
    fence = blocks.open_fence(scan.lines)
    return f"{text}\n{fence}" if fence else text


def _headings(lines: list[str], first: int = 0) -> list[blocks.Heading]:
    """The headings outside comments. A line that starts with a comment, or with the end of one, is none."""
    visible = comments.blank(lines, first)
    found = blocks.headings(visible, first)
    return [one for one in found if lines[one.line].lstrip()[0] == visible[one.line].lstrip()[0]]


def _lines(raw: str) -> tuple[list[str], int]:
    return blocks.split_lines(raw), len(blocks.split_lines(raw[: header.parse(raw).body_start]))


def insert(lines: list[str], place: int, first: int, newline: str, block: str) -> str:
    """Put a block before the line at `place`, set off by blank lines."""
    before, after = "".join(lines[:place]), "".join(lines[place:])
    lead = newline if before and before[-1] not in "\r\n" else ""
    scan = comments.scan(lines[:place], first)
    closer = scan.closer or blocks.open_fence(scan.lines, first)
    if closer:
        lead += closer + newline
    if place and (closer or lines[place - 1].strip()):
        lead += newline
    tail = newline if after and lines[place].strip() else ""
    return before + lead + (block + "\n").replace("\n", newline) + tail + after


def at_top(raw: str, newline: str, block: str) -> str:
    lines, first = _lines(raw)
    return insert(lines, first, first, newline, closed(block))


def at_end(raw: str, newline: str, lead: str, text: str, heading: str = "") -> str:
    """Add an entry at the end of the note, or of the last section with this heading, which is made if need be."""
    lines, first = _lines(raw)
    found = _headings(lines, first)
    name = _heading_key(comments.strip(heading))
    place = len(lines)
    if name:
        if own := next((h for h in reversed(found) if _heading_key(h.text) == name), None):
            level = own.level
            place = next((h.line for h in found if h.line > own.line and h.level <= level), place)
            while place < len(lines) and not lines[place - 1].strip():
                place -= 1
        else:
            title = (
                heading.strip() if re.match("#{1,6} ", heading.strip()) else f"## {heading.strip()}"
            )
            level, lead = title.index(" "), f"{closed(title)}\n\n{lead}"
        text = _below(_without_heading(text, name), name, level)
    if not text:
        raise Refused("the text holds nothing but the heading", "Pass the entry on stdin.")
    new = insert(lines, place, first, newline, f"{lead}\n\n{closed(text)}")
    if header.parse(new).body_start > header.parse(raw).body_start + len(newline):
        raise Refused(
            "the text's --- would become the end of a header",
            "Mend the note's first lines in an editor.",
        )
    return new


def _heading_key(text: str) -> str:
    return " ".join(names.fold(re.sub(r"^\s*#{1,6} ", "", text)).split())


def _heading_lines(lines: list[str], heading: blocks.Heading) -> slice:
    """An underlined heading takes two."""
    return slice(
        heading.line, heading.line + (1 if lines[heading.line].lstrip().startswith("#") else 2)
    )


def _without_heading(text: str, name: str) -> str:
    """Only a repeat at the very start is left out: further down, the line belongs to the entry."""
    lines = text.strip("\n").split("\n")
    for heading in _headings(lines)[:1]:
        has_comment = comments.strip(lines[0]) != lines[0]
        if heading.line == 0 and _heading_key(heading.text) == name and not has_comment:
            del lines[_heading_lines(lines, heading)]
    return "\n".join(lines).strip("\n")


def _below(text: str, name: str, level: int) -> str:
    """Push the entry's headings below its section's level, so that they do not end the section."""
    lines = text.split("\n")
    found = _headings(lines)
    shift = max([0, *(level + 1 - heading.level for heading in found)])
    for heading in reversed(found):
        span = _heading_lines(lines, heading)
        indent = lines[heading.line].removesuffix(lines[heading.line].lstrip())
        written = heading.text
        if comments.strip(lines[heading.line]) != lines[heading.line]:
            written = lines[heading.line].lstrip("# \t")
        # There is no seventh level, and a second heading of this name would attract the next entry.
        if heading.level + shift > 6 or _heading_key(heading.text) == name:
            lines[span] = [f"{indent}**{written}**"]
        elif shift:
            lines[span] = [f"{indent}{'#' * (heading.level + shift)} {written}"]
    return "\n".join(lines)


def replace_body(raw: str, newline: str, body: str) -> str:
    """Of a note that has a header."""
    head = raw[: header.parse(raw).body_start]
    return head + ("" if head[-1] in "\r\n" else newline) + f"\n{body}\n".replace("\n", newline)
