"""Contradictions. Anyone may raise one; only a person settles it."""

import json
import os
from functools import cache, partial
from typing import Literal, TypedDict

from radar_hooks.core import folding
from radar_hooks.core.errors import Refused
from radar_hooks.core.store import kinds
from radar_hooks.core.store.cache import Cache
from radar_hooks.index import store
from radar_hooks.knowledge.catalog import review_items, setters
from radar_hooks.knowledge.catalog.review_items import ReviewItem
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.names import names
from radar_hooks.vault.note_set import NoteSet, handles
from radar_hooks.vault.writing.writer import Writer, line_of

_Side = tuple[str, list[str], list[str]]  # a note's path, its handles and its marks


class Raised(TypedDict):
    id: str
    kind: str
    notes: list[str]
    changed: bool


class _IdTaken(Exception):
    """The record with this id is about a matter that is over."""


def raise_item(
    writer: Writer,
    note_set: NoteSet,
    kind: Literal["supersede", "conflict"],
    notes: list[str],
    reason: str,
    earlier: list[ReviewItem] | None = None,
) -> Raised:
    """Put two notes into the review queue, unless they are there or a person has said no.

    `earlier` holds the items that could be about them, if the caller has read those.
    """
    if earlier is None:
        earlier = review_items.whole_items(writer.vault)
    sides = [names.read_note(writer.vault, path) for path in notes]
    marks = [setters.marks(side) for side in sides]
    for known in earlier:
        if known["kind"] != kind or "undone" in known:
            continue
        if not _is_about(note_set, known, notes, marks):
            continue
        if known["state"] == "rejected":
            raise _already_decided(known)
        if known["state"] == "open" and all(review_items.present_paths(note_set, known)):
            return {"id": known["id"], "kind": kind, "notes": notes, "changed": False}
    note_ids = [side.header.text("id") for side in sides]
    id_parts = [note_id or path for note_id, path in zip(note_ids, notes, strict=True)]
    if kind == "conflict":
        id_parts.sort()
    item: ReviewItem = {
        "kind": kind,
        "state": "open",
        "note_ids": note_ids,
        "reason": line_of(reason, "reason"),
        "notes": [folding.compose(path) for path in notes],
        "raised": writer.signature,
        "marks": marks,
        "id": review_items.item_id(kind, *id_parts),
    }

    def change(old: bytes | None) -> bytes:
        if old is None:
            return json.dumps(item, indent=1).encode()
        known = review_items.parse(old)
        if not known:
            raise Refused(
                f"cannot raise it again: its record {review_items.path_of(item['id'])} "
                "is damaged, and may hold a person's decision",
                "A person settles it in `radar-hooks review`.",
            )
        if not _is_about(note_set, known, notes, marks):
            raise _IdTaken  # other notes had these names
        if known["state"] == "open":
            return old
        if "undone" in known:
            raise _IdTaken
        # Two notes can fall out again, and a person can have undone a supersession.
        if known["state"] == "accepted" and (
            kind == "conflict" or not note_set.successors(notes[0])
        ):
            raise _IdTaken
        raise _already_decided(known)

    while True:
        try:
            written = writer.rewrite(
                review_items.path_of(item["id"]), change, keep=False, about=item["notes"]
            )
        except _IdTaken:
            id_parts.append("again")
            item["id"] = review_items.item_id(kind, *id_parts)
        else:
            return {"id": item["id"], "kind": kind, "notes": notes, "changed": written["changed"]}


def concerning(vault: Vault, note: Note) -> list[ReviewItem]:
    """Return the items that could be about this note. With none, no other note needs finding.

    What an item is about stays the same, so each is read only once to find that out.
    """
    own_handles = set(handles(note.path, note.header.text("id")))
    own_marks = set(setters.marks(note))

    @cache
    def is_gone(path: str) -> bool:
        return not os.path.isfile(vault.path(path))

    def is_own(path: str, its_handles: list[str], marks: list[str]) -> bool:
        if not own_handles.isdisjoint(its_handles):
            return True
        # Many notes share a title, so a mark counts only for one that has left its place.
        return not own_marks.isdisjoint(marks) and is_gone(path)

    def concerns(sides: list[_Side] | None) -> bool:
        return any(is_own(*side) for side in sides or [])

    known = Cache(kinds.SIDES.path(vault.root, store.state(vault.root).get("generation", "")))
    found = []
    for name in review_items.stored_ids(vault):
        if not concerns(known.get(name, "", partial(_sides_of, vault, name))):
            continue
        item = review_items.read(vault, name)
        if item:
            known.put(name, "", _sides(item))  # one of its notes may have been moved
            if concerns(_sides(item)):
                found.append(item)
    known.save()
    return found


def _sides_of(vault: Vault, name: str) -> list[_Side] | None:
    item = review_items.read(vault, name)
    return _sides(item) if item else None


def _sides(item: ReviewItem) -> list[_Side]:
    sides = zip(item["notes"], item["note_ids"], item.get("marks") or [[], []], strict=False)
    return [(path, handles(path, note_id), marks) for path, note_id, marks in sides]


def _already_decided(item: ReviewItem) -> Refused:
    decided = item["decided"]
    message = f"cannot raise it again: {decided['by']} {item['state']} this on {decided['at'][:10]}"
    if "decision_reason" in item:
        message += f" ({item['decision_reason']})"
    return Refused(message, "If something is new, write it down in a new note.")


def _is_about(
    note_set: NoteSet, item: ReviewItem, notes: list[str], marks: list[list[str]]
) -> bool:
    """Tell whether an item is about these notes, even if one has been renamed since."""
    present = review_items.present_paths(note_set, item)
    known_marks = item.get("marks") or [[], []]

    def is_same(side: int, given: int) -> bool:
        if present[side]:
            return present[side] == notes[given]
        return any(mark in known_marks[side] for mark in marks[given])

    if is_same(0, 0) and is_same(1, 1):
        return True
    return item["kind"] == "conflict" and is_same(0, 1) and is_same(1, 0)
