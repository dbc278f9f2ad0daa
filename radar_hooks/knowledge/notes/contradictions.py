"""Put what a new note contradicts into the review queue.

A conflict flags both notes in every recall, so being close is not enough: one statement of each
must give the same thing another value, or say the same with the opposite sign.
"""

from functools import cached_property
from typing import NamedTuple, TypedDict

from radar_hooks.core import crashes, text
from radar_hooks.core.errors import RadarError, Refused
from radar_hooks.core.secrets import secrets
from radar_hooks.core.texts import vault as texts
from radar_hooks.knowledge.catalog import facts, index, proposals
from radar_hooks.knowledge.catalog.review_items import ReviewItem
from radar_hooks.knowledge.notes import checks
from radar_hooks.knowledge.notes.comparing import clashes
from radar_hooks.vault import scope
from radar_hooks.vault.files import listing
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
            new = new or _NewNote(writer, names.read_note(writer.vault, path), others)
            item_id = new.queue_against(old)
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


class _NewNote:
    """The queue and the index are read once for all its conflicts, and only if it has one."""

    def __init__(self, writer: Writer, note: Note, others: list[str]) -> None:
        self._writer = writer
        self._note = note
        self._others = others

    @cached_property
    def _earlier(self) -> list[ReviewItem]:
        return proposals.concerning(self._writer.vault, self._note)

    @cached_property
    def _note_set(self) -> NoteSet:
        vault = self._writer.vault
        if not self._earlier:  # there are some on a retry
            found = listing.look(vault, [self._note.path, *self._others])
            return NoteSet(vault, {}, found.notes, cache="")
        index.refresh(vault, only=[self._note.path], wait=_WAIT_FOR_THE_INDEX)
        return index.last_seen(vault)

    def queue_against(self, old: Note) -> str:
        found = clashes.find(self._note, old)
        if not found or _is_no_rival(self._note, old):
            return ""
        quotes = [text.one_line(secrets.mask(one.text), _LONGEST_QUOTE) for one in found]
        here, there = (quote.rstrip(".") for quote in quotes)
        reason = texts.CONTRADICTS.say(self._writer.language, new=here, old=there)
        notes = [old.path, self._note.path]
        raised = proposals.raise_item(
            self._writer, self._note_set, "conflict", notes, reason, self._earlier
        )
        return raised["id"]


def _is_no_rival(new: Note, old: Note) -> bool:
    """A note that is known to be wrong needs no decision, and a capture only records a talk."""
    known = facts.read(old)
    if "deprecated" in known or "corrected" in known:
        return True
    return "capture" in (known.get("_type"), facts.read(new).get("_type"))
