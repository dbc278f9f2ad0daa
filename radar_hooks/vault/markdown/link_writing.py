"""Give links other targets, each spelled as its author spelled the old one."""

from collections.abc import Mapping
from urllib.parse import quote

from radar_hooks.core import lazy_re
from radar_hooks.core.folding import compose
from radar_hooks.vault.markdown import links
from radar_hooks.vault.markdown.links import Link

_NOT_IN_WIKI_LINKS = lazy_re.compile(r"[#^|]|\[\[|\]\]|\]$|%%")
_ENCODED_LETTER = lazy_re.compile(r"%[89a-fA-F][0-9a-fA-F]")
# Markdown, a table or a quoted value in the header would give these a meaning.
_SIGNS = "%#()<>[]\\&|'\"`?"


def can_hold(link: Link, target: str) -> bool:
    """A wiki link has no way to escape its own signs."""
    return link.style != "wiki" or not _NOT_IN_WIKI_LINKS.search(target)


def retargeted(lines: list[str], targets: Mapping[Link, str], only_ascii: bool) -> list[str]:
    """Return the lines with these links' targets replaced, and no other character."""
    pieces: list[list[str]] = [[] for _ in lines]
    copied = [0] * len(lines)  # up to which column
    for link in sorted(targets, key=lambda link: link.start):
        line = lines[link.line]
        new = targets[link]
        if link.style != "wiki":
            new = _spelled(link, line[link.start : link.end], new, only_ascii)
        pieces[link.line] += [line[copied[link.line] : link.start], new]
        copied[link.line] = link.end
    return ["".join(pieces[number]) + line[copied[number] :] for number, line in enumerate(lines)]


def _spelled(link: Link, written: str, target: str, only_ascii: bool) -> str:
    """The folders and the name that the old target had too keep their spelling."""
    known = {compose(links.decoded(part)): part for part in written.split("/")}
    signs = _SIGNS
    if not link.in_angles or "%20" in written:
        signs += " "
    elif link.in_angles:
        signs = signs.replace("()", "")
    only_ascii = only_ascii or bool(_ENCODED_LETTER.search(written))
    parts = [known.get(part) or _encoded(part, signs, only_ascii) for part in target.split("/")]
    return "/".join(parts)


def _encoded(text: str, signs: str, only_ascii: bool) -> str:
    spelled = []
    for character in text:
        if character in signs or (only_ascii and not character.isascii()):
            character = quote(character, safe="", errors="surrogateescape")
        spelled.append(character)
    return "".join(spelled)
