"""Project pages, decision notes and open questions. A parser reads them, but their author decides the status."""

import math
import re
from collections.abc import Iterator
from typing import Any

from radar_hooks.base import actor, git
from radar_hooks.base.records import VaultSettings
from radar_hooks.catalog import decisions, facts
from radar_hooks.catalog.setters import UNKNOWN, Setter
from radar_hooks.markdown import blocks, comments, dates, entries, keys, marks, merge_marks
from radar_hooks.markdown.note import Note
from radar_hooks.projects import clocks, statements
from radar_hooks.projects.statements import Statement, Trust
from radar_hooks.vault import links

Json = dict[str, Any]
TYPES = ("project", "decision", "question")
_BULLET = re.compile(r"\s*(?:[-*+]|\d+\.) +(?:\[(.)\] +)?(\S.*)")
_SECTIONS = {
    "decision": r"\b(?:decisions?|\w*entscheidung(?:en)?|beschluss|beschlüsse)\b",
    "question": r"\b(?:questions?|(?:rück|detail|kern)?fragen?)\b",
    "blocker": r"\b(?:block(?:ers?|ed|aden?|iert)|roadblocks?|hindernis(?:se)?|waiting (?:on|for)|warte[nt]? auf)\b"
    r"|^\W*(?:waiting|blocking(?: issues)?)\W*$",
}
_SETTLED = re.compile(
    r"(?<!not )(?<!nicht )\b(?:answered|resolved|closed|(?:beantwortet|geklärt|gelöst|erledigt)e?)\b"
)
_UNDECIDED = {
    "rejected": decisions.REJECTED,
    "proposed": r"proposed|proposals?|drafts?|open|pending|undecided|deferred|postponed|tbd|wip|idea|in.progress"
    r"|(?:in|under).(?:review|discussion)|not (?:yet )?decided|vorschlag|vorschläge|entwurf|entwürfe|idee"
    r"|in.(?:prüfung|diskussion|arbeit)|nicht entschieden|(?:vorgeschlagen|offen|ausstehend|vertagt)e?",
}
_NOTHING = re.compile(
    r"\W*(?:(?:none|nothing|nobody|no ?one|no|n/?a|null|nil|false|kein(?:e[rs]?|s)?|nichts|niemand(?:en)?|nein)"
    r"(?: yet| so far| bisher)?\W*)?",
    re.IGNORECASE,
)
_STATES = {
    "done": "done|completed?|finished|closed|answered|resolved|erledigt|fertig|abgeschlossen|beantwortet",
    "cancelled": "cancell?ed|dropped|withdrawn|obsolete|abgebrochen|verworfen|zurückgezogen|hinfällig",
    "running": "active|aktiv|in.progress|doing|in.arbeit|laufend|läuft|wip",
}


