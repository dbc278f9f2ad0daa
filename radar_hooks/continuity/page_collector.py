"""Project pages, decision notes and open questions. A parser reads them, but their author decides the status."""

import re
from collections.abc import Iterator
from typing import Any

from radar_hooks.base import actor
from radar_hooks.continuity import statements
from radar_hooks.continuity.statements import Statement, Trust
from radar_hooks.knowledge import entries, facts, notices, repositories
from radar_hooks.vault import dates, links, markdown
from radar_hooks.vault.note import Note

Json = dict[str, Any]
TYPES = ("project", "decision", "question")
_BULLET = re.compile(r"\s*(?:[-*+]|\d+\.) +(?:\[(.)\] +)?(\S.*)")
_SECTIONS = {
    "decision": "decision|entscheidung",
    "question": "question|fragen?\\b",
    "blocker": "block|hindernis|waiting",
}
_STATES = {
    "done": "done|completed?|finished|closed|answered|resolved|erledigt|fertig|abgeschlossen|beantwortet",
    "running": "active|aktiv|in.progress|doing|in.arbeit|laufend|läuft|wip",
}


def slug(name: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", name.casefold()))


def _state(status: str) -> str:
    return next((state for state, words in _STATES.items() if re.fullmatch(words, status.strip().lower())), "open")


class _Authors:
    def __init__(self, note: Note, setters: Json, settings: Json) -> None:
        self.header, self.setters, self.settings = note.header, setters, settings
        self.entries = entries.of(note)
        vouched = [entry for entry in note.header.mappings("verified") if actor.is_person(str(entry.get("by")))]
        self.vouched_at = max((dates.moment(str(entry.get("at"))) or 0 for entry in vouched), default=-1)
        self.writer, self.rewriter = (self._signer(key) for key in ("generated", "revised"))

    def _signer(self, key: str) -> tuple[str, float]:
        given = next(iter(self.header.mappings(key)), {"by": self.header.text(key)})
        return str(given.get("by") or ""), dates.moment(str(given.get("at"))) or 0

    def _trust(self, by: str, at: float) -> Trust:
        return statements.PERSON if self.vouched_at >= at else statements.trust_in(by, self.settings)

    def of_key(self, key: str) -> Trust:
        setter = self.setters.get(key, {})
        if setter.get("value") == self.header.values.get(key) and setter:
            return self._trust(setter["by"], dates.moment(setter["at"]) or 0)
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
        parts = [self.of_line(-1), self.of_key("type"), *(self.of_line(entry.lines[0]) for entry in self.entries)]
        return min(parts, key=lambda trust: trust[1])


def read(note: Note, changed: float, setters: Json, settings: Json) -> Json:
    """The note's statements, and the names by which to tell its project."""
    head, authors = note.header, _Authors(note, setters, settings)
    kind = facts.type_of(head)
    named = head.texts("project", "projekt")
    if kind in ("decision", "question"):
        at = dates.moment(facts.read(note).get("as_of", "")) or changed
        at = changed if 0 <= changed - at < 86_400 else at
        found = [
            Statement(kind, note.title, "vault", note.path, *authors.of_whole(), at, "", _state(head.text("status")))
        ]
        linked = [target.rpartition("/")[2].removesuffix(".md") for _, target in links.targets(note)]
        named = named or [*note.topics, *note.tags, *linked, *note.path.split("/")[:-1]]
    else:
        found = [*_from_header(note, authors, changed), *_from_lists(note, authors, changed)]
        named = [*named, note.title, note.name, *head.texts("aliases")]
    remote = head.text("repo", "repository", "remote")
    return {
        "page": kind not in ("decision", "question"),
        "title": head.text("project", "projekt").strip("[]") or note.title,
        "corrected": bool(notices.read(note)),
        "names": [slug(name) for name in named],
        "repository": repositories.normal_remote(remote) or remote.lower(),
        "statements": [statement.dump() for statement in found],
    }


def _from_header(note: Note, authors: _Authors, at: float) -> Iterator[Statement]:
    for key, kind in (("status", "workstream"), ("next_action", "next"), ("waiting_on", "blocker")):
        if said := note.header.text(key) or ", ".join(note.header.texts(key)):
            text, state = (f"{note.title}: {said}", _state(said)) if key == "status" else (said, "open")
            yield Statement(kind, text, "vault", f"{note.path}#{key}", *authors.of_key(key), at, "", state)


def _from_lists(note: Note, authors: _Authors, at: float) -> Iterator[Statement]:
    headings = {heading.line: heading.text.lower() for heading in note.headings if heading.level > 1}
    section = ""
    for number in markdown.prose(note.lines, note.body_line):
        if number in headings:
            section = next((kind for kind, words in _SECTIONS.items() if re.search(words, headings[number])), "")
        elif (bullet := _BULLET.match(note.lines[number])) and (bullet[1] or section):
            state = {"x": "done", "X": "done", "-": "cancelled", "/": "running"}.get(bullet[1], "open")
            place = f"{note.path}:{number + 1}"
            yield Statement(section or "task", bullet[2], "vault", place, *authors.of_line(number), at, "", state)
