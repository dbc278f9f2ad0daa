"""Changing what a note holds: one header key, a living page's body, an earlier version."""

import contextlib
import os
import re
from datetime import datetime
from typing import Any

from radar_hooks.base import local, secrets
from radar_hooks.base.errors import RadarError, Refused
from radar_hooks.catalog import decisions, facts, setters
from radar_hooks.markdown import dates, header, keys
from radar_hooks.markdown.note import Note
from radar_hooks.notes import add
from radar_hooks.sources import parse, pin
from radar_hooks.vault import marker, names, splice, versions, write
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.operation import operation
from radar_hooks.vault.writer import Writer, body_of, line_of

Json = dict[str, Any]
LIVING = {"project", "topic", "finding", "draft"}
_PROTECTED = re.compile(
    r"generated|verified|revised|rechecked|superseded.by|supersedes|sources|authors?|autor|by|id|radar_.*|kanban-plugin"
)
_LISTS = {"topics", "tags", "aliases"}
_DATES = {"as_of", "stale_after"}


@operation("set", notes=["note"], takes_text=True)
def set_key(writer: Writer, note: str, key: str, value: str) -> Json:
    path = add.changeable(writer.vault, note)
    name = key.lower()
    if not re.fullmatch(r"[^\W\d][\w-]{0,59}", key):
        raise Refused(
            f"{key!r} is no header key", "Use letters, digits, _ and -, as in next_action."
        )
    if _PROTECTED.fullmatch(name) or (
        name == "status" and value.strip().lower() in ("deprecated", "superseded")
    ):
        fix = "Those come from `add`, `confirm`, `recheck` and `supersede`."
        raise Refused(
            f"cannot set `{key}`: it records who wrote, verified or superseded a note", fix
        )
    new: str | list[str] = line_of(value, "value") if value.strip() else ""
    if name in _DATES and new and not _is_timestamp(value):
        new = add.checked_date(value)
    if name in _LISTS:
        items = re.sub(r"^\[(?!\[[^\[])(.*)\]$", r"\1", str(new))
        new = [item.strip() for item in items.split(",") if item.strip()]
    elif re.fullmatch(r"true|false|0|-?[1-9]\d{0,14}", value):
        new = splice.Bare(value)

    warnings = setters.damage(writer.vault, path)

    def change(old: bytes | None) -> bytes:
        before = names.parse_note(path, old)
        _check_standing(writer, before, name, str(new))
        target = _key_for_kind(before.header, value) if name == "kind" else key
        data = splice.apply(
            path, old, lambda raw, newline: splice.set_key(raw, newline, target, new)
        )
        # The record comes first, since doubt is the safe side. A person also adopts a value by setting it again.
        if data != old or writer.actor.is_person:
            signature = decisions.signature_of_change(writer, before)
            setters.record(writer, names.parse_note(path, data), {target.lower(): signature})
        return data

    result = writer.rewrite(path, change)
    if warnings:
        result["warnings"] = [*result.get("warnings", []), *warnings]
    return result


def _key_for_kind(found: header.Header, value: str) -> str:
    if value.strip() in add.KINDS:
        return keys.for_kind(found)
    if keys.is_free(found, "kind") or keys.for_kind(found) == "kind":
        raise Refused(f"the kind {value!r} is unknown", "Use dated or durable.")
    return "kind"  # the note uses that key for something of its own


def _is_timestamp(value: str) -> bool:
    try:
        return "T" in value and bool(datetime.fromisoformat(value))
    except ValueError:
        return False


def _check_standing(writer: Writer, note: Note, key: str, value: str) -> None:
    found = note.header
    if key == "status" and found.text("superseded_by"):
        raise Refused("cannot set `status`: the note is superseded", "Write to its successor.")
    if key == "status":
        decisions.check_status(writer, note, value)
    before = facts.type_of(found)
    opens = (
        key in ("type", "typ")
        and facts.type_of(header.Header({key: value})) in LIVING
        and before not in LIVING
    )
    if opens and (
        before not in ("", "note") or found.values.get("verified") or facts.trust_of(found)
    ):
        writer.actor.require_person(
            "turn a decision, a capture or a verified note into a page that can be rewritten"
        )


