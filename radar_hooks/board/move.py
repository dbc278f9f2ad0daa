"""Move a card to another lane, which may finish or reopen it."""

import re

from radar_hooks.base import folding
from radar_hooks.base.errors import Refused
from radar_hooks.board import edit, parse
from radar_hooks.board.draft import CARD_STATE, CardWritten, Draft, change_card
from radar_hooks.vault.operation import operation
from radar_hooks.vault.writer import Writer

_LIMIT = re.compile(r"\s*\(\d+\)$")


@operation("board_move", sets=CARD_STATE)
def move(writer: Writer, id: str, lane: str, take_over: bool = False) -> CardWritten:
    def new_text(draft: Draft) -> str:
        target = _find_lane(draft.board, lane)
        card = draft.find(id)
        lines = []
        if target.role in parse.FINISHED and not card.is_done:
            draft.check_not_held_elsewhere(card, take_over)
            lines.append(draft.signature("done-by"))
        elif edit.reopens(card, target):
            lines.append(draft.signature("reopened-by"))
        return draft.move(id, target, add=lines)

    return change_card(writer, id, new_text)


def _find_lane(board: parse.Board, name: str) -> parse.Lane:
    """Find a lane by its name, or else by its role."""
    wanted = folding.fold(_LIMIT.sub("", name.strip()))
    for lane in board.lanes:
        if folding.fold(lane.name) == wanted:
            return lane
    for lane in board.lanes:
        if lane.role == wanted:
            return lane
    known = ", ".join(lane.name for lane in board.lanes)
    raise Refused(f"it has no lane {name}", f"Its lanes: {known}.")
