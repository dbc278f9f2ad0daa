"""Put in order what two sides have added to a note in the same place."""

import heapq
import itertools

from radar_hooks.handover.merging import choices
from radar_hooks.vault.markdown import blocks, dates, marks

Piece = list[str]  # an entry, a notice or plain text, without blank lines around it
_UNDERLINES = ("===", "---")


def is_signed(text: str) -> bool:
    """Say whether the text starts an entry or a notice."""
    return marks.START in text and marks.is_byline(blocks.split_lines(text)[0].rstrip())


def _is_entry(text: str) -> bool:
    return is_signed(text) and not marks.is_notice_line(text)


def are_entries(lines: list[str]) -> bool:
    """Say whether these lines hold nothing but entries, if anything."""
    return all(_is_entry(piece[0]) for pieces in _sections(lines).values() for piece in pieces)


def differ_only_in_ours(one: list[str], other: list[str]) -> bool:
    return _plain(_sections(one)[""]) == _plain(_sections(other)[""])


def whole(lines: list[str], base: list[str]) -> list[str]:
    """Join the lines of each new entry or notice, so that no merge can put text between them."""
    known = set(base)
    units = []
    start = 0
    while start < len(lines):
        end = start + 1
        if lines[start] not in known and is_signed(lines[start]):
            end = _end_of_signed(lines, start, known)
        units.append("".join(lines[start:end]))
        start = end
    return units


def _end_of_signed(lines: list[str], start: int, known: set[str]) -> int:
    is_notice = marks.is_notice_line(lines[start])
    end = start + 1
    for number in range(start + 1, len(lines)):
        line = lines[number]
        is_old_heading = line.startswith("#") and line in known
        is_underlined = line in known and "".join(lines[number + 1 : number + 2])[:3] in _UNDERLINES
        if is_signed(line) or is_old_heading or is_underlined or opens_section(lines, number):
            break
        if is_notice and not line.startswith(">"):
            break
        if line.strip():
            end = number + 1
    return end


def opens_section(lines: list[str], number: int) -> bool:
    """`append --heading` writes such a heading if the note lacks it."""
    if not lines[number].startswith("#"):
        return False
    below = "".join(lines[number + 2 : number + 3])
    return is_signed(below) and marks.IN_SECTION in below and not lines[number + 1].strip()


def _sections(lines: list[str]) -> dict[str, list[Piece]]:
    """Return the pieces under each heading. Those above the first stand under ""."""
    sections: dict[str, list[Piece]] = {"": [[]]}
    pieces = sections[""]
    for number, line in enumerate(lines):
        if opens_section(lines, number) and line not in sections:
            pieces = sections[line] = [[]]
        elif is_signed(line):
            pieces.append([line])
            if not _is_entry(line):
                pieces.append([])  # what follows a notice is not part of it
        else:
            pieces[-1].append(line)
    return {
        heading: [piece for piece in map(_trimmed, pieces) if piece]
        for heading, pieces in sections.items()
    }


def _blank_start(lines: list[str]) -> list[str]:
    return list(itertools.takewhile(str.isspace, lines))


def _trimmed(lines: list[str]) -> Piece:
    return lines[len(_blank_start(lines)) : len(lines) - len(_blank_start(lines[::-1]))]


def _plain(pieces: list[Piece]) -> Piece:
    return [line for piece in pieces if not is_signed(piece[0]) for line in piece]


def _rank(piece: Piece) -> tuple[bool, float]:
    """Notices stand newest first, and then entries oldest first."""
    at = dates.moment(choices.latest_stamp(blocks.split_lines(piece[0])[0])) or 0
    return (True, at) if _is_entry(piece[0]) else (False, -at)


def combine(one: list[str], other: list[str], newline: str) -> list[str]:
    """Each side's own order is kept, since clocks may be wrong."""
    if not _trimmed(one) or not _trimmed(other):
        return one if _trimmed(one) else other
    above = max(_blank_start(one), _blank_start(other), key=len)
    below = max(_blank_start(one[::-1]), _blank_start(other[::-1]), key=len)
    first, second = _sections(one), _sections(other)
    found: list[Piece] = []
    for heading in choices.woven(list(first), list(second)):
        sides = [first.get(heading, []), second.get(heading, [])]
        signed = [[piece for piece in side if is_signed(piece[0])] for side in sides]
        signed[1] = [piece for piece in signed[1] if piece not in signed[0]]
        ordered = list(heapq.merge(*signed, key=_rank))
        notices = [piece for piece in ordered if not _is_entry(piece[0])]
        entries = [piece for piece in ordered if _is_entry(piece[0])]
        plain = _both(_plain(sides[0]), _plain(sides[1]), newline)
        found += [[heading] if heading else [], *notices, plain, *entries]
    spaced = [line for piece in found if piece for line in [newline, *piece]]
    return above + spaced[1:] + below


def _both(one: Piece, other: Piece, newline: str) -> Piece:
    """What both begin or end with, such as a title or a template, stands once."""
    start = _shared_start(one, other)
    if start in (len(one), len(other)):
        return max(one, other, key=len)
    while start and blocks.open_fence(one[:start]):
        start -= 1
    end = _shared_start(one[start:][::-1], other[start:][::-1])
    while end and blocks.open_fence(one[: len(one) - end]):
        end -= 1
    own, others = _trimmed(one[: len(one) - end]), other[start:]
    is_list = bool(own and others) and own[-1][:2] == others[0][:2] in ("- ", "* ", "| ")
    if is_list or not own or not others or not others[0].strip():
        return own + others
    return [*own, newline, *others]


def _shared_start(one: Piece, other: Piece) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((number for number, (a, b) in pairs if a != b), min(len(one), len(other)))
