"""Contradictions. Anyone may raise one; only a person settles it."""

import json
import os
from functools import cache
from typing import Literal, TypedDict

from radar_hooks.core import folding
from radar_hooks.core.errors import Refused
from radar_hooks.knowledge.catalog import review_items, setters
from radar_hooks.knowledge.catalog.review_items import ReviewItem
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.names import names
from radar_hooks.vault.note_set import NoteSet, handles
from radar_hooks.vault.writing.writer import Writer, line_of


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
    """Return the items that could be about this note. With none, no other note needs finding."""
    own_handles = set(handles(note.path, note.header.text("id")))
    own_marks = setters.marks(note)

    @cache
    def is_named(path: str, note_id: str) -> bool:
        return not own_handles.isdisjoint(handles(path, note_id))

    @cache
    def is_gone(path: str) -> bool:
        return not os.path.isfile(vault.path(path))

    def concerns(item: ReviewItem) -> bool:
        if any(map(is_named, item["notes"], item["note_ids"])):
            return True
        # Many notes share a title, so a mark counts only for one that has left its place.
        sides = zip(item["notes"], item.get("marks") or [], strict=False)
        return any(mark in marks and is_gone(path) for path, marks in sides for mark in own_marks)

    return list(filter(concerns, review_items.whole_items(vault)))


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
