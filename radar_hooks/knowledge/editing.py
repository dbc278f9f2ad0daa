"""Changing what a note holds: one header key, a living page's body, an earlier version."""

import json
import os
import re
from datetime import datetime
from typing import Any

from radar_hooks.base import local, secrets
from radar_hooks.base.errors import Refused
from radar_hooks.knowledge import citing, facts, sources, writing
from radar_hooks.vault import dates, header, marker, names, splice, versions, write
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.writer import Writer, body_of, line_of

Json = dict[str, Any]
LIVING = {"project", "topic", "finding", "draft"}
_PROTECTED = re.compile(
    r"generated|verified|revised|rechecked|superseded.by|supersedes|sources|authors?|autor|by|id|radar_.*|kanban-plugin"
)
_LISTS = {"topics", "tags", "aliases"}
_DATES = {"as_of", "stale_after"}


def set_key(writer: Writer, note: str, key: str, value: str) -> Json:
    path = writing.changeable(writer.vault, note)
    name = key.lower()
    if not re.fullmatch(r"[^\W\d][\w-]{0,59}", key):
        raise Refused(f"{key!r} is no header key", "Use letters, digits, _ and -, as in next_action.")
    if _PROTECTED.fullmatch(name) or (name == "status" and value.strip().lower() in ("deprecated", "superseded")):
        fix = "Those come from `add`, `confirm`, `recheck` and `supersede`."
        raise Refused(f"cannot set `{key}`: it records who wrote, verified or superseded a note", fix)
    new: str | list[str] = line_of(value, "value") if value.strip() else ""
    if name == "kind" and new not in writing.KINDS:
        raise Refused(f"the kind {value!r} is unknown", "Use dated or durable.")
    if name in _DATES and new and not _is_timestamp(value):
        new = writing.checked_date(value)
    if name in _LISTS:
        items = re.sub(r"^\[(?!\[[^\[])(.*)\]$", r"\1", str(new))
        new = [item.strip() for item in items.split(",") if item.strip()]
    elif re.fullmatch(r"true|false|0|-?[1-9]\d{0,14}", value):
        new = splice.Bare(value)

    def change(old: bytes | None) -> bytes:
        _check_standing(writer, names.parse_note(path, old).header, name, str(new))
        data = splice.apply(path, old, lambda raw, newline: splice.set_key(raw, newline, key, new))
        if data != old and not writer.actor.is_person:
            _record_setter(writer, path, name, new)
        return data

    return writer.rewrite(path, change)


def _is_timestamp(value: str) -> bool:
    try:
        return "T" in value and bool(datetime.fromisoformat(value))
    except ValueError:
        return False


def _check_standing(writer: Writer, found: header.Header, key: str, value: str) -> None:
    if key == "status" and found.text("superseded_by"):
        raise Refused("cannot set `status`: the note is superseded", "Write to its successor.")
    before = facts.type_of(found)
    opens = key in ("type", "typ") and facts.type_of(header.Header({key: value})) in LIVING and before not in LIVING
    if opens and (before not in ("", "note") or found.values.get("verified")):
        writer.actor.require_person("turn a decision, a capture or a verified note into a page that can be rewritten")


def _record_setter(writer: Writer, path: str, key: str, value: object) -> None:
    """Kept beside the note, since `set` changes no other byte of it. It comes first: doubt is the safe side."""

    def change(old: bytes | None) -> bytes:
        known = json.loads(old) if old else {}
        return json.dumps({**known, key: {"value": value, **writer.signature}}, indent=1).encode()

    writer.rewrite(names.setters_path(path), change, keep=False)


def setters(vault: Vault, path: str) -> Json:
    """The value and signature of each key that an agent has set."""
    return local.read_json(vault.path(names.setters_path(path)))


def carry_setters(writer: Writer, source: str, destination: str) -> None:
    if known := setters(writer.vault, source):
        writer.put(names.setters_path(destination), known)


def revise(writer: Writer, note: str, text: str, expect_sha: str, cites: list[Json] | None = None) -> Json:
    path = writing.changeable(writer.vault, note)
    body_of(text)
    expected = expect_sha.strip().lower().removeprefix("sha256:")

    def edit(raw: str, newline: str) -> str:
        if facts.type_of(header.parse(raw)) not in LIVING:
            fix = "Add to it with `append`, or flag it with `correct`."
            raise Refused("only a project page, topic summary, finding or draft is revised", fix)
        cited = citing.pin(writer.vault, cites or [], sources.listed(names.read_note(writer.vault, path)))
        body = citing.with_footnotes(_new_body(raw, text), cited)
        raw = splice.set_key(raw, newline, "sources", cited) if cites else raw
        return splice.replace_body(splice.set_key(raw, newline, "revised", writer.signature), newline, body)

    def change(old: bytes | None) -> bytes:
        new = splice.apply(path, old, edit)
        if len(expected) < 12 or not write.sha256(old or b"").startswith(expected):
            fix = f"Get its text and SHA-256 with `radar-hooks read {path} --json`, and merge your change into that."
            raise Refused(f"cannot revise {path}: it has changed, or {expect_sha} is not its SHA-256", fix)
        return new

    return writer.rewrite(path, change)


def _new_body(raw: str, text: str) -> str:
    """The text is often what `read` gave, edited: with the header, our marks, and secrets masked."""
    if text.count(secrets.MASK) > raw.count(secrets.MASK) and any(secrets.find(raw)):
        fix = "Use `append`, or start from the unmasked text of `radar-hooks read`."
        raise Refused(f"the new text has {secrets.MASK} where the note has the real value", fix)
    given = header.parse(text)
    body = body_of(text[given.body_start :] if given.values.keys() & header.parse(raw).values.keys() else text)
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
    return path if versions.of(vault, path) else names.resolve(vault, note)


def list_versions(root: str, note: str) -> Json:
    vault = marker.reach(root)
    path = _with_versions(vault, note)
    found = []
    for version in reversed(versions.of(vault, path)):
        stat = os.stat(vault.path(version.path))
        found.append({"id": version.sha, "saved": dates.stamp(stat.st_mtime), "bytes": stat.st_size})
    return {"path": path, "versions": found}


def restore(writer: Writer, note: str, version: str) -> Json:
    path = _with_versions(writer.vault, note)
    found = next((known for known in versions.of(writer.vault, path) if known.sha == version), None)
    if not found:
        raise Refused(f"{path} has no version {version}", f"`radar-hooks versions {path}` lists them.")
    data = local.read_bytes(writer.vault.path(found.path))
    return writer.rewrite(path, lambda _: data)
