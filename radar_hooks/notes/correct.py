"""Flag a note as wrong with a notice at its top. Its text stays."""

from radar_hooks.base.errors import Refused
from radar_hooks.markdown import marks
from radar_hooks.notes import checks
from radar_hooks.vault import links, names, splice
from radar_hooks.vault.operation import operation
from radar_hooks.vault.writer import Writer, Written, line_of


@operation("correct", notes=["note", "see"], only_adds=True, takes_text=True, leaves_mark=True)
def correct(writer: Writer, note: str, reason: str, see: str = "", measured: str = "") -> Written:
    path = checks.changeable(writer.vault, note)
    link = ""
    if see:
        right_note = names.resolve(writer.vault, see)
        if right_note == path:
            raise Refused(
                f"{path} cannot be its own correction",
                "Leave out --see, or name the note that is right.",
            )
        link = links.to(right_note)
    reason = line_of(reason, "reason")
    if measured:
        measured = line_of(measured, "measurement")
    notice = writer.notice(marks.CORRECTED, reason, link, measured)

    def edit(raw: str, newline: str) -> str:
        if writer.id in raw:
            return raw
        return splice.at_top(raw, newline, notice)

    return writer.edit(path, edit)
