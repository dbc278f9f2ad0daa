"""What people have decided lately.

A note that was due has no record in the queue, so its check gets one under a name that older
releases pass over.
"""

import contextlib
import os
from typing import Literal, NotRequired, TypedDict, cast

from radar_hooks.core.actor import Signature
from radar_hooks.core.secrets import secrets
from radar_hooks.core.store import local
from radar_hooks.knowledge.catalog import index, review_items
from radar_hooks.knowledge.catalog.review_items import ReviewItem
from radar_hooks.vault.context import Context
from radar_hooks.vault.copies import versions
from radar_hooks.vault.files import ignoring
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.note_set import NoteSet
from radar_hooks.vault.writing.writer import Writer

# Whoever decides or undoes holds this lock, so that no item is settled in two ways at once.
LOCK = f"{review_items.FOLDER}/deciding"
_CHECK = "check-"
_MOST_LISTED = 20


class Check(TypedDict):
    """The record of a person saying whether a due note still holds."""

    id: str
    note: str
    note_id: str
    reason: str  # why it was due
    decided: Signature
    decision_reason: str
    before: str  # the id of the note's version before the check
    after: str  # the SHA-256 of the note after it
    notice: NotRequired[str]  # the id of its correction, if it no longer holds


class Decision(TypedDict):
    id: str
    kind: Literal["supersede", "conflict", "due"]
    state: str  # accepted, rejected, rechecked or corrected
    notes: list[str]
    kept: str  # the note that superseded the other or corrected a section of it, if one did
    section: NotRequired[str]  # that section
    reason: str
    decided: Signature
    decision_reason: str


class Decisions(TypedDict):
    decisions: list[Decision]


def check_path(name: str) -> str:
    return review_items.path_of(_CHECK + name)


def record_check(
    writer: Writer, before: Note, after: str, why_due: str, reason: str, holds: bool = True
) -> str:
    check = Check(
        id=review_items.item_id("check", writer.id),
        note=before.path,
        note_id=before.header.text("id"),
        reason=why_due,
        decided=writer.signature,
        decision_reason=reason,
        before=versions.id_of(before.data),
        after=after,
    )
    if not holds:
        check["notice"] = writer.id
    writer.put(check_path(check["id"]), check, about=[before.path])
    return check["id"]


def read_check(vault: Vault, name: str) -> Check | None:
    """Return None for a record that is missing or damaged."""
    stored = local.read_json(vault.path(check_path(name)))
    signature = stored.get("decided")
    if not isinstance(signature, dict) or stored.get("id") != name:
        return None
    texts = [stored.get(key) for key in Check.__annotations__ if key not in ("decided", "notice")]
    texts += [signature.get(key) for key in Signature.__annotations__]
    if not all(isinstance(text, str) for text in texts):
        return None
    return cast(Check, stored)


def decided(context: Context) -> Decisions:
    return {"decisions": recent(index.note_set(context.vault))}


def recent(note_set: NoteSet, most: int = _MOST_LISTED) -> list[Decision]:
    """List the decisions that stand, the latest first."""
    found: list[Decision] = []
    is_ignored = ignoring.rule(note_set.vault)
    for name in _last_written_first(note_set.vault):
        decision = find(note_set, name.removeprefix(_CHECK))
        notes = decision["notes"] if decision else []
        if decision and not any(map(is_ignored, notes)) and not note_set.hides(*notes):
            found.append(decision)
        if len(found) == most:
            break
    return sorted(found, key=lambda decision: decision["decided"]["at"], reverse=True)


def _last_written_first(vault: Vault) -> list[str]:
    """The files' times spare us reading the records of all the years."""
    times = {}
    for file in local.names(vault.path(review_items.FOLDER)):
        with contextlib.suppress(FileNotFoundError):
            path = vault.path(f"{review_items.FOLDER}/{file}")
            times[file.removesuffix(".json")] = os.stat(path).st_mtime_ns
    return sorted(times, key=lambda name: times[name], reverse=True)


def find(note_set: NoteSet, name: str) -> Decision | None:
    if not review_items.is_id(name):
        return None
    item = review_items.read(note_set.vault, name)
    if item and item["state"] != "open" and "undone" not in item:
        return _of_item(note_set, item)
    check = read_check(note_set.vault, name)
    if not check:
        return None
    return Decision(
        id=name,
        kind="due",
        state="corrected" if "notice" in check else "rechecked",
        notes=[note_set.find(check["note"], check["note_id"]) or check["note"]],
        kept="",
        reason=secrets.mask(check["reason"]),
        decided=check["decided"],
        decision_reason=secrets.mask(check["decision_reason"]),
    )


def _of_item(note_set: NoteSet, item: ReviewItem) -> Decision:
    present = review_items.present_paths(note_set, item)
    notes = [path or stored for path, stored in zip(present, item["notes"], strict=True)]
    retired = _retired_side(note_set, item, notes)
    decision = Decision(
        id=item["id"],
        kind=item["kind"],
        state=item["state"],
        notes=notes,
        kept="" if retired is None else notes[1 - retired],
        reason=secrets.mask(item["reason"]),
        decided=item["decided"],
        decision_reason=secrets.mask(str(item.get("decision_reason", ""))),
    )
    if "corrected" in item:
        decision["kept"] = notes[1 - item["corrected"]["side"]]
        decision["section"] = item["corrected"]["section"]
    return decision


def _retired_side(note_set: NoteSet, item: ReviewItem, notes: list[str]) -> int | None:
    if item["state"] != "accepted":
        return None
    if item["kind"] == "supersede":
        return 0
    for side in (0, 1):
        if "retired" in item:
            if item["retired"] == side:
                return side
        elif note_set.successors(notes[side])[:1] == [notes[1 - side]]:
            return side  # older releases did not record which note was kept
    return None
