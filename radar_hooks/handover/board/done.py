"""Finish a card, or add a result to one that is finished."""

from radar_hooks.handover.board import roles
from radar_hooks.handover.board.draft import CARD_STATE, CardWritten, Draft, change_card
from radar_hooks.vault.writing.operation import operation
from radar_hooks.vault.writing.writer import Writer, line_of


@operation("board_done", sets=CARD_STATE, destructive=True, takes_text=True)
def done(
    writer: Writer, id: str, result: str = "", take_over: bool = False, expect_version: str = ""
) -> CardWritten:
    def new_text(draft: Draft) -> str:
        card = draft.find(id)
        draft.check_not_held_elsewhere(card, take_over)
        lines = []
        if result.strip():
            lines.append(draft.detail("result", line_of(result, "result")))
        if card.lane.role not in roles.FINISHED:
            lane = draft.lane(roles.DONE)
            return draft.move(id, lane, add=[*lines, draft.signature("done-by")])
        results = card.details("result")
        if results and draft.detail("result", results[-1]) in lines:
            lines = []  # it says that already
        return draft.move(id, card.lane, add=lines)

    return change_card(writer, id, new_text, expect_version)
