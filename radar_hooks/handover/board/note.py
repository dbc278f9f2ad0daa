"""Add a dated progress note to a card, which stays where it is."""

from radar_hooks.handover.board.draft import CardWritten, Draft, change_card
from radar_hooks.vault.writing.operation import operation
from radar_hooks.vault.writing.writer import Writer, line_of


@operation("board_note", only_adds=True, takes_text=True)
def note(writer: Writer, id: str, text: str) -> CardWritten:
    # The request's id lets a retry find its line, also when it comes later or by another way.
    mark = f"<!-- {writer.id} -->"
    words = line_of(text, "note")

    def new_text(draft: Draft) -> str:
        card = draft.find(id)
        if any(mark in line for line in card.lines):
            return "".join(draft.board.lines)
        line = draft.detail("note", f"{draft.signed()}: {words}").rstrip("\r\n")
        return draft.annotate(card, f"{line} {mark}{draft.newline}")

    return change_card(writer, id, new_text)
