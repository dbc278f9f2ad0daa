"""Give up a claim, so that the card is open again."""

from radar_hooks.core.errors import Refused
from radar_hooks.core.texts import at_desk
from radar_hooks.handover.board import recovery, roles
from radar_hooks.handover.board.draft import CARD_STATE, CardWritten, Draft, change_card
from radar_hooks.vault.writing.operation import operation
from radar_hooks.vault.writing.writer import Writer


@operation("board_release", sets=CARD_STATE, destructive=True, recognise=recovery.released)
def release(
    writer: Writer, id: str, take_over: bool = False, expect_version: str = ""
) -> CardWritten:
    def new_text(draft: Draft) -> str:
        card = draft.find(id)
        draft.check_not_held_elsewhere(card, take_over)
        if card.is_done:
            raise Refused(
                at_desk.NOT_CLAIMED.instead_of(f"{card.id} is done"),
                "See `radar-hooks board list`.",
            )
        if not card.claims:
            raise Refused(
                at_desk.NOT_CLAIMED.instead_of(f"{card.id} is not claimed"),
                "See `radar-hooks board list`.",
            )
        return draft.move(id, draft.lane(roles.OPEN), drop="claimed-by")

    return change_card(writer, id, new_text, expect_version)
