"""Accept or reject an item of the review queue. Only a person may."""

from typing import NotRequired, TypedDict

from radar_hooks.base import local
from radar_hooks.base.errors import Refused
from radar_hooks.catalog import index, review_items
from radar_hooks.catalog.review_items import ReviewItem
from radar_hooks.review import queue, recheck, supersede
from radar_hooks.vault import names
from radar_hooks.vault.operation import operation
from radar_hooks.vault.writer import Writer


class Decided(TypedDict):
    id: str
    state: str
    notes: list[str]
    # Accepting a note that is due rechecks it, which adds these.
    path: NotRequired[str]
    sha256: NotRequired[str]
    changed: NotRequired[bool]
    confirmed: NotRequired[bool]
    warnings: NotRequired[list[str]]


@operation("decide", for_people=True, action="accept or reject")
def decide(writer: Writer, id: str, accept: bool, keep: str = "") -> Decided:
    note_set = index.note_set(writer.vault)
    for item in review_items.open_items(note_set):
        if item["id"] != id:
            continue
        if item["kind"] == "due":  # a damaged record whose notes cannot be made out
            local.remove(writer.vault.path(review_items.path_of(id)))
            return {"id": id, "state": "dropped", "notes": item["notes"]}
        return _settle(writer, item, accept, keep)
    for due in queue.due_notes(note_set, writer.now):
        if due["id"] == id:
            return _recheck(writer, id, due["notes"][0], accept)
    raise Refused(
        f"nothing with the id {id} awaits review", "`radar-hooks review` lists what does."
    )


def _settle(writer: Writer, item: ReviewItem, accept: bool, keep: str) -> Decided:
    """Accepting a conflict ends it. With `keep`, that note also supersedes the other."""
    old, new = item["notes"]
    if keep:
        kept = names.resolve(writer.vault, keep)
        if item["kind"] != "conflict" or kept not in item["notes"]:
            raise Refused(
                f"cannot keep {kept}: --keep names one side of a conflict",
                "See `radar-hooks review`.",
            )
        if kept == old:
            old, new = new, old
    state = "rejected"
    if accept:
        state = "accepted"
        if keep or item["kind"] == "supersede":
            supersede.retire(writer, old, new, item["reason"])
    record = {**item, "state": state, "decided": writer.signature}
    writer.put(review_items.path_of(item["id"]), record)
    return {"id": item["id"], "state": state, "notes": item["notes"]}


def _recheck(writer: Writer, item_id: str, path: str, accept: bool) -> Decided:
    if not accept:
        raise Refused(
            f"{path} is due, not proposed", "If it no longer holds, `correct` or `supersede` it."
        )
    return {**recheck.recheck(writer, path), "id": item_id, "state": "rechecked", "notes": [path]}
