"""Put a new card on the board."""

from radar_hooks.core import actor
from radar_hooks.handover.board import addressees, edit, roles
from radar_hooks.handover.board.draft import CardWritten, Draft, change_card
from radar_hooks.vault.writing.operation import operation
from radar_hooks.vault.writing.writer import Writer, line_of

_MAX_TITLE = 300


@operation("board_add", only_adds=True, takes_text=True)
def add(
    writer: Writer, title: str, finding: str, done_when: str, machine: str = "", project: str = ""
) -> CardWritten:
    card_id = writer.id[:6]
    tag = ""
    if machine:
        tag = f" #for/{actor.label(machine)}"
    title_line = f"- [ ] {edit.guarded(line_of(title, 'title', _MAX_TITLE))}{tag} ^{card_id}"
    details = {
        "finding": line_of(finding, "finding"),
        "done-when": line_of(done_when, "condition for done"),
    }
    if project:
        details["project"] = line_of(project, "project")
    warnings: list[str] = []

    def new_text(draft: Draft) -> str:
        nonlocal warnings
        if machine:
            warnings = addressees.warnings(writer, draft.board, actor.label(machine))
        if any(card.id == card_id for card in draft.board.cards):
            return "".join(draft.board.lines)
        lane = draft.lane(roles.OPEN)
        detail_lines = [draft.detail(key, value) for key, value in details.items()]
        lines = [title_line, *detail_lines, draft.signature("added-by")]
        return edit.put(draft.board, lane, lines, draft.newline)

    written = change_card(writer, card_id, new_text)
    written["warnings"] = warnings + written["warnings"]
    return written
