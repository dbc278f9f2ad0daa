"""Flag a note or one of its sections as wrong with a notice at its top. Its text stays."""

from typing import TYPE_CHECKING, NotRequired, cast

from radar_hooks.core import crashes
from radar_hooks.core.errors import Refused
from radar_hooks.core.secrets import secrets
from radar_hooks.core.text import some
from radar_hooks.core.texts import at_desk
from radar_hooks.knowledge.notes import checks
from radar_hooks.vault.copies import versions
from radar_hooks.vault.markdown import blocks, marks, notices, outline
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.names import links, lookup
from radar_hooks.vault.writing import splice
from radar_hooks.vault.writing.operation import operation
from radar_hooks.vault.writing.writer import Writer, Written, line_of

if TYPE_CHECKING:
    from radar_hooks.knowledge.notes.comparing.mentions import Mention

_MAX_HEADING = 300
_MAX_LISTED = 40


class Corrected(Written):
    also_named_in: NotRequired[list["Mention"]]  # these notes may be just as wrong


@operation("correct", notes=["note", "see"], only_adds=True, takes_text=True, leaves_mark=True)
def correct(
    writer: Writer, note: str, reason: str, see: str = "", measured: str = "", heading: str = ""
) -> Corrected:
    path = checks.changeable(writer.vault, note)
    link = ""
    if see:
        right_note = lookup.resolve(writer.vault, see)
        if right_note == path:
            raise Refused(
                at_desk.OWN_CORRECTION.instead_of(
                    f"{path} cannot be its own correction", path=path
                ),
                "Leave out --see, or name the note that is right.",
            )
        link = links.to(right_note)
    reason = line_of(reason, "reason")
    if measured:
        measured = line_of(measured, "measurement")
    if heading:
        heading = line_of(heading, "heading", _MAX_HEADING)
    notice = writer.notice(marks.CORRECTED, reason, link, measured)

    def edit(raw: str, newline: str) -> str:
        if writer.id in raw:
            return raw
        if not heading:
            return splice.at_top(raw, newline, notice)
        parsed = Note(path, raw.encode())
        place = only_part(parsed, heading).body
        block = splice.closed(notices.for_section(notice))
        return splice.insert(blocks.split_lines(raw), place, parsed.body_line, newline, block)

    def change(old: bytes | None) -> bytes:
        new = splice.apply(path, old, edit)
        # A write that only appends keeps no version, and here the top may be the end.
        if old is not None and new != old and new.startswith(old):
            versions.save(writer.vault, path, old)
        return new

    return _with_mentions(writer, writer.rewrite(path, change), heading, reason)


def _with_mentions(writer: Writer, written: Written, heading: str, reason: str) -> Corrected:
    """The notice is written, so nothing that goes wrong here may fail its request."""
    from radar_hooks.knowledge.notes.comparing import mentions  # slow, and only a writer needs it

    result = cast(Corrected, written)
    try:
        found = mentions.of_corrected(writer.vault, written["path"], heading, reason)
    except Exception as error:
        cause = crashes.explain(error)
        warning = f"could not look for other notes on the same path or host: {cause.message}"
        result["warnings"] = [*written.get("warnings", []), warning]
        return result
    if found:
        result["also_named_in"] = found
    return result


def only_part(note: Note, heading: str) -> outline.Part:
    parts = outline.read(note)
    fitting = outline.named(parts, heading)
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        raise Refused(
            at_desk.SEVERAL_HEADINGS.instead_of(
                f'"{heading}" fits {len(fitting)} headings: {_listed(fitting)}', heading=heading
            ),
            "Give one of these in full. If they are the same, rename one in an editor.",
        )
    if not parts:
        raise Refused(
            at_desk.NO_HEADING.instead_of("it has no headings", heading=heading),
            "Leave out --heading to correct the whole note.",
        )
    raise Refused(
        at_desk.NO_HEADING.instead_of(
            f'it has no heading "{heading}", only {_listed(parts)}', heading=heading
        ),
        "Give one of these, or leave out --heading to correct the whole note.",
    )


def _listed(parts: list[outline.Part]) -> str:
    return secrets.mask(some([f'"{part.full_name}"' for part in parts], _MAX_LISTED))
