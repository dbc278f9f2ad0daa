"""Put a card into a lane by moving lines. Everything else in the file stays as it is."""

import re

from radar_hooks.core.texts import board as texts
from radar_hooks.handover.board import parse, roles
from radar_hooks.handover.board.card import Card, Lane
from radar_hooks.handover.board.parse import Board
from radar_hooks.vault.markdown import comments

_LANE_NAMES = {roles.OPEN: texts.OPEN, roles.DOING: texts.DOING, roles.DONE: texts.DONE}
_LATER_ROLES = {
    roles.OPEN: (roles.DOING, roles.DONE, roles.ARCHIVE),
    roles.DOING: (roles.DONE, roles.ARCHIVE),
    roles.DONE: (roles.ARCHIVE,),
}
_SETTINGS = '%% kanban:settings\n```\n{"kanban-plugin":"board"}\n```\n%%\n'
_CODE_OR_COMMENT_START = re.compile(r"(`[^`]*`)|(?:%%|<!--)+")
_ID_OR_ADDRESSEE = re.compile(r"[^\s`]*\^[\w-]+$|(?<!\S)#(?:for|für|fuer)/\S+", re.IGNORECASE)


def blank(language: str) -> str:
    return (
        "---\nkanban-plugin: board\n---\n\n"
        f"## {texts.OPEN.say(language)}\n\n\n"
        f"## {texts.DOING.say(language)}\n\n\n"
        f"## {texts.DONE.say(language)}\n\n"
        f"{texts.COMPLETE.say(language)}\n\n\n"
        f"{_SETTINGS}"
    )


def with_lane(board: Board, role: str, newline: str, language: str) -> Board:
    """Return the board with a lane for this role, which is added if it has none."""
    if board.lane_for(role):
        return board
    place = board.end
    level = 2
    if board.lanes:
        place = board.lanes[0].start
        levels = [lane.level for lane in board.lanes if lane.role]
        level = min(levels, default=board.lanes[-1].level)
    for lane in board.lanes:
        if lane.role in _LATER_ROLES[role]:
            level = lane.level  # or that lane and those after it would become parts of the new one
            break
        place = lane.end
    heading = [f"{'#' * level} {_LANE_NAMES[role].say(language)}{newline}", newline]
    if place and board.lines[place - 1].strip():
        heading.insert(0, newline)
    return Board(_inserted(board.lines, place, heading, newline))


def _inserted(lines: list[str], place: int, new: list[str], newline: str) -> str:
    text = ""
    for part in ["".join(lines[:place]), *new]:
        text += part
        if part and not part.endswith(("\r", "\n")):
            text += newline
    return text + "".join(lines[place:])


def put(
    board: Board, lane: Lane, lines: list[str], newline: str, instead_of: Card | None = None
) -> str:
    """Put a card at the end of the lane's first list, with that list's bullet.

    The plugin drops a second list, and another bullet would start one.
    """
    kept = list(board.lines)
    margin = ""
    if instead_of:
        del kept[instead_of.start : instead_of.end]
        if instead_of.lane is lane:
            return _inserted(kept, instead_of.start, lines, newline)
        margin = instead_of.margin
    if lane.cards:
        last = _end_of_first_list(board, lane)
        title, *details = _shifted(lines, margin, last.margin)
        lines = [_with_bullet(title, last.head["bullet"]), *details]
        place = last.end
    else:
        lines = _shifted(lines, margin, "")
        place = _first_place(board, lane)
    following = board.line(place)
    if following.startswith("%%") or parse.is_prose(following):
        lines = [*lines, newline]
    if instead_of and place > instead_of.start:
        place -= len(instead_of.lines)
    return _inserted(kept, place, lines, newline)


def put_many(board: Board, lane: Lane, number: int, cards: list[list[str]], newline: str) -> str:
    """Put cards before the lane's card with this number, or else where `put` would."""
    if number < len(lane.cards):
        neighbour = lane.cards[number]
        place = neighbour.start
    else:
        neighbour = _end_of_first_list(board, lane)
        place = neighbour.end
    lines = []
    for card in cards:
        title, *details = _shifted(unindented(card), "", neighbour.margin)
        lines += [_with_bullet(title, neighbour.head["bullet"]), *details]
    return _inserted(board.lines, place, lines, newline)


def unindented(lines: list[str]) -> list[str]:
    return _shifted(lines, lines[0].removesuffix(lines[0].lstrip(" \t")), "")


def _end_of_first_list(board: Board, lane: Lane) -> Card:
    last = lane.cards[0]
    for card in lane.cards[1:]:
        if "".join(board.lines[last.end : card.start]).strip():
            break
        last = card
    return last


def _shifted(lines: list[str], old: str, new: str) -> list[str]:
    """Give a card its new neighbours' margin. Further in, it would be part of the card above."""
    if old == new:
        return lines
    shifted = [new + lines[0].lstrip(" \t")]
    for line in lines[1:]:
        if line.startswith((f"{old} ", f"{old}\t")):
            line = line.removeprefix(old)
        if line.strip():
            line = new + line
        shifted.append(line)
    return shifted


def _with_bullet(line: str, bullet: str) -> str:
    return re.sub(r"\S+", bullet, line, count=1)


def _first_place(board: Board, lane: Lane) -> int:
    """Find the line for an empty lane's first card: below its text, and a blank line if spare."""
    last_text = max(number for number in range(lane.start, lane.end) if board.lines[number].strip())
    place = last_text + 1
    if place == len(board.lines) or board.lines[place].strip():
        return place
    if board.lines[last_text].startswith("**"):
        return place  # the plugin puts cards directly under **Complete**
    if board.line(place + 1).startswith(("%%", "*", "-", "_")):
        return place
    return place + 1


def indent_of(board: Board) -> str:
    """Return the indentation that the board's cards use for their details."""
    for card in board.cards:
        for line in card.lines[1:]:
            if not line.strip():
                continue
            if line.startswith(" "):
                return "    "
            if line.startswith("\t"):
                return "\t"
    return "\t"


def reopens(card: Card, lane: Lane) -> bool:
    return card.lane.role in roles.FINISHED and lane.role not in roles.FINISHED


def ticked(card: Card, lane: Lane, box: str = "") -> list[str]:
    """Return the card's lines, with this box, or else as the plugin would have it in that lane."""
    if lane.role == roles.DONE:
        box = box or "x"
    elif reopens(card, lane):
        box = box or " "
    if not box:
        return list(card.lines)
    title, *details = card.lines
    if card.head["box"]:
        title = title[: card.head.start("box")] + box + title[card.head.end("box") :]
    return [title, *details]


def guarded(text: str) -> str:
    """Put into backticks what would be read as a comment, the card's id or its machine."""
    if comments.strip(text) != text:
        text = _CODE_OR_COMMENT_START.sub(lambda found: found[1] or f"`{found[0]}`", text)
    return _ID_OR_ADDRESSEE.sub(r"`\g<0>`", text)
