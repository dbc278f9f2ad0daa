"""Record that someone checked a note. Only a person's check confirms it."""

import os
from typing import Any

from radar_hooks.base.errors import Refused
from radar_hooks.catalog import decisions, facts, index
from radar_hooks.markdown import dates, keys
from radar_hooks.notes import add
from radar_hooks.sources import fingerprints, parse, pin
from radar_hooks.vault import names, splice
from radar_hooks.vault.note_set import Shelf
from radar_hooks.vault.operation import operation
from radar_hooks.vault.writer import Writer

Json = dict[str, Any]


def confirm(writer: Writer, note: str) -> Json:
    writer.actor.require_person("confirm")
    path = add.changeable(writer.vault, note)
    return writer.edit(path, lambda raw, newline: _verified(writer, path, raw, newline))


def _verified(writer: Writer, path: str, raw: str, newline: str) -> str:
    note = names.parse_note(path, raw.encode())
    key = keys.ours(note.header, "verified")
    others = [entry for entry in note.header.mappings(key) if entry.get("by") != writer.actor.name]
    check = {"by": writer.actor.name, "at": decisions.time_of_check(writer, note)}
    return splice.set_key(raw, newline, key, [*others, check])


@operation("recheck", notes=["note"])
def recheck(writer: Writer, note: str, until: str = "") -> Json:
    path = add.changeable(writer.vault, note)
    limit = add.checked_date(until) if until else ""
    shelf = index.shelf(writer.vault)
    warnings: list[str] = []

    def change(old: bytes | None) -> bytes:
        found = names.parse_note(path, old)
        known = facts.read(found)
        values: Json = {keys.ours(found.header, "rechecked"): writer.signature}
        if known.get("kind") == "dated" or ("as_of" in known and "kind" not in known):
            values[keys.ours(found.header, "as_of")] = dates.stamp(writer.now)[:10]
        if limit or known.get("expires", float("inf")) <= writer.now:
            values["stale_after"] = (
                limit or dates.stamp(writer.now + writer.vault.settings["dated_days"] * 86_400)[:10]
            )
        warnings.clear()
        listed = parse.listed(found)
        pinned = [_pinned_anew(shelf, path, entry, warnings) for entry in listed]
        if pinned != listed:
            values[keys.ours(found.header, "sources")] = pinned

        def edit(raw: str, newline: str) -> str:
            for key, value in values.items():
                raw = splice.set_key(raw, newline, key, value)
            return _verified(writer, path, raw, newline) if writer.actor.is_person else raw

        return splice.apply(path, old, edit)

    return {
        **writer.rewrite(path, change),
        "confirmed": writer.actor.is_person,
        "warnings": warnings,
    }


def _pinned_anew(shelf: Shelf, path: str, entry: Json, warnings: list[str]) -> Json:
    try:
        if (place := parse.in_git(entry["resource"])) and not place.commit:
            return {**entry, **_pin_file(place, entry)}
        if note := parse.in_vault(entry["resource"]):
            if not (target := shelf.find(note[0], entry.get("note", ""), beside=path)):
                raise Refused("there is no such note")
            return {**entry, **pin.pin_note(shelf.vault, target, note[1])}
    except (Refused, ValueError) as error:
        why = error.message if isinstance(error, Refused) else error
        warnings.append(
            f"{entry['resource']} was not pinned: {why}. `revise --cite {entry['id']}=REF` replaces it"
        )
    return entry


def _pin_file(place: parse.InGit, entry: Json) -> Json:
    if not (file := place.path(entry)) or not os.path.isfile(file):
        raise Refused("this machine does not have that file")
    if not parse.still_stands(entry, place, file) and place.is_behind(str(entry.get("head", ""))):
        raise Refused(parse.BEHIND)  # pinning the older text would make every other clone stale
    if place.first:
        lines, marks, length = (
            parse.file_lines(file),
            entry.get("around", ""),
            place.last - place.first + 1,
        )
        moved = fingerprints.find_lines(
            lines, length, entry.get("version", ""), marks, place.first - 1
        )
        if moved is None:
            start, end = fingerprints.follow_lines(lines, place.first - 1, place.last, marks)
        else:
            start, end = moved, moved + length
        place = place._replace(first=start + 1, last=end)
    return pin.pin_file(place, file)
