"""Contradictions. Anyone may raise one; only a person settles it."""

import json
import unicodedata
from typing import Any

from radar_hooks.base.errors import Refused
from radar_hooks.catalog import index, review_items, setters
from radar_hooks.markdown import header
from radar_hooks.markdown import marks as notices
from radar_hooks.notes import add
from radar_hooks.vault import links, lock, names, splice
from radar_hooks.vault.note_set import Shelf
from radar_hooks.vault.operation import operation
from radar_hooks.vault.writer import Writer, line_of

Json = dict[str, Any]
_LIFECYCLE = ("", "draft", "stable", "digested")


@operation("supersede", notes=["old", "by"], takes_text=True)
def supersede(writer: Writer, old: str, by: str, reason: str) -> Json:
    notes = [add.changeable(writer.vault, note) for note in (old, by)]
    shelf = index.shelf(writer.vault)
    _check_succession(shelf, *notes)
    return _raise(writer, shelf, "supersede", notes, reason)


@operation("conflict", notes=["a", "b"], takes_text=True)
def conflict(writer: Writer, a: str, b: str, reason: str) -> Json:
    notes = sorted((add.changeable(writer.vault, note) for note in (a, b)), key=names.fold)
    shelf = index.shelf(writer.vault)  # both must be indexed for the flags to show
    if notes[0] == notes[1]:
        raise Refused(
            f"{notes[0]} cannot conflict with itself", "Use `correct` for a note that is wrong."
        )
    return _raise(writer, shelf, "conflict", notes, reason)


def _check_succession(shelf: Shelf, old: str, new: str) -> None:
    if old in (new, *shelf.successors(new)):
        raise Refused(
            f"{new} cannot supersede {old}: that would make a cycle",
            "Write a new note that replaces both.",
        )
    if (chain := shelf.successors(old)) and chain[0] != new:
        raise Refused(
            f"{old} is already superseded by {chain[0]}",
            f"Propose to supersede {chain[-1]} instead.",
        )


def _refusal(decided: Json) -> Refused:
    why = f"{decided['decided']['by']} {decided['state']} this on {decided['decided']['at'][:10]}"
    return Refused(
        f"cannot raise it again: {why}", "If something is new, write it down in a new note."
    )


def _is_about(shelf: Shelf, item: Json, notes: list[str], marks: list[list[str]]) -> bool:
    """Tell whether an item is about these notes, even if one has been renamed since."""
    present = review_items.present_paths(shelf, item)
    known_marks = item.get("marks") or [[], []]

    def is_same(side: int, given: int) -> bool:
        if present[side]:
            return present[side] == notes[given]
        return any(mark in known_marks[side] for mark in marks[given])

    if is_same(0, 0) and is_same(1, 1):
        return True
    return item["kind"] == "conflict" and is_same(0, 1) and is_same(1, 0)


def _raise(writer: Writer, shelf: Shelf, kind: str, notes: list[str], reason: str) -> Json:
    sides = [names.read_note(writer.vault, path) for path in notes]
    marks = [setters.marks(side) for side in sides]
    for known in review_items.whole_items(writer.vault):
        if known["kind"] != kind or not _is_about(shelf, known, notes, marks):
            continue
        if known["state"] == "rejected":
            raise _refusal(known)
        if known["state"] == "open" and all(review_items.present_paths(shelf, known)):
            return {"id": known["id"], "kind": kind, "notes": notes, "changed": False}
    note_ids = [side.header.text("id") for side in sides]
    keys = [own or path for own, path in zip(note_ids, notes, strict=True)]
    keys = sorted(keys) if kind == "conflict" else keys
    item: Json = {
        "kind": kind,
        "state": "open",
        "note_ids": note_ids,
        "reason": line_of(reason, "reason"),
    }
    item |= {
        "notes": [unicodedata.normalize("NFC", path) for path in notes],
        "raised": writer.signature,
    }
    item["marks"] = marks

    class Settled(Exception):
        pass

    def change(old: bytes | None) -> bytes:
        if old is None:
            return json.dumps(item, indent=1).encode()
        known = review_items.parse(old)
        if not known:
            why = f"its record {review_items.path_of(item['id'])} is damaged, and may hold a person's decision"
            raise Refused(
                f"cannot raise it again: {why}", "A person settles it in `radar-hooks review`."
            )
        if not _is_about(shelf, known, notes, marks):
            raise Settled  # other notes had these names
        if known["state"] == "open":
            return old
        if known["state"] == "accepted" and (kind == "conflict" or not shelf.successors(notes[0])):
            raise Settled  # two notes can fall out again, and a person can have undone a supersession
        raise _refusal(known)

    while True:
        item["id"] = review_items.item_id(kind, *keys)
        try:
            changed = writer.rewrite(review_items.path_of(item["id"]), change, keep=False)[
                "changed"
            ]
        except Settled:
            keys.append("again")
        else:
            return {"id": item["id"], "kind": kind, "notes": notes, "changed": changed}


def settle(writer: Writer, item: Json, accept: bool, keep: str) -> Json:
    """Accepting a conflict with `keep` lets that note supersede the other; without, it is merely over."""
    old, new = item["notes"]
    if keep:
        if (kept := names.resolve(writer.vault, keep)) not in item["notes"] or item[
            "kind"
        ] != "conflict":
            raise Refused(
                f"cannot keep {kept}: --keep names one side of a conflict",
                "See `radar-hooks review`.",
            )
        old, new = (new, old) if kept == old else (old, new)
    if accept and (keep or item["kind"] == "supersede"):
        with lock.hold(
            writer.vault, review_items.FOLDER
        ):  # two acceptances at once could close a cycle
            _check_succession(index.shelf(writer.vault), old, new)
            notice = notices.compose(writer, "superseded", item["reason"], links.to(new))
            writer.edit(old, lambda raw, newline: _retire(raw, newline, new, notice))
    state = "accepted" if accept else "rejected"
    writer.put(
        review_items.path_of(item["id"]), {**item, "state": state, "decided": writer.signature}
    )
    return {"id": item["id"], "state": state, "notes": item["notes"]}


def _retire(raw: str, newline: str, successor: str, notice: str) -> str:
    marked = splice.set_key(
        raw, newline, "superseded_by", unicodedata.normalize("NFC", f"/{successor}")
    )
    if marked == raw and "<!-- radar:superseded" in raw:
        return raw
    # Any other status is the note's own. `superseded_by` alone retires it.
    if " ".join(header.parse(raw).texts("status")).lower() in _LIFECYCLE:
        marked = splice.set_key(marked, newline, "status", "deprecated")
    return splice.at_top(marked, newline, notice)
