"""Propose that one note replaces another, and retire the old one once a person agrees."""

from radar_hooks.core import folding
from radar_hooks.core.errors import Refused
from radar_hooks.core.texts import at_desk
from radar_hooks.knowledge.catalog import index, proposals, review_items
from radar_hooks.knowledge.notes import checks
from radar_hooks.vault.drive import lock
from radar_hooks.vault.markdown import marks
from radar_hooks.vault.markdown.headers import header
from radar_hooks.vault.names import links, names
from radar_hooks.vault.note_set import NoteSet
from radar_hooks.vault.writing import header_splice, splice
from radar_hooks.vault.writing.operation import operation
from radar_hooks.vault.writing.writer import Writer

# Any other status is the note's own and stays. `superseded_by` alone retires a note.
_REPLACEABLE_STATUSES = ("", "draft", "stable", "digested")


@operation("supersede", notes=["old", "by"], takes_text=True)
def supersede(writer: Writer, old: str, by: str, reason: str) -> proposals.Raised:
    old_path = checks.changeable(writer.vault, old)
    new_path = checks.changeable(writer.vault, by)
    # A proposal that nobody could accept is refused now.
    splice.check_takes_keys(names.read_note(writer.vault, old_path).text)
    note_set = index.note_set(writer.vault)
    _check_succession(note_set, old_path, new_path)
    return proposals.raise_item(writer, note_set, "supersede", [old_path, new_path], reason)


def retire(writer: Writer, old: str, new: str, reason: str) -> None:
    notice = writer.notice(marks.SUPERSEDED, reason, links.to(new))

    def edit(raw: str, newline: str) -> str:
        marked = header_splice.set_key(raw, newline, "superseded_by", folding.compose(f"/{new}"))
        if marked == raw and marks.start_of(marks.SUPERSEDED) in raw:
            return raw
        status = " ".join(header.parse(raw).texts("status")).lower()
        if status in _REPLACEABLE_STATUSES:
            marked = header_splice.set_key(marked, newline, "status", "deprecated")
        return splice.at_top(marked, newline, notice)

    # Two acceptances at once could close a cycle.
    with lock.hold(writer.vault, review_items.FOLDER):
        _check_succession(index.note_set(writer.vault), old, new)
        writer.edit(old, edit)


def _check_succession(note_set: NoteSet, old: str, new: str) -> None:
    if old == new or old in note_set.successors(new):
        raise Refused(
            at_desk.CYCLE.instead_of(
                f"{new} cannot supersede {old}: that would make a cycle", old=old, new=new
            ),
            "Write a new note that replaces both.",
        )
    chain = note_set.successors(old)
    if chain and chain[0] != new:
        _check_may_name(note_set, old, chain)
        raise Refused(
            at_desk.SUPERSEDED.instead_of(
                f"{old} is already superseded by {chain[0]}", old=old, new=chain[0]
            ),
            f"Propose to supersede {chain[-1]} instead.",
        )
    if not chain:
        check_is_current(note_set, new)


def check_is_current(note_set: NoteSet, path: str) -> None:
    chain = note_set.successors(path)
    if chain:
        _check_may_name(note_set, path, chain)
        raise Refused(
            at_desk.SUPERSEDED.instead_of(
                f"{path} is itself superseded by {chain[0]}", old=path, new=chain[0]
            ),
            f"Name {chain[-1]} instead.",
        )


def _check_may_name(note_set: NoteSet, path: str, chain: list[str]) -> None:
    if note_set.hides(chain[0], chain[-1]):
        raise Refused(
            f"{path} is already superseded by a note that stays in another project",
            "Write a new note for this project, or ask the person.",
        )
