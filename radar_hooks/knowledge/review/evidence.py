"""All that a person needs to see in order to decide one item of the queue."""

import re
from typing import TypedDict

from radar_hooks.core.actor import Signature
from radar_hooks.core.secrets import secrets
from radar_hooks.knowledge.catalog import facts
from radar_hooks.knowledge.review import differences
from radar_hooks.knowledge.review.differences import Marked
from radar_hooks.knowledge.review.queue import QueueItem
from radar_hooks.knowledge.sources import changes, parse, staleness
from radar_hooks.vault.markdown import dates, entries, marks
from radar_hooks.vault.markdown.headers import keys
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.names import names
from radar_hooks.vault.note_set import NoteSet
from radar_hooks.vault.writing import write

_OUR_MARK = re.compile(" ?" + marks.ANY_PATTERN)
_MOST_SOURCES = 5
_MOST_STATEMENTS = 5


class Side(TypedDict):
    path: str
    title: str
    sha256: str
    written: Signature | None
    changed: Signature | None  # the last entry or revision
    saved: str  # the file's time
    as_of: str
    confirmed: bool  # by a person
    text: Marked


class SourceChange(TypedDict):
    name: str
    note: str  # its path, if it is a note that exists
    change: str  # one of the kinds in `staleness`
    through: str  # the cited source, if that only rests on this one
    statements: list[str]  # empty if the whole note rests on it
    cited: Marked | None
    present: Marked | None


class Evidence(TypedDict):
    sides: list[Side]
    sources: list[SourceChange]


def gather(note_set: NoteSet, item: QueueItem) -> Evidence:
    if item["kind"] == "due" and item.get("damaged"):
        return {"sides": [], "sources": []}
    notes = [names.read_note(note_set.vault, path) for path in item["notes"]]
    if item["kind"] in ("due", "rule"):
        (note,) = notes
        side = _side(note_set, note, differences.unmarked(_below_title(note)))
        return {"sides": [side], "sources": _changed_sources(note_set, note.path)}
    first, second = notes
    left, right = differences.compare(_below_title(first), _below_title(second))
    return {"sides": [_side(note_set, first, left), _side(note_set, second, right)], "sources": []}


def _below_title(note: Note) -> str:
    lines = list(note.lines)
    if note.title_line is not None:
        del lines[note.title_line]
    return _readable("\n".join(lines[note.body_line :]))


def _readable(text: str) -> str:
    return _OUR_MARK.sub("", secrets.mask(text)).strip("\n")


def _side(note_set: NoteSet, note: Note, text: Marked) -> Side:
    header = note.header
    written = [_signature(entry) for entry in header.mappings("generated")]
    author = header.text("author", "autor")
    if author:
        written.append(_signature({"by": author}))
    changed = [_signature(entry) for entry in keys.signatures(header, "revised")]
    for entry in entries.read(note):
        changed.append(_signature({"by": entry.by, "at": dates.stamp(entry.at)}))
    return Side(
        path=note.path,
        title=secrets.mask(note.title),
        sha256=write.sha256(note.data),
        written=next(iter(written), None),
        changed=max(changed, key=lambda signature: signature["at"], default=None),
        saved=dates.stamp(note_set.signatures[note.path].mtime_ns / 1e9),
        as_of=note_set.facts.get(note.path, {}).get("as_of", ""),
        confirmed=facts.trust_of(header) == facts.PERSON,
        text=text,
    )


def _signature(entry: dict[str, object]) -> Signature:
    by, at, machine = (secrets.mask(str(entry.get(key, ""))) for key in ("by", "at", "machine"))
    return Signature(by=by, at=at, machine=machine)


def _changed_sources(note_set: NoteSet, path: str) -> list[SourceChange]:
    if "_sources" not in note_set.facts.get(path, {}):
        return []
    links = staleness.Comparison(note_set).links
    stale = [link for link in links if link.path == path and link.change]
    return [_source_change(note_set, link) for link in stale[:_MOST_SOURCES]]


def _source_change(note_set: NoteSet, link: staleness.Link) -> SourceChange:
    origin = link.cause or link
    statements = [text for line, text in link.source["statements"] if line != parse.WHOLE_NOTE]
    change = SourceChange(
        name=secrets.mask(staleness.name_of(origin)),
        note=origin.target if origin.target in note_set.signatures else "",
        change=origin.change,
        through=secrets.mask(staleness.name_of(link)) if link.cause else "",
        statements=statements[:_MOST_STATEMENTS],
        cited=None,
        present=None,
    )
    cited, present = changes.texts(note_set.vault, origin)
    if cited is not None and present is not None:
        change["cited"], change["present"] = differences.compare(
            _readable(cited), _readable(present)
        )
    elif cited is not None:
        change["cited"] = differences.unmarked(_readable(cited))
    elif present is not None:
        change["present"] = differences.unmarked(_readable(present))
    return change
