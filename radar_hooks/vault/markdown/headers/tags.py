"""The tags in a note's text, as Obsidian finds them."""

import re

from radar_hooks.core import lazy_re
from radar_hooks.vault.markdown import blocks

# All but space and punctuation, of which _, - and / are allowed. The two joiners, U+200C and
# U+200D, stay in a tag as well, since they are part of an emoji or a Persian word.
_NAME = r"""[^\s\u2000-\u200b\u200e-\u206f\u2e00-\u2e7f'!"#$%&()*+,.:;<=>?@^`{|}~\[\]\\]+"""
_TAG = lazy_re.compile(rf"(?<!\S)(?P<marks>[*_~=]*+)#(?P<name>{_NAME})")
_MAY_BE_TAG = lazy_re.compile(r"#[^\s#]")
_NO_TAGS_INSIDE = lazy_re.compile(
    r"\\[`$\[<]"
    r"|(?<!`)(?P<ticks>`++).+?(?<!`)(?P=ticks)(?!`)"
    r"|\$\$[^$]*\$\$|\$(?=\S)[^$]+(?<=\S)\$(?!\d)"
    r"|\[\[[^\[\]]*\]\]|!\[[^\[\]]*\]\([^()]*\)"
    r"|</?[A-Za-z][^<>]*>"
)
_LINK = lazy_re.compile(r"\[([^\[\]]*)\]\([^()]*\)")
_QUOTE = lazy_re.compile(r"(?: {0,3}> ?)*")
_ITEM = lazy_re.compile(rf"[ \t]*{blocks.LIST_MARK}(?:\s|$)")
_LINK_DEFINITION = lazy_re.compile(r" {0,3}\[(?!\^)[^\[\]]+\]:\s*\S+\s*$")
_HTML_BLOCK = lazy_re.compile(r" {0,3}<(style|script|pre|svg)\b", re.IGNORECASE)
_HEADING = lazy_re.compile(r"#{1,6}\s")
_CODE_INDENTS = ("    ", "\t")


def in_text(lines: list[str], first: int = 0) -> list[str]:
    """Return the tags from this line on, without their #. The lines must lack their comments."""
    if not any("#" in line and in_line(line) for line in lines[first:]):
        return []
    return [tag for line in _running_text(lines, first) for tag in in_line(line)]


def in_line(line: str) -> list[str]:
    if not _MAY_BE_TAG.search(line) or _LINK_DEFINITION.match(line):
        return []
    text = _LINK.sub(r" \1 ", _NO_TAGS_INSIDE.sub(" ", _unquoted(line)))
    if text.lstrip().startswith("|"):
        text = text.replace("|", " ")  # a table's cell may start with a tag
    found = []
    for tag in _TAG.finditer(text):
        name = tag["name"]
        if "_" in tag["marks"]:
            name = name.rstrip("_")
        is_number = name.isascii() and name.isdigit()
        is_keycap = name.startswith(("\ufe0f", "\u20e3"))
        if name and not is_number and not is_keycap:
            found.append(name)
    return found


def _unquoted(line: str) -> str:
    return _QUOTE.sub("", line, count=1)


def _running_text(lines: list[str], first: int) -> list[str]:
    """Leave out fenced and indented code, formulas, and HTML that holds no text."""
    found = []
    closer = ""
    in_list = False
    in_paragraph = False
    for number in blocks.prose(lines, first):
        line = _unquoted(lines[number])
        if closer:
            if closer in line.lower():
                closer = ""
            continue
        if not line.strip():
            in_paragraph = False
            continue
        if line.startswith(_CODE_INDENTS) and not in_list and not in_paragraph:
            continue
        if _ITEM.match(line):
            in_list = True
        elif not in_paragraph and not line[0].isspace():
            in_list = False
        in_paragraph = not _HEADING.match(line)
        closer = _closer_of_block(line)
        if not closer:
            found.append(line)
        elif closer in line.lower() and closer != "$$":
            closer = ""
    return found


def _closer_of_block(line: str) -> str:
    if line.lstrip().startswith("$$") and line.count("$$") == 1:
        return "$$"
    element = _HTML_BLOCK.match(line)
    if element:
        return f"</{element[1].lower()}>"
    return ""
