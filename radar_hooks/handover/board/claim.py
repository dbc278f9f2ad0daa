"""Take a card, so that nobody else works on it."""

from radar_hooks.core.errors import Refused
from radar_hooks.handover.board import recovery, roles
from radar_hooks.handover.board.draft import (
    CARD_STATE,
    CardWritten,
    Draft,
    already_claimed,
    change_card,
)
from radar_hooks.vault.writing.operation import operation
from radar_hooks.vault.writing.writer import Writer


@operation("board_claim", sets=CARD_STATE, destructive=True, recognise=recovery.claimed)
def claim(
    writer: Writer, id: str, take_over: bool = False, any_machine: bool = False
) -> CardWritten:
    def new_text(draft: Draft) -> str:
        card = draft.find(id)
        if card.is_done:
            raise Refused(
                f"{card.id} is done", "To open it again, `board move` it to another lane."
            )
        # A claim from this machine counts too, since another session may be at work on it.
        if card.claims and not take_over:
            raise already_claimed(card)
        if card.machine and not draft.is_this_machine(card.machine) and not any_machine:
            raise Refused(
                f"{card.id} is meant for {card.machine}",
                "To do it here all the same, add --any-machine.",
            )
        lines = []
        if card.claims:
            lines = [draft.detail("taken-from", holder) for holder in card.details("claimed-by")]
        lane = draft.lane(roles.DOING)
        lines.append(draft.signature("claimed-by"))
        return draft.move(id, lane, drop="claimed-by", add=lines)

    return change_card(writer, id, new_text)
