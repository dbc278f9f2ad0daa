"""What people have decided about a note. An agent neither takes that back nor brings it back."""

from typing import NamedTuple

from radar_hooks.core import actor, lazy_re
from radar_hooks.core.actor import Signature
from radar_hooks.knowledge.catalog import facts, setters
from radar_hooks.vault.markdown import blocks, dates, notices, outline
from radar_hooks.vault.markdown.headers import keys
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.writing import splice
from radar_hooks.vault.writing.writer import Writer

REJECTED = (
    r"rejected|declined|withdrawn|cancell?ed|dropped|abandoned"
    r"|superseded|deprecated|obsolete|reverted|not accepted"
    r"|(?:abgelehnt|verworfen|zurückgezogen|ersetzt|überholt|veraltet|abgelöst)e?"
)
_VERDICT = lazy_re.compile(
    rf"\W*(?:{REJECTED}|accepted|approved|decided|angenommen|akzeptiert|beschlossen|entschieden)\b"
)


class Decision(NamedTuple):
    description: str
    identity: str  # tells it from others of its sort


def _notices(note: Note, of_people: bool) -> dict[str, str]:
    """Return the text of each notice by its id. One whose byline is gone counts as a person's."""
    found = {}
    for notice in notices.read(note):
        lines = note.lines[notice["first"] - 1 : notice["last"]]
        author = notices.author(note, notice)
        if not of_people or not author or actor.is_person(author):
            found[notice["id"]] = "\n".join(lines)
    return found


def _has_verdict(writer: Writer, note: Note) -> bool:
    """Tell whether a person retired the note, or accepted or rejected the decision in it."""
    status = note.header.text("status").lower()
    if status in keys.RETIRED:
        return True
    if facts.type_of(note.header) != "decision" or not _VERDICT.match(status):
        return False
    if facts.trust_of(note.header) == facts.PERSON:
        return True
    setter = setters.Records(writer.vault).for_note(note).get("status")
    if setter:
        return actor.is_person(setter.by) or setter.by == setters.UNKNOWN
    return all(actor.is_person(str(entry.get("by"))) for entry in note.header.mappings("generated"))


def _standing(writer: Writer, note: Note) -> set[Decision]:
    found = {
        Decision("a correction or supersession", text)
        for text in _notices(note, of_people=True).values()
    }
    for entry in keys.signatures(note.header, "verified"):
        if actor.is_person(str(entry.get("by"))):
            found.add(Decision("a confirmation", f"{entry['by']} {entry.get('at')}"))
    for successor in note.header.texts("superseded_by"):
        found.add(Decision("a supersession", successor))
    if _has_verdict(writer, note):
        found.add(Decision("a status", note.header.text("status")))
    return found


def _not_before(writer: Writer, stamps: list[str], gap: int) -> str:
    """Return a time after these. Clocks differ, but their order decides what is confirmed."""
    moments = [dates.moment(stamp) or 0 for stamp in stamps]
    near = [moment + gap for moment in moments if moment < writer.now + dates.CLOCKS_DIFFER]
    return dates.stamp(max([writer.now, *near]))


def signature_of_change(writer: Writer, note: Note) -> Signature:
    """Sign a change so that no earlier confirmation of the note covers it."""
    checks = [str(entry.get("at")) for entry in keys.signatures(note.header, "verified")]
    return {**writer.signature, "at": _not_before(writer, checks, gap=1)}


def time_of_check(writer: Writer, note: Note) -> str:
    """Date a confirmation so that it covers every change that the note has now."""
    changes = [str(entry.get("at")) for entry in keys.signatures(note.header, "revised")]
    changes += [setter.at for setter in setters.Records(writer.vault).for_note(note).values()]
    return _not_before(writer, changes, gap=0)


def check_status(writer: Writer, note: Note, value: str) -> None:
    status = note.header.text("status")
    if value != status and _has_verdict(writer, note):
        writer.actor.require_person(f"change the status `{status}` that a person gave this note")


def check_restore(writer: Writer, present: Note | None, latest: Note | None, wanted: Note) -> None:
    """`latest` is the newest kept version. It speaks for a note that was deleted or wiped."""
    witnesses = []
    if present:
        witnesses.append(present)
    if latest and (not present or _is_wiped(present, latest)):
        witnesses.append(latest)
    standing = {decision for note in witnesses for decision in _standing(writer, note)}
    restored = _standing(writer, wanted)
    undone = standing - restored
    if undone:
        writer.actor.require_person(
            f"restore this version: that would undo {min(undone).description} by a person"
        )
    revived = restored - standing
    if revived:
        writer.actor.require_person(
            "restore this version: "
            f"that would bring back {min(revived).description} that was removed"
        )
    shown = {name for note in witnesses for name in _notices(note, of_people=False)}
    if _notices(wanted, of_people=False).keys() - shown:
        writer.actor.require_person(
            "restore this version: that would bring back a correction that was removed"
        )


def _is_wiped(present: Note, earlier: Note) -> bool:
    """Tell a script's accident from a person's edit: most of the text is gone."""
    lines = {line for line in earlier.body.split("\n") if line.strip() and not line.startswith(">")}
    kept = lines.intersection(present.lines)
    return len(kept) <= len(lines) / 2 and len(present.data) < len(earlier.data)


def with_notices(note: Note, body: str) -> str:
    """Put the notices that people gave the note into its new body, word for word."""
    kept = _notices(note, of_people=True)
    if not kept:
        return body
    lines = body.split("\n")
    for notice in reversed(notices.read(Note(note.path, body.encode()))):
        if notice["id"] in kept:
            end = notice["last"]
            if lines[end : end + 1] == [""]:
                end += 1
            del lines[notice["first"] - 1 : end]
    body = "\n".join(lines).strip("\n")
    at_top: list[str] = []
    for notice in reversed(notices.read(note)):
        text = kept.pop(notice["id"], "")
        if text and notice["part"]:
            body = _with_section_notice(body, notice["part"], text)
        elif text:
            at_top.insert(0, text)
    return "\n\n".join([*at_top, body])


def _with_section_notice(body: str, part: outline.Part, notice: str) -> str:
    """If the section is gone, its heading comes back at the end to hold the notice."""
    parts = outline.read(Note("", body.encode()))
    fitting = outline.named(parts, part.full_name) or outline.named(parts, part.names[-1])
    if not fitting:
        return f"{splice.closed(body)}\n\n{'#' * part.level} {part.names[-1]}\n\n{notice}"
    lines = blocks.split_lines(body)
    return splice.insert(lines, fitting[0].body, 0, "\n", notice).rstrip("\n")