def slug(name: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", name.casefold()))


def _state(status: str) -> str:
    return next(
        (state for state, words in _STATES.items() if re.fullmatch(words, status.strip().lower())),
        "open",
    )


def _undecided(said: str) -> str:
    """The state of what a status or heading keeps from being a decision; empty for a decision."""
    return next(
        (
            state
            for state, words in _UNDECIDED.items()
            if re.match(rf"\W*(?:{words})\b", said.lower())
        ),
        "",
    )


class _Authors:
    def __init__(
        self, note: Note, changed: float, setters: dict[str, Setter], settings: VaultSettings
    ) -> None:
        self.header, self.setters, self.settings = note.header, setters, settings
        self.entries = entries.of(note)
        self.unmerged = merge_marks.in_prose(note.text)
        vouched = [
            entry
            for entry in keys.signatures(note.header, "verified")
            if actor.is_person(str(entry.get("by")))
        ]
        moments = [dates.moment(str(entry.get("at"))) or 0 for entry in vouched]
        # A confirmation from a clock that ran ahead would cover all that agents write until then.
        self.vouched_at = max(
            (at for at in moments if not clocks.is_ahead(at, changed)), default=-1
        )
        self.writer, self.rewriter = (self._signer(key) for key in ("generated", "revised"))

    def _signer(self, key: str) -> tuple[str, float]:
        signed = keys.signatures(self.header, key)
        if not signed:
            return self.header.text(key), 0
        # A signature that has lost its name is no person's, and one without its time may be later than any check.
        by, at = str(signed[0].get("by") or "unknown"), dates.moment(str(signed[0].get("at")))
        if at is None and key == "revised":
            return by, math.inf
        return by, at or 0

    def _trust(self, by: str, at: float) -> Trust:
        if self.unmerged:  # nobody has chosen between its two sides
            return statements.trust_in("unknown", self.settings)
        return (
            statements.PERSON if self.vouched_at >= at else statements.trust_in(by, self.settings)
        )

    def of_key(self, key: str) -> Trust:
        if setter := self.setters.get(key):
            return self._trust(setter.by, dates.moment(setter.at) or 0)
        return self._trust(*self.writer)

    def of_line(self, number: int) -> Trust:
        body = self._trust(*(self.rewriter if self.rewriter[0] else self.writer))
        entry = next((entry for entry in self.entries if number in entry.lines), None)
        if not entry:
            return body
        # A byline gives only the minute, and a rewrite may have changed what stands under it.
        own = self._trust(entry.by, entry.at + 59)
        return body if self.rewriter[0] and body != statements.PERSON else own

    def of_whole(self) -> Trust:
        parts = [self.of_line(-1), *(self.of_line(entry.lines[0]) for entry in self.entries)]
        parts.append(self.of_key("type"))
        parts += [self.of_key(key) for key in ("typ", "status") if key in self.setters]
        return min(parts, key=lambda trust: trust[1])


def read(note: Note, changed: float, setters: dict[str, Setter], settings: VaultSettings) -> Json:
    """The note's statements, and the names by which to tell its project."""
    head, authors = note.header, _Authors(note, changed, setters, settings)
    kind = facts.type_of(head)
    named = head.texts("project", "projekt")
    if kind in ("decision", "question"):
        at = dates.moment(facts.read(note).get("as_of", "")) or changed
        at = changed if 0 <= changed - at < 86_400 else at
        undecided = _undecided(head.text("status")) if kind == "decision" else ""
        what, state = ("proposal", undecided) if undecided else (kind, _state(head.text("status")))
        found = [
            Statement(what, note.title, "vault", note.path, *authors.of_whole(), at, "", state)
        ]
        linked = [
            target.rpartition("/")[2].removesuffix(".md") for _, target in links.targets(note)
        ]
        named = named or [*note.topics, *note.tags, *linked, *note.path.split("/")[:-1]]
    else:
        found = [*_from_header(note, authors, changed), *_from_lists(note, authors, changed)]
        named = [*named, note.title, note.name, *head.texts("aliases")]
    remote = head.text("repo", "repository", "remote")
    return {
        "page": kind not in ("decision", "question"),
        "title": head.text("project", "projekt").strip("[]") or note.title,
        "corrected": bool(marks.read(note)),
        "names": [slug(name) for name in named],
        "repository": git.normal_remote(remote) or remote.lower(),
        "statements": [statement.dump() for statement in found],
    }


def _from_header(note: Note, authors: _Authors, changed: float) -> Iterator[Statement]:
    for key, kind in (("status", "workstream"), ("next_action", "next"), ("waiting_on", "blocker")):
        said = comments.strip(note.header.text(key) or ", ".join(note.header.texts(key))).strip()
        if said and (key == "status" or not _NOTHING.fullmatch(said)):
            text, state = (
                (f"{note.title}: {said}", _state(said)) if key == "status" else (said, "open")
            )
            # The other keys keep the page's time, which also tells when the project was last active.
            setter = authors.setters.get(key)
            set_at = None
            if kind == "next" and setter and setter.by != UNKNOWN:
                set_at = dates.moment(setter.at)
            place, trust = f"{note.path}#{key}", authors.of_key(key)
            yield Statement(
                kind, text, "vault", place, *trust, set_at or changed, "", state, dated=bool(set_at)
            )


def _section(above: list[blocks.Heading]) -> tuple[str, str]:
    """The kind and the state of the items under these headings. The innermost that names one decides."""
    titles = [heading.text.lower() for heading in reversed(above)]
    for depth, title in enumerate(titles, 1):
        kind = next((kind for kind, words in _SECTIONS.items() if re.search(words, title)), "")
        if kind == "decision":
            return kind, next(filter(None, map(_undecided, titles[:depth])), "")
        if kind:
            return kind, "done" if any(map(_SETTLED.search, titles[:depth])) else ""
    return "", ""


def _from_lists(note: Note, authors: _Authors, at: float) -> Iterator[Statement]:
    titled = bool(note.headings) and note.headings[0].level == 1
    headings = {heading.line: heading for heading in note.headings[titled:]}
    above: list[blocks.Heading] = []
    section = preset = ""
    for number in blocks.prose(note.visible, note.body_line):
        if heading := headings.get(number):
            above = [*(outer for outer in above if outer.level < heading.level), heading]
            section, preset = _section(above)
        elif (bullet := _BULLET.match(note.visible[number])) and (bullet[1] or section):
            kind = section or "task"
            state = {"x": "done", "X": "done", "-": "cancelled", "/": "running"}.get(
                bullet[1], preset or "open"
            )
            if kind == "decision" and (preset == "rejected" or state == "cancelled"):
                kind, state = "proposal", "rejected"
            elif kind == "decision" and state != "done" and (bullet[1] or preset):
                kind, state = "proposal", "proposed"
            if not _NOTHING.fullmatch(bullet[2].strip()):
                place = f"{note.path}:{number + 1}"
                yield Statement(
                    kind,
                    bullet[2],
                    "vault",
                    place,
                    *authors.of_line(number),
                    at,
                    "",
                    state,
                    dated=False,
                )
