"""Mend a card that was added by mistake: give it another machine, or take it back."""

from radar_hooks.core import actor
from radar_hooks.handover.board import addressees, edit
from radar_hooks.handover.board.card import FOR_TAG, detail_key
from radar_hooks.handover.board.draft import CARD_STATE, CardWritten, Draft, change_card
from radar_hooks.vault.writing.operation import operation
from radar_hooks.vault.writing.writer import Writer


@operation("board_readdress", for_people=True, action="change a card's machine", sets=CARD_STATE)
def readdress(writer: Writer, id: str, machine: str, expect_version: str) -> CardWritten:
    """Without a machine, the card is for anyone."""
    warnings: list[str] = []

    def new_text(draft: Draft) -> str:
        card = draft.find(id)
        title = FOR_TAG.sub("", card.lines[0]).rstrip()
        if card.own_id:
            title = title.removesuffix(f"^{card.own_id}").rstrip()
        if machine:
            title += f" #for/{actor.label(machine)}"
            warnings[:] = addressees.warnings(writer, draft.board, actor.label(machine))
        details = [line for line in card.lines[1:] if detail_key(line) != "for"]
        lines = [f"{title} ^{card.id}{draft.newline}", *details]
        return edit.put(draft.board, card.lane, lines, draft.newline, card)

    written = change_card(writer, id, new_text, expect_version)
    written["warnings"] = warnings + written["warnings"]
    return written


@operation("board_withdraw", for_people=True, action="take a card back", sets=CARD_STATE)
def withdraw(writer: Writer, id: str, expect_version: str) -> CardWritten:
    """The version proves that nobody has claimed the card or written on it since."""

    def new_text(draft: Draft) -> str:
        card = draft.find(id)
        return edit.put(draft.board, card.lane, [], draft.newline, card)

    return change_card(writer, id, new_text, expect_version, removes=True)
