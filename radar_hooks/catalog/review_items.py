"""Proposals and conflicts, a file each under .radar/review/. A decided one stays, so it is not raised again."""

import hashlib
import json
import os
import re
import unicodedata
from typing import Any

from radar_hooks.base import local
from radar_hooks.base.decoding import decode
from radar_hooks.vault import names
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.note_set import Shelf
from radar_hooks.vault.writer import Writer

Json = dict[str, Any]
FOLDER = ".radar/review"


def item_id(kind: str, *notes: str) -> str:
    return hashlib.sha256(json.dumps([kind, *map(names.fold, notes)]).encode()).hexdigest()[:8]


def path_of(name: str) -> str:
    return f"{FOLDER}/{name}.json"


def parse(data: bytes) -> Json | None:
    """Return None for a damaged item."""
    try:
        item: Json = json.loads(decode(data).text)
        signature = item["raised"] if item["state"] == "open" else item["decided"]
        texts = [
            item["id"],
            item["reason"],
            signature["by"],
            signature["at"],
            *item["notes"],
            *item["note_ids"],
        ]
        known = item["state"] in ("open", "accepted", "rejected") and item["kind"] in (
            "supersede",
            "conflict",
        )
        paired = len(item["notes"]) == len(item["note_ids"]) == 2
    except (ValueError, KeyError, TypeError):
        return None
    return item if known and paired and all(isinstance(text, str) for text in texts) else None


def _names(vault: Vault) -> list[str]:
    found = local.names(vault.path(FOLDER))
    return [
        name.removesuffix(".json") for name in found if re.fullmatch(r"[0-9a-f]{8}\.json", name)
    ]


def _bytes(vault: Vault, name: str) -> bytes:
    try:
        return local.read_bytes(vault.path(path_of(name)))
    except OSError:
        return b""


def whole_items(vault: Vault) -> list[Json]:
    return [item for name in _names(vault) if (item := parse(_bytes(vault, name)))]


def present_paths(shelf: Shelf, item: Json) -> list[str | None]:
    return [
        shelf.find(path, own) for path, own in zip(item["notes"], item["note_ids"], strict=True)
    ]


def open_items(shelf: Shelf) -> list[Json]:
    """List them with the present paths of their notes. A decided item is read only once."""
    closed_file = os.path.join(shelf.cache, "decided.json")
    closed = local.read_json(closed_file)
    before, found = len(closed), []
    for name in _names(shelf.vault):
        if f"{name}.json" in closed:
            continue
        data = _bytes(shelf.vault, name)
        item = parse(data)
        if not item:
            found.append(_salvaged(shelf, name, data))
        elif item["state"] != "open":
            closed[f"{name}.json"] = 1
        elif all(notes := present_paths(shelf, item)):
            found.append({**item, "notes": notes})
    if len(closed) != before:
        local.write_json(closed_file, closed)
    return sorted(found, key=lambda item: item["raised"]["at"])


def _salvaged(shelf: Shelf, name: str, data: bytes) -> Json:
    """A damaged item awaits a person again. While its notes can be made out, a conflict keeps them flagged."""
    text = data.decode(errors="replace")
    places = {path: text.find(json.dumps(path)) for path in shelf.signatures}
    notes = sorted((path for path in places if places[path] >= 0), key=places.__getitem__)
    item = {
        "id": name,
        "state": "open",
        "damaged": True,
        "note_ids": ["", ""],
        "raised": {"by": "", "at": ""},
    }
    item["reason"] = f"its record {path_of(name)} is damaged, so it must be decided again"
    if len(notes) == 2:
        return {
            **item,
            "kind": "supersede" if '"supersede"' in text else "conflict",
            "notes": notes,
        }
    return {
        **item,
        "kind": "due",
        "notes": [path_of(name)],
        "reason": "this record is damaged; accepting drops it",
    }


def follow(writer: Writer, source: str, destination: str) -> None:
    """Keep proposals, conflicts and decisions with a note that was moved."""

    def change(old: bytes | None) -> bytes:
        item = parse(old or b"")
        if not item:
            return old or b""
        for side, path in enumerate(item["notes"]):
            if names.fold(path) == names.fold(source):
                item["notes"][side] = unicodedata.normalize("NFC", destination)
        return json.dumps(item, indent=1).encode()

    for item in whole_items(writer.vault):
        if names.fold(source) in map(names.fold, item["notes"]):
            writer.rewrite(path_of(item["id"]), change, keep=False)
