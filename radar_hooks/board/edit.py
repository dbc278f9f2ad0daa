"""Put a card's lines into a lane, by moving line ranges. Everything else in the file stays as it is."""

import re

from radar_hooks.board import parse
from radar_hooks.board.parse import Board, Card, Lane
from radar_hooks.markdown import comments

NAMES = {
    parse.OPEN: ("Open", "Offen"),
    parse.DOING: ("Doing", "In Arbeit"),
    parse.DONE: ("Done", "Erledigt"),
}


def blank(german: bool) -> str:
    lanes = "".join(f"## {names[german]}\n\n\n" for names in NAMES.values())
    complete = "**Fertiggestellt**" if german else "**Complete**"
    settings = '%% kanban:settings\n```\n{"kanban-plugin":"board"}\n```\n%%\n'
    return f"---\nkanban-plugin: board\n---\n\n{lanes[:-1]}{complete}\n\n\n{settings}"


def with_lane(board: Board, role: str, newline: str, german: bool) -> Board:
    """The board, with a lane for this role added if it has none."""
    if board.lane_for(role):
        return board
    later = {parse.OPEN: (parse.DOING, parse.DONE), parse.DOING: (parse.DONE,), parse.DONE: ()}[
        role
    ]
    place = board.lanes[0].start if board.lanes else board.end
    level = min(
        (lane.level for lane in board.lanes if lane.role),
        default=board.lanes[-1].level if board.lanes else 2,
    )
    for lane in board.lanes:
        if lane.role in (*later, parse.ARCHIVE):
            level = lane.level  # or that lane and those after it would become parts of the new one
            break
        place = lane.end
    lead = [newline] if place and board.lines[place - 1].strip() else []
    heading = [*lead, f"{'#' * level} {NAMES[role][german]}{newline}", newline]
    return Board(_joined(board.lines, place, heading, newline))


def _joined(lines: list[str], place: int, new: list[str], newline: str) -> str:
    before = "".join(lines[:place])
    ended = [line if line[-1] in "\r\n" else line + newline for line in new]
    return (
        before
        + (newline if before and before[-1] not in "\r\n" else "")
        + "".join(ended + lines[place:])
    )


def put(
    board: Board, lane: Lane, lines: list[str], newline: str, instead_of: Card | None = None
) -> str:
    """At the end of the lane's first list: the plugin drops a second one, and another bullet would start one."""
    if instead_of and instead_of.lane is lane:
        return _joined(
            board.lines[: instead_of.start] + board.lines[instead_of.end :],
            instead_of.start,
            lines,
            newline,
        )
    margin = instead_of.margin if instead_of else ""
    if lane.cards:
        last = lane.cards[0]
        for card in lane.cards[1:]:
            if "".join(board.lines[last.end : card.start]).strip():
                break
            last = card
        lines = _shifted(lines, margin, last.margin)
        place, lines = last.end, [_with_bullet(lines[0], last.head["bullet"]), *lines[1:]]
    else:
        place, lines = _first_place(board, lane), _shifted(lines, margin, "")
    if place < len(board.lines) and (
        board.lines[place].startswith("%%") or parse.is_prose(board.lines[place])
    ):
        lines = [*lines, newline]
    kept = list(board.lines)
    if instead_of:
        del kept[instead_of.start : instead_of.end]
        place -= len(instead_of.lines) * (place > instead_of.start)
    return _joined(kept, place, lines, newline)


def _shifted(lines: list[str], old: str, new: str) -> list[str]:
    """To its new neighbours' margin; further in, it would become a part of the card above."""
    if old == new:
        return lines
    inner = [
        line[len(old) :] if line.startswith((f"{old} ", f"{old}\t")) else line for line in lines[1:]
    ]
    return [new + lines[0].lstrip(" \t"), *(new + line if line.strip() else line for line in inner)]


def _with_bullet(line: str, bullet: str) -> str:
    return re.sub(r"\S+", bullet, line, count=1)


def _first_place(board: Board, lane: Lane) -> int:
    place = 1 + max(number for number in range(lane.start, lane.end) if board.lines[number].strip())
    following = board.lines[place : place + 2]
    roomy = (
        following
        and not following[0].strip()
        and not "".join(following[1:]).startswith(("%%", "*", "-", "_"))
    )
    return place + bool(roomy and not board.lines[place - 1].startswith("**"))


def indent_of(board: Board) -> str:
    details = (
        line for card in board.cards for line in card.lines[1:] if line.strip() and line[0] in " \t"
    )
    return "    " if next(details, "\t").startswith(" ") else "\t"


def reopens(card: Card, lane: Lane) -> bool:
    return card.lane.role in parse.FINISHED and lane.role not in parse.FINISHED


def ticked(card: Card, lane: Lane) -> list[str]:
    """The card's lines, with its box as the plugin would have it in that lane."""
    head, lines = card.head, list(card.lines)
    if head["box"] and (lane.role == parse.DONE or reopens(card, lane)):
        box = "x" if lane.role == parse.DONE else " "
        lines[0] = lines[0][: head.start("box")] + box + lines[0][head.end("box") :]
    return lines


def guarded(text: str) -> str:
    """The plugin takes a last word with a caret for the card's id, and we take #for/ for its machine."""
    if comments.strip(text) != text:  # what was given as text must not vanish as a comment
        text = re.sub(r"(`[^`]*`)|(?:%%|<!--)+", lambda found: found[1] or f"`{found[0]}`", text)
    return re.sub(
        r"[^\s`]*\^[\w-]+$|(?<!\S)#(?:for|für|fuer)/\S+", r"`\g<0>`", text, flags=re.IGNORECASE
    )
