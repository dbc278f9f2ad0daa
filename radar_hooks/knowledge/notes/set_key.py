"""Set one key in a note's header."""

from datetime import datetime

from radar_hooks.core import lazy_re
from radar_hooks.core.errors import Refused
from radar_hooks.index.triggers import when
from radar_hooks.knowledge.catalog import decisions, facts, setters
from radar_hooks.knowledge.notes import checks, triggers
from radar_hooks.knowledge.notes.revise import REVISABLE_TYPES
from radar_hooks.vault.markdown import lists
from radar_hooks.vault.markdown.headers import keys
from radar_hooks.vault.markdown.headers.header import Bare, Header
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.names import names
from radar_hooks.vault.writing import header_splice, splice
from radar_hooks.vault.writing.operation import State, operation
from radar_hooks.vault.writing.writer import Writer, Written, line_of

_KEY = lazy_re.compile(r"[^\W\d][\w-]{0,59}")
_LIST_KEYS = {"topics", "tags", "aliases", "cssclasses"}
_DATE_KEYS = {"as_of", "stale_after"}
_NEVER_LISTS = {"kind", *_DATE_KEYS}
_TEXT_KEYS = {"title", "titel", *setters.STATED}
_BULLET = lazy_re.compile(r"\s*[-*] +")
_BOOLEAN_OR_NUMBER = lazy_re.compile(r"true|false|0|-?[1-9]\d{0,14}")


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
    warnings = setters.damage(writer.vault, path)

    def change(old: bytes | None) -> bytes:
        before = names.parse_note(path, old)
        if name == when.KEY:
            target, new_value = triggers.for_header(before.header, _typed_triggers(value))
        else:
            target, new_value = key, _header_value(name, value, before.header)
        _check_key(key, new_value)
        if name == "status":
            _check_status(writer, before, str(new_value))
        elif name in ("type", "typ"):
            _check_type(writer, before.header, str(new_value))
        if target.lower() in setters.SCOPE and new_value != before.header.values.get(target):
            triggers.protect_rule(writer, path, "change when or where a standing rule holds")
        if name == "kind":
            target = _key_for_kind(before.header, value)
        data = splice.apply(
            path, old, lambda raw, newline: header_splice.set_key(raw, newline, target, new_value)
        )
        # The record comes first, since doubt is the safe side.
        # A person also adopts a value by setting it again.
        if data != old or writer.actor.is_person:
            signature = decisions.signature_of_change(writer, before)
            setters.record(writer, names.parse_note(path, data), {target.lower(): signature})
        return data

    written = writer.rewrite(path, change)
    if name in setters.SCOPE:
        warnings += triggers.about_rule(writer.vault, path)
    if name == when.KEY:
        warnings += triggers.about_scope(writer.vault, path)
    if warnings:
        written["warnings"] = [*written.get("warnings", []), *warnings]
    return written


def _check_key(key: str, value: str | list[str]) -> None:
    if not _KEY.fullmatch(key):
        raise Refused(
            f"{key!r} is no header key", "Use letters, digits, _ and -, as in next_action."
        )
    if checks.is_record(key, value):
        raise Refused(
            f"cannot set `{key}`: it records who wrote, verified or superseded a note",
            "Those come from `add`, `confirm`, `recheck` and `supersede`.",
        )


def _header_value(name: str, value: str, header: Header) -> str | list[str]:
    line = ""
    if value.strip():
        line = line_of(value, "value")
    if name in _DATE_KEYS and line and not _is_timestamp(value):
        line = checks.checked_date(value)
    if _is_list(name, line, header):
        return [_list_item(name, item) for item in _typed_items(value, line)]
    if _BOOLEAN_OR_NUMBER.fullmatch(value):
        return Bare(value)
    return line


def _is_list(name: str, line: str, header: Header) -> bool:
    if name in _NEVER_LISTS:
        return False
    if name in _LIST_KEYS or _holds_list(header, name):
        return True
    if name in _TEXT_KEYS or not lists.is_bracketed(line):
        return False
    items = lists.items(line)
    is_remark = len(items) == 1 and not items[0].quoted and not items[0].text.startswith("[[")
    return not is_remark  # such as [draft]


def _holds_list(header: Header, name: str) -> bool:
    match header.values.get(name):
        case [[str()]]:
            return False  # this is how YAML reads a [[link]] without quotes
        case list():
            return True
    return False


def _typed_items(value: str, line: str) -> list[lists.Item]:
    rows = [row for row in value.splitlines() if row.strip()]
    if rows and all(_BULLET.match(row) for row in rows):
        return [_bullet_item(line_of(_BULLET.sub("", row, count=1), "item")) for row in rows]
    items = lists.items(line)
    unclosed_bracket = line.startswith("[") and line.count("[") > line.count("]")
    unclosed_quote = any(item.text.count('"') == 1 and _opens_quote(item) for item in items)
    if (unclosed_bracket and not lists.is_bracketed(line)) or unclosed_quote:
        raise Refused(
            f"a quote or bracket in the list {line} is not closed",
            'Write it as one, two or as ["one", "two, three"].',
        )
    return items


def _typed_triggers(value: str) -> list[str]:
    """A command may hold commas and quotes of its own, as in `psql -c "select a, b"`."""
    line = value.strip()
    is_plain_list = ", " in line and not any(sign in line for sign in "\"'\n")
    is_quoted_list = line.startswith('"') and line.endswith('"')
    if is_plain_list or is_quoted_list or line.startswith(("[", "- ")):
        return [item.text for item in _typed_items(line, line_of(line, "value"))]
    return line.splitlines()


def _opens_quote(item: lists.Item) -> bool:
    return not item.quoted and item.text.startswith('"')


def _bullet_item(text: str) -> lists.Item:
    items = lists.items(text)
    if len(items) == 1 and items[0].quoted:
        return items[0]
    return lists.Item(text, quoted=False)


def _list_item(name: str, item: lists.Item) -> str:
    if name not in _LIST_KEYS and not item.quoted and _BOOLEAN_OR_NUMBER.fullmatch(item.text):
        return Bare(item.text)
    return item.text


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
