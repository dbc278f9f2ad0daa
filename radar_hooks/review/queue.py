"""The one queue of what awaits a person: proposals, conflicts, and notes that are due."""

import time
from typing import Any

from radar_hooks.base import local, secrets
from radar_hooks.base.errors import Refused
from radar_hooks.catalog import index, review_items
from radar_hooks.review import proposals, recheck
from radar_hooks.search import flags
from radar_hooks.search.store import Index
from radar_hooks.vault import marker, names
from radar_hooks.vault.note_set import Shelf
from radar_hooks.vault.operation import operation
from radar_hooks.vault.writer import Writer

Json = dict[str, Any]
_DUE = ("expired", "stale", "dated")
_EXCERPT_LINES = 24


def of(shelf: Shelf, now: float) -> list[Json]:
    queue = review_items.open_items(shelf)
    for item in queue:
        if item["kind"] != "due":
            item.update(_compared(shelf, item["notes"]))
    relations = Index(shelf.vault.root).relations
    for path, facts in sorted(shelf.facts.items()):
        doubts = flags.of(facts, relations.get(path, {}), shelf.vault.settings, now)
        due = [doubts[flag] for flag in _DUE if flag in doubts]
        if due and "superseded" not in doubts and facts.get("_type") != "capture":
            queue.append(
                {
                    "id": review_items.item_id("due", path),
                    "kind": "due",
                    "notes": [path],
                    "reason": "; ".join(due),
                }
            )
    return queue


def _compared(shelf: Shelf, notes: list[str]) -> Json:
    """Which note is newer and which is better sourced; None where neither is."""
    sides = [shelf.facts.get(path, {}) for path in notes]
    ages = [side.get("as_of", "") for side in sides]
    backing = [(side.get("trust", 0), side.get("sourced", 0)) for side in sides]
    return {
        "newer": notes[ages[1] > ages[0]] if all(ages) and ages[0] != ages[1] else None,
        "better_sourced": notes[backing[1] > backing[0]] if backing[0] != backing[1] else None,
    }


def pending(root: str) -> Json:
    return {"items": of(index.shelf(marker.reach(root)), time.time())}


def excerpts(root: str, notes: list[str]) -> list[str]:
    vault = marker.reach(root)
    return [
        "\n".join(secrets.mask(names.read_note(vault, n).body).strip().split("\n")[:_EXCERPT_LINES])
        for n in notes
    ]


def _find(writer: Writer, name: str) -> Json | None:
    shelf = index.shelf(writer.vault)
    found = [*review_items.open_items(shelf), *of(shelf, writer.now)]
    return next((item for item in found if item["id"] == name), None)


@operation("decide", for_people=True)
def decide(writer: Writer, id: str, accept: bool, keep: str = "") -> Json:
    writer.actor.require_person("accept or reject")
    if not (item := _find(writer, id)):
        raise Refused(
            f"nothing with the id {id} awaits review", "`radar-hooks review` lists what does."
        )
    if item["kind"] != "due":
        return proposals.settle(writer, item, accept, keep)
    if item.get("damaged"):
        local.remove(writer.vault.path(review_items.path_of(id)))
        return {"id": id, "state": "dropped", "notes": item["notes"]}
    if not accept:
        raise Refused(
            f"{item['notes'][0]} is due, not proposed",
            "If it no longer holds, `correct` or `supersede` it.",
        )
    return {
        **recheck.recheck(writer, item["notes"][0]),
        "id": id,
        "state": "rechecked",
        "notes": item["notes"],
    }


@operation("confirm", for_people=True)
def confirm(writer: Writer, target: str) -> Json:
    """A note, or an item of the queue."""
    writer.actor.require_person("confirm")
    return (
        decide(writer, target, True) if _find(writer, target) else recheck.confirm(writer, target)
    )
