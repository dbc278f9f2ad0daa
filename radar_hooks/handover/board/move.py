"""Move a card to another lane, which may finish or reopen it."""

from radar_hooks.core import folding
from radar_hooks.core.errors import Refused
from radar_hooks.core.texts import at_desk
from radar_hooks.handover.board import edit, parse, roles
from radar_hooks.handover.board.card import Lane, name_and_limit
from radar_hooks.handover.board.draft import CARD_STATE, CardWritten, Draft, change_card
from radar_hooks.vault.markdown import decoration
from radar_hooks.vault.writing.operation import operation
from radar_hooks.vault.writing.writer import Writer


@operation("board_move", sets=CARD_STATE, destructive=True)
def move(
    writer: Writer, id: str, lane: str, take_over: bool = False, expect_version: str = ""
) -> CardWritten:
    return _move(writer, id, lane, take_over, expect_version)


@operation("board_move_back", for_people=True, action="undo a move", sets=CARD_STATE)
def move_back(writer: Writer, id: str, lane: str, box: str, expect_version: str) -> CardWritten:
    """The card gets its earlier box again, which may be one like `[-]`."""
    return _move(writer, id, lane, True, expect_version, box)


def _move(
    writer: Writer, id: str, lane: str, take_over: bool, expect_version: str, box: str = ""
) -> CardWritten:
    def new_text(draft: Draft) -> str:
        target = find_lane(draft.board, lane)
        card = draft.find(id)
        lines = []
        if target.role in roles.FINISHED and not card.is_done:
            draft.check_not_held_elsewhere(card, take_over)
            lines.append(draft.signature("done-by"))
        elif edit.reopens(card, target):
            lines.append(draft.signature("reopened-by"))
        return draft.move(id, target, add=lines, box=box)

    return change_card(writer, id, new_text, expect_version)


def find_lane(board: parse.Board, name: str) -> Lane:
    """Find a lane by its name, or else by its role."""
    lanes = board.lanes
    wanted, limit = name_and_limit(name.strip())
    named = [lanes[place] for place in decoration.best(wanted, [lane.name for lane in lanes])]
    if limit:
        # "Done (2025)" and "Done (2026)" have one name, and differ in what counts as the limit.
        named = [lane for lane in named if lane.limit == limit] or named
    if len({folding.fold(lane.name) for lane in named}) > 1:
        fitting = ", ".join(lane.name for lane in named)
        said = at_desk.SEVERAL_LANES.instead_of(f"several of its lanes fit {name}", name=name)
        raise Refused(said, f"Name one in full: {fitting}.")
    if named:
        return named[0]
    for lane in lanes:
        if lane.role == folding.fold(wanted):
            return lane
    known = ", ".join(lane.name for lane in lanes)
    raise Refused(
        at_desk.NO_LANE.instead_of(f"it has no lane {name}", lane=name), f"Its lanes: {known}."
    )