@operation("revise", notes=["note"], takes_text=True)
def revise(
    writer: Writer, note: str, text: str, expect_sha: str, cites: list[Json] | None = None
) -> Json:
    path = add.changeable(writer.vault, note)
    body_of(text)
    expected = expect_sha.strip().lower().removeprefix("sha256:")

    def edit(raw: str, newline: str) -> str:
        if facts.type_of(header.parse(raw)) not in LIVING:
            fix = "Add to it with `append`, or flag it with `correct`."
            raise Refused("only a project page, topic summary, finding or draft is revised", fix)
        before = names.read_note(writer.vault, path)
        cited = pin.pin(writer.vault, cites or [], parse.listed(before))
        body = pin.with_footnotes(_new_body(raw, text), cited)
        if not writer.actor.is_person:
            body = decisions.with_notices(before, body)
        if cites:
            raw = splice.set_key(raw, newline, keys.ours(before.header, "sources"), cited)
        signature = decisions.signature_of_change(writer, before)
        raw = splice.set_key(raw, newline, keys.ours(before.header, "revised"), signature)
        return splice.replace_body(raw, newline, body)

    def change(old: bytes | None) -> bytes:
        new = splice.apply(path, old, edit)
        if len(expected) < 12 or not write.sha256(old or b"").startswith(expected):
            fix = f"Get its text and SHA-256 with `radar-hooks read {path} --json`, and merge your change into that."
            raise Refused(
                f"cannot revise {path}: it has changed, or {expect_sha} is not its SHA-256", fix
            )
        return new

    return writer.rewrite(path, change)


def _new_body(raw: str, text: str) -> str:
    """The text is often what `read` gave, edited: with the header, our marks, and secrets masked."""
    if text.count(secrets.MASK) > raw.count(secrets.MASK) and any(secrets.find(raw)):
        fix = "Use `append`, or start from the unmasked text of `radar-hooks read`."
        raise Refused(f"the new text has {secrets.MASK} where the note has the real value", fix)
    given = header.parse(text)
    body = body_of(
        text[given.body_start :] if given.values.keys() & header.parse(raw).values.keys() else text
    )
    for mark in re.findall(r"<!-- radar:[\w ]+ -->", raw):
        body = body.replace(f"&lt;{mark[1:]}", mark)
    return body


def read(root: str, note: str) -> Json:
    vault = marker.reach(root)
    found = names.read_note(vault, names.resolve(vault, note))
    return {"path": found.path, "sha256": write.sha256(found.data), "text": found.text}


def _with_versions(vault: Vault, note: str) -> str:
    """A note that is gone still has its versions."""
    path = names.confined(vault, names.with_suffix(note))
    _settle(vault, path)
    if not versions.of(vault, path):
        path = names.resolve(vault, note)
        _settle(vault, path)
    return path


def _settle(vault: Vault, path: str) -> None:
    with contextlib.suppress(OSError, RadarError):  # a read-only vault still shows its versions
        write.settle(vault, path)


def list_versions(root: str, note: str) -> Json:
    vault = marker.reach(root)
    path = _with_versions(vault, note)
    found = []
    for version in reversed(versions.of(vault, path)):
        stat = os.stat(vault.path(version.path))
        row = {"id": version.sha, "saved": dates.stamp(stat.st_mtime), "bytes": stat.st_size}
        found.append({**row, "rescued": version.rescued, "file": version.path})
    return {"path": path, "versions": found}


def mark_versions_seen(root: str, path: str) -> None:
    versions.mark_seen(marker.reach(root), path)


@operation("restore", notes=["note"])
def restore(writer: Writer, note: str, version: str) -> Json:
    path = _with_versions(writer.vault, note)
    kept = versions.of(writer.vault, path)
    found = next((known for known in kept if known.sha == version), None)
    if not found:
        raise Refused(
            f"{path} has no version {version}", f"`radar-hooks versions {path}` lists them."
        )
    data = local.read_bytes(writer.vault.path(found.path))
    latest = local.read_bytes(writer.vault.path(kept[-1].path))

    def change(old: bytes | None) -> bytes:
        if not writer.actor.is_person and data != old:
            _restore_as_agent(
                writer, _parsed(path, old), _parsed(path, latest), names.parse_note(path, data)
            )
        return data

    return writer.rewrite(path, change)


def _parsed(path: str, data: bytes | None) -> Note | None:
    try:
        return names.parse_note(path, data)
    except Refused:
        return None


def _restore_as_agent(
    writer: Writer, present: Note | None, latest: Note | None, wanted: Note
) -> None:
    """Refuse what only a person may do, and record the agent as the setter of each value that it brings back."""
    decisions.check_restore(writer, present, latest, wanted)
    before = latest
    if present and present.header.values:
        before = present
    values = before.header.values if before else {}
    changed = [key for key in setters.STATED if key in wanted.header.values]
    changed = [key for key in changed if wanted.header.values[key] != values.get(key)]
    setters.record(
        writer, wanted, dict.fromkeys(changed, decisions.signature_of_change(writer, wanted))
    )
