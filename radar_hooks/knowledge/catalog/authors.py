"""Who answers for which part of a note."""

import math
from typing import NamedTuple

from radar_hooks.core import actor
from radar_hooks.core.settings.records import VaultSettings
from radar_hooks.core.store import inputs
from radar_hooks.knowledge.catalog.setters import UNKNOWN, Setter
from radar_hooks.vault.markdown import dates, entries, merge_marks
from radar_hooks.vault.markdown.headers import header, keys
from radar_hooks.vault.markdown.note import Note

_NEVER = -1
_REST_OF_MINUTE = 59  # a byline gives only the minute
_PERSON = "human:"  # stands for whoever confirmed the note


class _Author(NamedTuple):
    name: str  # empty if nobody signed
    at: float


def counts_as_person(name: str, settings: VaultSettings) -> bool:
    if not name:
        return settings["unsigned_notes"] == "person"
    return actor.is_person(name)


class Authors:
    """Each answer is an actor's name, or empty if nobody signed."""

    def __init__(
        self, note: Note, changed: float, setters: dict[str, Setter], settings: VaultSettings
    ) -> None:
        self.setters = setters
        self.entries = entries.read(note)
        self.settings = settings
        self._unmerged = merge_marks.in_prose(note.text)
        self._vouched_at: float = _NEVER
        self._vouched_entries: set[entries.Entry] = set()
        for check in keys.signatures(note.header, "verified"):
            at = dates.moment(str(check.get("at"))) or 0
            if actor.is_person(str(check.get("by"))) and not _is_ahead(at, changed):
                self._vouched_at = max(self._vouched_at, at)
                self._vouched_entries.update(self._covered(check, at))
        self._writer = _signer(note, "generated")
        self._rewriter = _signer(note, "revised")

    def of_key(self, key: str) -> str:
        setter = self.setters.get(key)
        if setter:
            return self._answering(_Author(setter.by, dates.moment(setter.at) or 0))
        return self._answering(self._writer)

    def of_line(self, number: int) -> str:
        body = self.of_body()
        if self._rewriter.name and not actor.is_person(body):
            return body  # the rewrite may have changed what stands under a byline
        for entry in self.entries:
            if number in entry.lines:
                at = 0 if entry in self._vouched_entries else math.inf
                return self._answering(_Author(entry.by, at))
        return body

    def of_body(self) -> str:
        if self._rewriter.name:
            return self._answering(self._rewriter)
        return self._answering(self._writer)

    def _covered(self, check: dict[str, object], at: float) -> list[entries.Entry]:
        """A rule's confirmation names its entries, since times are coarse and clocks differ."""
        if "entries" not in check:
            return [entry for entry in self.entries if entry.at + _REST_OF_MINUTE <= at]
        named = header.flatten(check["entries"])
        earlier = [entry for entry in self.entries if entry.at <= at + dates.CLOCKS_DIFFER]
        return [entry for entry in earlier if entry.id in named]

    def _answering(self, author: _Author) -> str:
        if self._unmerged:  # nobody has chosen between its two sides
            return UNKNOWN
        if self._vouched_at >= author.at:
            return _PERSON
        return author.name


def _is_ahead(at: float, changed: float) -> bool:
    """A confirmation from a clock that ran ahead would cover all that agents write until then."""
    inputs.note_moment(at - dates.CLOCKS_DIFFER)
    return changed < at - dates.CLOCKS_DIFFER


def _signer(note: Note, key: str) -> _Author:
    signed = keys.signatures(note.header, key)
    if not signed:
        return _Author(note.header.text(key), 0)
    name = str(signed[0].get("by") or UNKNOWN)  # one that has lost its name is no person's
    at = dates.moment(str(signed[0].get("at")))
    if at is None and key == "revised":
        return _Author(name, math.inf)  # it may be later than any check
    return _Author(name, at or 0)
