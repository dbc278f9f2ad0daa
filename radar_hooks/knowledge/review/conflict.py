"""Report that two notes contradict each other."""

from radar_hooks.core import folding
from radar_hooks.core.errors import Refused
from radar_hooks.knowledge.catalog import index, proposals
from radar_hooks.knowledge.notes import checks
from radar_hooks.knowledge.review import supersede
from radar_hooks.vault.writing.operation import operation
from radar_hooks.vault.writing.writer import Writer


@operation("conflict", notes=["a", "b"], takes_text=True)
def conflict(writer: Writer, a: str, b: str, reason: str) -> proposals.Raised:
    notes = [checks.changeable(writer.vault, a), checks.changeable(writer.vault, b)]
    notes.sort(key=folding.fold)
    note_set = index.note_set(writer.vault)  # both must be indexed for the flags to show
    if notes[0] == notes[1]:
        raise Refused(
            f"{notes[0]} cannot conflict with itself", "Use `correct` for a note that is wrong."
        )
    for path, other in (notes, notes[::-1]):
        if other not in note_set.successors(path):
            supersede.check_is_current(note_set, path)  # nobody would be asked about it
    return proposals.raise_item(writer, note_set, "conflict", notes, reason)
