"""Who wrote which part of a note, and so how far it can be trusted."""

import math
from typing import NamedTuple

from radar_hooks.core import actor
from radar_hooks.core.settings.records import VaultSettings
from radar_hooks.handover.projects import statements
from radar_hooks.handover.projects.shared import clocks
from radar_hooks.handover.projects.statements import Trust
from radar_hooks.knowledge.catalog.setters import UNKNOWN, Setter
from radar_hooks.vault.markdown import dates, entries, merge_marks
from radar_hooks.vault.markdown.headers import keys
from radar_hooks.vault.markdown.note import Note

_NEVER = -1
_REST_OF_MINUTE = 59  # a byline gives only the minute


class _Author(NamedTuple):
    name: str  # empty if nobody signed
    at: float


class Authors:
    def __init__(
        self, note: Note, changed: float, setters: dict[str, Setter], settings: VaultSettings
    ) -> None:
        self._setters = setters
        self._settings = settings
        self._entries = entries.read(note)
        self._unmerged = merge_marks.in_prose(note.text)
        self._vouched_at = _last_confirmation(note, changed)
        self._writer = _signer(note, "generated")
        self._rewriter = _signer(note, "revised")

    def trust_in_key(self, key: str) -> Trust:
        setter = self._setters.get(key)
        if setter:
            return self._trust(_Author(setter.by, dates.moment(setter.at) or 0))
        return self._trust(self._writer)

    def trust_in_line(self, number: int) -> Trust:
        body = self._trust_in_body()
        if self._rewriter.name and body != statements.PERSON:
            return body  # the rewrite may have changed what stands under a byline
        for entry in self._entries:
            if number in entry.lines:
                return self._trust(_Author(entry.by, entry.at + _REST_OF_MINUTE))
        return body

    def trust_in_whole(self) -> Trust:
        parts = [self._trust_in_body()]
        parts += [self.trust_in_line(entry.lines[0]) for entry in self._entries]
        parts.append(self.trust_in_key("type"))
        parts += [self.trust_in_key(key) for key in ("typ", "status") if key in self._setters]
        return min(parts, key=lambda trust: trust.confidence)

    def time_of_setting(self, key: str) -> float | None:
        setter = self._setters.get(key)
        if not setter or setter.by == UNKNOWN:
            return None
        return dates.moment(setter.at)

    def _trust_in_body(self) -> Trust:
        if self._rewriter.name:
            return self._trust(self._rewriter)
        return self._trust(self._writer)

    def _trust(self, author: _Author) -> Trust:
        if self._unmerged:  # nobody has chosen between its two sides
            return statements.trust_in(UNKNOWN, self._settings)
        if self._vouched_at >= author.at:
            return statements.PERSON
        return statements.trust_in(author.name, self._settings)


def _last_confirmation(note: Note, changed: float) -> float:
    times: list[float] = []
    for signature in keys.signatures(note.header, "verified"):
        at = dates.moment(str(signature.get("at"))) or 0
        # A confirmation from a clock that ran ahead would cover all that agents write until then.
        if actor.is_person(str(signature.get("by"))) and not clocks.is_ahead(at, changed):
            times.append(at)
    return max(times, default=_NEVER)


def _signer(note: Note, key: str) -> _Author:
    signed = keys.signatures(note.header, key)
    if not signed:
        return _Author(note.header.text(key), 0)
    name = str(signed[0].get("by") or UNKNOWN)  # one that has lost its name is no person's
    at = dates.moment(str(signed[0].get("at")))
    if at is None and key == "revised":
        return _Author(name, math.inf)  # it may be later than any check
    return _Author(name, at or 0)
