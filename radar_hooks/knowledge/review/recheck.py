"""Record that someone checked a note. Only a person's check confirms it."""

import math
import os
import shlex

from radar_hooks.core.errors import Changed, Refused
from radar_hooks.core.fastjson import Json
from radar_hooks.core.secrets import secrets
from radar_hooks.core.texts import at_desk
from radar_hooks.core.texts import sources as texts
from radar_hooks.knowledge.catalog import decisions, facts, index
from radar_hooks.knowledge.notes import checks
from radar_hooks.knowledge.sources import changes, parse, pin, staleness
from radar_hooks.vault.context import Context
from radar_hooks.vault.markdown import dates, entries
from radar_hooks.vault.markdown.headers import keys
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.names import names
from radar_hooks.vault.note_set import NoteSet
from radar_hooks.vault.writing import header_splice, splice
from radar_hooks.vault.writing.operation import operation
from radar_hooks.vault.writing.writer import Writer, Written

_DAY = 86_400


class Rechecked(Written):
    confirmed: bool


@operation("recheck", notes=["note"], destructive=True)
def recheck(writer: Writer, note: str, until: str = "") -> Rechecked:
    return renew(writer, note, until)


def renew(writer: Writer, note: str, until: str = "", seen: str = "") -> Rechecked:
    """`seen` is the `changes.state` of the sources that the person was shown."""
    path = checks.changeable(writer.vault, note)
    if until:
        until = checks.checked_date(until)
    note_set = index.note_set(writer.vault)
    warnings: list[str] = []

    def change(old: bytes | None) -> bytes:
        warnings.clear()  # a write may take several attempts
        found = names.parse_note(path, old)
        values = _new_dates(writer, found, until)
        listed = parse.listed(found)
        pinned = [_pinned_anew(note_set, path, entry, warnings) for entry in listed]
        # After pinning, so that no change can slip in between the two.
        stale = staleness.of_note(index.note_set(writer.vault), path)
        if seen and seen != changes.state(writer.vault, stale):
            said = f"a source of {path} has changed since it was shown"
            raise Changed(texts.CHANGED_AGAIN.instead_of(said, path=path), "Look at it again.")
        if seen:
            _check_shown(writer, stale)
        # A note with a change of its own goes ahead, or two that cite each other would both wait.
        if stale and all(link.cause for link in stale):
            raise Refused(_why_stale(stale[0]), "Nothing was confirmed.")
        if pinned != listed:
            values[keys.ours(found.header, "sources")] = pinned

        def edit(raw: str, newline: str) -> str:
            for key, value in values.items():
                raw = header_splice.set_key(raw, newline, key, value)
            if writer.actor.is_person:
                raw = verified(writer, path, raw, newline)
            return raw

        return splice.apply(path, old, edit)

    written = writer.rewrite(path, change)
    warnings += still_stale(writer, path)
    return {**written, "confirmed": writer.actor.is_person, "warnings": warnings}


def _check_shown(writer: Writer, stale: list[staleness.Link]) -> None:
    """Whoever decides on the evidence must not vouch for a text that was not part of it."""
    for link in stale:
        is_pinned_anew = not link.cause and link.change not in staleness.LOST
        if is_pinned_anew and changes.texts(writer.vault, link).present is None:
            source = secrets.mask(staleness.name_of(link))
            said = f"nothing was confirmed, since the text of {source} could not be shown"
            raise Refused(
                texts.NOT_SHOWN.instead_of(said, source=source),
                f"Read it, then run `{command(writer.context, link.path)}`.",
            )


def command(context: Context, path: str) -> str:
    return shlex.join(["radar-hooks", "recheck", context.full_name(path)])


def still_stale(writer: Writer, path: str) -> list[str]:
    return [_why_stale(link) for link in staleness.of_note(index.note_set(writer.vault), path)]


def _why_stale(link: staleness.Link) -> str:
    origin = link.cause or link
    source = secrets.mask(staleness.name_of(origin))
    what = f"its source {source} {origin.change}"
    if link.cause:
        text = texts.CHECK_FIRST
        step = f"Check {origin.path} first: {what}"
    elif link.change in staleness.LOST:
        text = texts.LOST
        command = shlex.join(["radar-hooks", "recite", link.path, link.source["id"]])
        step = f"Run `{command}` with --to REF or --drop: {what}"
    else:
        text = texts.UNREAD
        step = f"Check it, then run `recheck`: {what}"
    elsewhere = f"{link.path} stays stale. {step}"
    return text.instead_of(elsewhere, path=link.path, first=origin.path, source=source)


def check_not_lost(note_set: NoteSet, path: str) -> None:
    for link in staleness.of_note(note_set, path):
        if link.change in staleness.LOST:
            raise Refused(_why_stale(link), "Nothing was confirmed.")


def verified(writer: Writer, path: str, raw: str, newline: str) -> str:
    """Return the note's text with the writer's confirmation in place of their last one."""
    note = names.parse_note(path, raw.encode())
    key = keys.ours(note.header, "verified")
    others = [entry for entry in note.header.mappings(key) if entry.get("by") != writer.actor.name]
    check: Json = {"by": writer.actor.name, "at": decisions.time_of_check(writer, note)}
    if "_rule" in facts.read(note):
        check["entries"] = [entry.id for entry in entries.read(note)]
    return header_splice.set_key(raw, newline, key, [*others, check])


def _new_dates(writer: Writer, note: Note, until: str) -> dict[str, object]:
    known = facts.read(note)
    values: dict[str, object] = {keys.ours(note.header, "rechecked"): writer.signature}
    if known.get("kind") == "dated" or ("as_of" in known and "kind" not in known):
        values[keys.ours(note.header, "as_of")] = dates.stamp(writer.now)[:10]
    if until:
        values["stale_after"] = until
    elif known.get("expires", math.inf) <= writer.now:
        expiry = writer.now + writer.vault.settings["dated_days"] * _DAY
        values["stale_after"] = dates.stamp(expiry)[:10]
    return values


def _pinned_anew(note_set: NoteSet, path: str, entry: Json, warnings: list[str]) -> Json:
    try:
        place = parse.in_git(entry["resource"])
        if place and not place.commit:
            return {**entry, **_pin_file(place, entry)}
        cited = parse.in_vault(entry["resource"])
        if cited:
            name, heading = cited
            target = note_set.find(name, entry.get("note", ""), beside=path)
            if not target:
                raise Refused("there is no such note")
            return {**entry, **pin.pin_note(note_set.vault, target, heading)}
        return entry
    except Refused as error:
        why = error.message
    except ValueError as error:
        why = str(error)
    said = f"{entry['resource']} was not pinned: {why}. `recite` replaces or drops it"
    warnings.append(at_desk.NOT_PINNED.instead_of(said, source=entry["resource"]))
    return entry


def _pin_file(place: parse.InGit, entry: Json) -> Json:
    file = place.path(entry)
    if not file or not os.path.isfile(file):
        raise Refused("this machine does not have that file")
    if not parse.still_stands(entry, place, file) and place.is_behind(str(entry.get("head", ""))):
        raise Refused(parse.BEHIND)  # pinning the older text would make every other clone stale
    if place.first:
        first, last = parse.present_lines(entry, place, file)
        place = place._replace(first=first, last=last)
    return pin.pin_file(place, file)
