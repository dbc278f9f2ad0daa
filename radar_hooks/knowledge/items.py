"""Proposals and conflicts, a file each under .radar/review/. A decided one stays, so it is not raised again."""

import hashlib
import json
import os
from typing import Any

from radar_hooks.base import local
from radar_hooks.knowledge.shelf import Shelf
from radar_hooks.vault import names

Json = dict[str, Any]
FOLDER = ".radar/review"


def item_id(kind: str, *notes: str) -> str:
    return hashlib.sha256(json.dumps([kind, *map(names.fold, notes)]).encode()).hexdigest()[:8]


def path_of(name: str) -> str:
    return f"{FOLDER}/{name}.json"


def open_items(shelf: Shelf) -> list[Json]:
    """With the present paths of their notes. Decided items never change, so each is read only once."""
    closed_file = os.path.join(shelf.cache, "decided.json")
    closed = local.read_json(closed_file)
    before, found = len(closed), []
    for name in local.names(shelf.vault.path(FOLDER)):
        if name in closed or name.count(".") != 1 or not name.endswith(".json"):
            continue
        item = local.read_json(shelf.vault.path(f"{FOLDER}/{name}"))
        if item.get("state") in ("accepted", "rejected"):
            closed[name] = 1
        elif item.get("state") == "open":
            notes = [shelf.find(path, own) for path, own in zip(item["notes"], item["note_ids"], strict=True)]
            found += [{**item, "notes": notes}] if all(notes) else []
    if len(closed) != before:
        local.write_json(closed_file, closed)
    return sorted(found, key=lambda item: item["raised"]["at"])
