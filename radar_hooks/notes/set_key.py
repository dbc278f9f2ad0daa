"""Set one key in a note's header."""

import re
from datetime import datetime

from radar_hooks.base.errors import Refused
from radar_hooks.catalog import decisions, facts, setters
from radar_hooks.markdown import header_text, keys
from radar_hooks.markdown.header import Header
from radar_hooks.markdown.note import Note
from radar_hooks.notes import checks
from radar_hooks.notes.revise import REVISABLE_TYPES
from radar_hooks.vault import names, splice
from radar_hooks.vault.operation import State, operation
from radar_hooks.vault.writer import Writer, Written, line_of

_KEY = re.compile(r"[^\W\d][\w-]{0,59}")
_PROTECTED_KEY = re.compile(
    r"generated|verified|revised|rechecked|superseded.by|supersedes|sources"
    r"|authors?|autor|by|id|radar_.*|kanban-plugin"
)
_LIST_KEYS = {"topics", "tags", "aliases"}
_DATE_KEYS = {"as_of", "stale_after"}
# The brackets of `[a, b]`, but not those of a `[[link]]`.
_BRACKETED_LIST = re.compile(r"^\[(?!\[[^\[])(.*)\]$")
_BOOLEAN_OR_NUMBER = re.compile(r"true|false|0|-?[1-9]\d{0,14}")


@operation(
    "set",
    notes=["note"],
    takes_text=True,
    destructive=True,
    sets=State("header key", ["note", "key"]),
)
def set_key(writer: Writer, note: str, key: str, value: str) -> Written:
    path = checks.changeable(writer.vault, note)
    _check_key(key, value)
    name = key.lower()
    new_value = _header_value(name, value)
    warnings = setters.damage(writer.vault, path)

    def change(old: bytes | None) -> bytes:
        before = names.parse_note(path, old)
        if name == "status":
            _check_status(writer, before, str(new_value))
        elif name in ("type", "typ"):
            _check_type(writer, before.header, str(new_value))
        target = key
        if name == "kind":
            target = _key_for_kind(before.header, value)
        data = splice.apply(
            path, old, lambda raw, newline: splice.set_key(raw, newline, target, new_value)
        )
        # The record comes first, since doubt is the safe side.
        # A person also adopts a value by setting it again.
        if data != old or writer.actor.is_person:
            signature = decisions.signature_of_change(writer, before)
            setters.record(writer, names.parse_note(path, data), {target.lower(): signature})
        return data

    written = writer.rewrite(path, change)
    if warnings:
        written["warnings"] = [*written.get("warnings", []), *warnings]
    return written


def _check_key(key: str, value: str) -> None:
    if not _KEY.fullmatch(key):
        raise Refused(
            f"{key!r} is no header key", "Use letters, digits, _ and -, as in next_action."
        )
    retires = key.lower() == "status" and value.strip().lower() in decisions.RETIRED
    if retires or _PROTECTED_KEY.fullmatch(key.lower()):
        raise Refused(
            f"cannot set `{key}`: it records who wrote, verified or superseded a note",
            "Those come from `add`, `confirm`, `recheck` and `supersede`.",
        )


def _header_value(name: str, value: str) -> str | list[str]:
    line = ""
    if value.strip():
        line = line_of(value, "value")
    if name in _DATE_KEYS and line and not _is_timestamp(value):
        line = checks.checked_date(value)
    if name in _LIST_KEYS:
        items = _BRACKETED_LIST.sub(r"\1", line).split(",")
        return [item.strip() for item in items if item.strip()]
    if _BOOLEAN_OR_NUMBER.fullmatch(value):
        return header_text.Bare(value)
    return line


def _is_timestamp(value: str) -> bool:
    try:
        datetime.fromisoformat(value)
    except ValueError:
        return False
    return "T" in value


def _key_for_kind(header: Header, value: str) -> str:
    if value.strip() in checks.KINDS:
        return keys.for_kind(header)
    if keys.is_free(header, "kind") or keys.for_kind(header) == "kind":
        raise Refused(f"the kind {value!r} is unknown", "Use dated or durable.")
    return "kind"  # the note uses that key for something of its own


def _check_status(writer: Writer, note: Note, value: str) -> None:
    if note.header.text("superseded_by"):
        raise Refused("cannot set `status`: the note is superseded", "Write to its successor.")
    decisions.check_status(writer, note, value)


def _check_type(writer: Writer, header: Header, value: str) -> None:
    before = facts.type_of(header)
    after = facts.type_of(Header({"type": value}))
    if before in REVISABLE_TYPES or after not in REVISABLE_TYPES:
        return
    if before not in ("", "note") or header.values.get("verified") or facts.trust_of(header):
        writer.actor.require_person(
            "turn a decision, a capture or a verified note into a page that can be rewritten"
        )
