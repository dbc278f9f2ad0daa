"""Put what a new note contradicts into the review queue.

A conflict flags both notes in every recall, so being close is not enough: one statement of each
must give the same thing another value, or say the same with the opposite sign.
"""

from typing import NamedTuple, TypedDict

from radar_hooks.core import crashes, text
from radar_hooks.core.errors import RadarError, Refused
from radar_hooks.core.secrets import secrets
from radar_hooks.core.texts import vault as texts
from radar_hooks.knowledge.catalog import facts, index, proposals
from radar_hooks.knowledge.notes import checks
from radar_hooks.knowledge.notes.comparing import clashes
from radar_hooks.vault import scope
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.names import names
from radar_hooks.vault.note_set import NoteSet
from radar_hooks.vault.writing.writer import Writer

_LONGEST_QUOTE = 160
_WAIT_FOR_THE_INDEX = 2.0  # seconds


class Queued(TypedDict):
    id: str  # of the conflict
    path: str  # the note that was there before


class Outcome(NamedTuple):
    conflicts: list[Queued]
    warnings: list[str]


def queue(writer: Writer, path: str, others: list[str]) -> Outcome:
    """The note at `path` is written, so nothing that goes wrong here may fail its request.

    A conflict inside a project is queued even for a writer outside it, who is not told.
    """
    outcome = Outcome([], [])
    new = None
    for other in others:
        is_told = False
        try:
            old = _changeable(writer, other)
            if not old:
                continue
            is_told = not scope.hides(writer.vault, other, facts.whose(old))
            new = new or names.read_note(writer.vault, path)
            item_id = _queue_one(writer, new, old)
        except Exception as error:
            cause = error if isinstance(error, RadarError) else crashes.explain(error)
            warning = f"{other}, which could not be queued for review: {cause.message}"
            if not is_told:
                warning = "another note, which could not be queued for review"
            outcome.warnings.append(f"it may contradict {warning}")
            continue
        if item_id and is_told:
            outcome.conflicts.append({"id": item_id, "path": other})
    return outcome


def _changeable(writer: Writer, path: str) -> Note | None:
    try:
        return checks.changeable_note(writer.vault, path)
    except Refused:
        return None  # a board, or a note that is gone


def _queue_one(writer: Writer, new: Note, old: Note) -> str:
    found = clashes.find(new, old)
    if not found or _is_no_rival(new, old):
        return ""
    note_set = NoteSet(writer.vault, {}, {}, cache="")
    if proposals.may_concern(writer.vault, new):  # as on a retry
        index.refresh(writer.vault, only=[new.path], wait=_WAIT_FOR_THE_INDEX)
        note_set = index.last_seen(writer.vault)
    quotes = [text.one_line(secrets.mask(one.text), _LONGEST_QUOTE) for one in found]
    here, there = (quote.rstrip(".") for quote in quotes)
    reason = texts.CONTRADICTS.say(writer.language, new=here, old=there)
    return proposals.raise_item(writer, note_set, "conflict", [old.path, new.path], reason)["id"]


def _is_no_rival(new: Note, old: Note) -> bool:
    """A note that is known to be wrong needs no decision, and a capture only records a talk."""
    known = facts.read(old)
    if "deprecated" in known or "corrected" in known:
        return True
    return "capture" in (known.get("_type"), facts.read(new).get("_type"))
