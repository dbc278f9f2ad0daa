"""Record that a person vouches for a note, or accepts an item of the review queue."""

from radar_hooks.core import actor
from radar_hooks.core.errors import Refused
from radar_hooks.knowledge.catalog import index
from radar_hooks.knowledge.notes import checks
from radar_hooks.knowledge.review import decide, queue, recheck
from radar_hooks.vault.markdown.headers import keys
from radar_hooks.vault.names import names
from radar_hooks.vault.writing import header_splice
from radar_hooks.vault.writing.operation import operation
from radar_hooks.vault.writing.writer import Writer, Written


@operation("confirm", for_people=True)
def confirm(writer: Writer, target: str) -> decide.Decided | Written:
    waiting = queue.items(index.note_set(writer.vault), writer.now)
    if any(item["id"] == target for item in waiting):
        return decide.decide(writer, target, accept=True)
    path = checks.changeable(writer.vault, target)
    written = writer.edit(path, lambda raw, newline: recheck.verified(writer, path, raw, newline))
    for warning in recheck.still_stale(writer, path):
        written.setdefault("warnings", []).append(warning)
    return written


@operation("unconfirm", for_people=True, action="take a confirmation back")
def take_back(writer: Writer, target: str) -> Written:
    """Remove people's confirmations from a note. What a process has checked stays."""
    path = checks.changeable(writer.vault, target)

    def edit(raw: str, newline: str) -> str:
        header = names.parse_note(path, raw.encode()).header
        key = keys.ours(header, "verified")
        given = header.mappings(key)
        kept = [one for one in given if not actor.is_person(str(one.get("by")))]
        if kept == given:
            raise Refused(
                f"no person has confirmed {path} as a whole",
                "For one statement, give its id from `radar-hooks resume --explain`.",
            )
        if kept:
            return header_splice.set_key(raw, newline, key, kept)
        return header_splice.remove_key(raw, key)

    return writer.edit(path, edit)
