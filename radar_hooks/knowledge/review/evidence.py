"""All that a person needs to see in order to decide one item of the queue."""

import re
from typing import NotRequired, TypedDict

from radar_hooks.core.actor import Signature
from radar_hooks.core.git import git
from radar_hooks.core.secrets import secrets
from radar_hooks.knowledge.catalog import facts, index, review_items
from radar_hooks.knowledge.review import differences
from radar_hooks.knowledge.review.differences import Marked
from radar_hooks.knowledge.review.queue import QueueItem
from radar_hooks.knowledge.sources import changes, parse, replacements, staleness
from radar_hooks.vault.context import Context
from radar_hooks.vault.markdown import dates, entries, marks
from radar_hooks.vault.markdown.headers import keys
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.names import names
from radar_hooks.vault.note_set import NoteSet
from radar_hooks.vault.writing import write

_OUR_MARK = re.compile(" ?" + marks.ANY_PATTERN)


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
    id: str  # of the note's own citation
    name: str
    note: str  # its path, if it is a note that exists
    change: str  # one of the kinds in `staleness`
    through: str  # the cited source, if that only rests on this one
    check_first: str  # in that case, the note that cites this one
    first_item: str  # and the id of its item
    is_lost: bool
    suggestion: str  # what evidently replaces it
    folder: str  # the repository of a cited file
    statements: list[str]  # empty if the whole note rests on it
    cited: Marked | None
    present: Marked | None


class Evidence(TypedDict):
    sides: list[Side]
    sources: list[SourceChange]
    seen: NotRequired[str]  # a decision passes it back, to be refused if the sources have changed


def of_item(context: Context, item: QueueItem) -> Evidence:
    return gather(index.note_set(context.vault), item, in_full=signs_text(item))


def signs_text(item: QueueItem) -> bool:
    """Whether to accept the item is to vouch for the text, so that all of it must be shown."""
    return item["kind"] in ("due", "rule")


def is_cut(evidence: Evidence) -> bool:
    panes: list[Marked | None] = [side["text"] for side in evidence["sides"]]
    for source in evidence["sources"]:
        panes += [source["cited"], source["present"]]
    return any(pane["cut"] for pane in panes if pane)


def lacks_source(evidence: Evidence) -> bool:
    """Whether to accept would pin a source whose present text cannot be shown."""
    own = [one for one in evidence["sources"] if not one["through"] and not one["is_lost"]]
    return any(one["present"] is None for one in own)


def gather(note_set: NoteSet, item: QueueItem, in_full: bool) -> Evidence:
    if item["kind"] == "due" and item.get("damaged"):
        return {"sides": [], "sources": []}
    notes = [names.read_note(note_set.vault, path) for path in item["notes"]]
    if signs_text(item):
        (note,) = notes
        side = _side(note_set, note, differences.unmarked(_below_title(note), in_full))
        stale = staleness.of_note(note_set, note.path)
        seen = changes.state(note_set.vault, stale)  # before the texts are read
        sources = [_source_change(note_set, link, in_full) for link in stale]
        return {"sides": [side], "sources": sources, "seen": seen}
    first, second = notes
    texts = [_below_title(note) for note in notes]
    if texts[0] == texts[1]:  # what sets them apart may be in the rest of the header
        texts = [_readable("\n".join([*note.lines[: note.body_line], texts[0]])) for note in notes]
    left, right = differences.compare(texts[0], texts[1], in_full)
    return {"sides": [_side(note_set, first, left), _side(note_set, second, right)], "sources": []}


def _below_title(note: Note) -> str:
    lines = list(note.lines)
    if note.title_line is not None:
        del lines[note.title_line]
    return _readable("\n".join([*changes.properties(note), *lines[note.body_line :]]))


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


def _source_change(note_set: NoteSet, link: staleness.Link, in_full: bool) -> SourceChange:
    origin = link.cause or link
    statements = [text for line, text in link.source["statements"] if line != parse.WHOLE_NOTE]
    place = parse.in_git(link.source["resource"])
    change = SourceChange(
        id=link.source["id"],
        name=secrets.mask(staleness.name_of(origin)),
        note=origin.target if origin.target in note_set.signatures else "",
        change=origin.change,
        through=secrets.mask(staleness.name_of(link)) if link.cause else "",
        check_first=origin.path if link.cause else "",
        first_item=review_items.item_id("due", origin.path),
        is_lost=link.change in staleness.LOST,
        suggestion=secrets.mask(replacements.suggest(note_set, link)),
        folder=(git.place_of(place.repository) or "") if place else "",
        statements=statements,
        cited=None,
        present=None,
    )
    cited, present = changes.texts(note_set.vault, origin)
    if cited is not None and present is not None:
        change["cited"], change["present"] = differences.compare(
            _readable(cited), _readable(present), in_full
        )
    elif cited is not None:
        change["cited"] = differences.unmarked(_readable(cited), in_full)
    elif present is not None:
        change["present"] = differences.unmarked(_readable(present), in_full)
    return change
