"""Record that a person vouches for a note, or accepts an item of the review queue."""

from radar_hooks.knowledge.catalog import index
from radar_hooks.knowledge.notes import checks
from radar_hooks.knowledge.review import decide, queue, recheck
from radar_hooks.vault.writing.operation import operation
from radar_hooks.vault.writing.writer import Writer, Written


@operation("confirm", for_people=True)
def confirm(writer: Writer, target: str) -> decide.Decided | Written:
    waiting = queue.items(index.note_set(writer.vault), writer.now)
    if any(item["id"] == target for item in waiting):
        return decide.decide(writer, target, accept=True)
    path = checks.changeable(writer.vault, target)
    return writer.edit(path, lambda raw, newline: recheck.verified(writer, path, raw, newline))
