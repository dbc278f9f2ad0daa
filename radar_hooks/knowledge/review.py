"""Contradictions. Anyone may raise one; only a person settles it."""

import json
import unicodedata
from typing import Any

from radar_hooks.base.errors import Refused
from radar_hooks.knowledge import finding, items, notices, writing
from radar_hooks.knowledge.shelf import Shelf
from radar_hooks.vault import links, lock, names, splice
from radar_hooks.vault.writer import Writer, line_of

Json = dict[str, Any]


def supersede(writer: Writer, old: str, by: str, reason: str) -> Json:
    notes = [writing.changeable(writer.vault, note) for note in (old, by)]
    _check_succession(finding.shelf(writer.vault), *notes)
    return _raise(writer, "supersede", notes, reason)


def conflict(writer: Writer, a: str, b: str, reason: str) -> Json:
    notes = sorted((writing.changeable(writer.vault, note) for note in (a, b)), key=names.fold)
    finding.refresh(writer.vault)  # both must be indexed for the flags to show
    if notes[0] == notes[1]:
        raise Refused(f"{notes[0]} cannot conflict with itself", "Use `correct` for a note that is wrong.")
    return _raise(writer, "conflict", notes, reason)


def _check_succession(shelf: Shelf, old: str, new: str) -> None:
    if old in (new, *shelf.successors(new)):
        raise Refused(f"{new} cannot supersede {old}: that would make a cycle", "Write a new note that replaces both.")
    if (chain := shelf.successors(old)) and chain[0] != new:
        raise Refused(f"{old} is already superseded by {chain[0]}", f"Propose to supersede {chain[-1]} instead.")


def _raise(writer: Writer, kind: str, notes: list[str], reason: str) -> Json:
    note_ids = [names.read_note(writer.vault, path).header.text("id") for path in notes]
    keys = [own or path for own, path in zip(note_ids, notes, strict=True)]
    keys = sorted(keys) if kind == "conflict" else keys
    item: Json = {"kind": kind, "state": "open", "note_ids": note_ids, "reason": line_of(reason, "reason")}
    item |= {"notes": [unicodedata.normalize("NFC", path) for path in notes], "raised": writer.signature}

    class Settled(Exception):
        pass

    def change(old: bytes | None) -> bytes:
        known = json.loads(old) if old else {}
        if known.get("state") == "accepted" and kind == "conflict":
            raise Settled  # the same two notes can fall out again
        if known.get("state", "open") != "open":
            why = f"{known['decided']['by']} {known['state']} this on {known['decided']['at'][:10]}"
            raise Refused(f"cannot raise it again: {why}", "If something is new, write it down in a new note.")
        return old or json.dumps(item, indent=1).encode()

    while True:
        item["id"] = items.item_id(kind, *keys)
        try:
            changed = writer.rewrite(items.path_of(item["id"]), change, keep=False)["changed"]
        except Settled:
            keys.append("again")
        else:
            return {"id": item["id"], "kind": kind, "notes": notes, "changed": changed}


def settle(writer: Writer, item: Json, accept: bool, keep: str) -> Json:
    """Accepting a conflict with `keep` lets that note supersede the other; without, it is merely over."""
    old, new = item["notes"]
    if keep:
        if (kept := names.resolve(writer.vault, keep)) not in item["notes"] or item["kind"] != "conflict":
            raise Refused(f"cannot keep {kept}: --keep names one side of a conflict", "See `radar-hooks review`.")
        old, new = (new, old) if kept == old else (old, new)
    if accept and (keep or item["kind"] == "supersede"):
        with lock.hold(writer.vault, items.FOLDER):  # two acceptances at once could close a cycle
            _check_succession(finding.shelf(writer.vault), old, new)
            notice = notices.compose(writer, "superseded", item["reason"], links.to(new))
            writer.edit(old, lambda raw, newline: _retire(raw, newline, new, notice))
    state = "accepted" if accept else "rejected"
    writer.put(items.path_of(item["id"]), {**item, "state": state, "decided": writer.signature})
    return {"id": item["id"], "state": state, "notes": item["notes"]}


def _retire(raw: str, newline: str, successor: str, notice: str) -> str:
    marked = splice.set_key(raw, newline, "superseded_by", unicodedata.normalize("NFC", f"/{successor}"))
    if marked == raw and "<!-- radar:superseded" in raw:
        return raw
    return splice.at_top(splice.set_key(marked, newline, "status", "deprecated"), newline, notice)
