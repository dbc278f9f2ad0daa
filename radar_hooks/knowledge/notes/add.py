"""Add a new note to the inbox."""

import hashlib
from collections.abc import Mapping
from typing import TYPE_CHECKING, NotRequired, TypedDict

from radar_hooks.core import lazy_re
from radar_hooks.core.errors import Refused
from radar_hooks.core.fastjson import Json
from radar_hooks.knowledge.catalog import facts
from radar_hooks.knowledge.notes import (
    checks,
    header_merge,
    own_header,
    similar,
    source_date,
    triggers,
)
from radar_hooks.knowledge.sources import pin
from radar_hooks.knowledge.sources.parse import Source
from radar_hooks.vault import scope as scopes
from radar_hooks.vault.markdown import dates
from radar_hooks.vault.markdown.headers import header, header_text
from radar_hooks.vault.names import names
from radar_hooks.vault.writing.operation import operation
from radar_hooks.vault.writing.writer import Writer, Written, body_of, line_of

if TYPE_CHECKING:
    from radar_hooks.knowledge.notes.contradictions import Queued

_MAX_TITLE = 300
_MAX_TOPIC = 100
_MAX_PROJECT = 200
_NAMES_TO_TRY = 100
_TYPE = lazy_re.compile(r"[\w -]{1,40}")


class Added(Written):
    close: list[similar.CloseNote]
    conflicts: NotRequired[list["Queued"]]


class Compared(TypedDict):
    close: list[similar.CloseNote]
    conflicts: list["Queued"]
    warnings: list[str]


class _NameTaken(Exception):
    pass


def check_add(
    title: str,
    text: str,
    kind: str,
    type: str = "note",
    as_of: str = "",
    when: list[str] | None = None,
    project: str = "",
    expires: str = "",
    scope: str = "",
    written_in: str = "",
    **_: object,
) -> None:
    line_of(title, "title", _MAX_TITLE)
    _triggers_for(own_header.split(body_of(text)), when)
    if kind not in checks.KINDS:
        raise Refused(
            f"the kind {kind!r} is unknown",
            "Use dated (it can go out of date) or durable (a principle).",
        )
    if not _TYPE.fullmatch(type):
        raise Refused(
            f"the type {type!r} is not a plain word",
            "Use one such as note, decision, project or finding.",
        )
    if as_of:
        checks.checked_date(as_of)
    belonging(project, expires, scope, written_in)


def belonging(
    project: str, expires: str = "", scope: str = "", written_in: str = ""
) -> dict[str, str]:
    """Return the header keys that say where the note belongs and how long it holds."""
    values = {}
    if project:
        values["project"] = line_of(project, "project", _MAX_PROJECT)
        if not any(map(str.isalnum, project)):
            raise Refused(f"{project!r} names no project", "Give its name, as `resume` shows it.")
    if written_in:
        values[scopes.WRITTEN_IN] = line_of(written_in, "project", _MAX_PROJECT)
    if scope:
        if not scopes.is_word(scope):
            raise Refused(f"the scope {scope!r} is unknown", "Use project, or leave it out.")
        if not values:
            raise Refused("no project is known in which to keep the note", "Name its project.")
        values["scope"] = scopes.PROJECT
    if expires:
        values["stale_after"] = checks.checked_date(expires)
    return values


def _triggers_for(given: own_header.Text, when: list[str] | None) -> dict[str, object]:
    """Return the header key for these triggers and those of the text's own header."""
    own = header.Header(header.with_lower_keys(given.values))
    stated = triggers.stated(own)
    if not when:
        return {}
    key, value = triggers.for_header(own, [*when, *stated])
    return {key: value}


def compare(writer: Writer, path: str, title: str, body: str) -> Compared:
    """Find the notes that are close to a new one, and queue those that it contradicts."""
    close, rivals, warnings = similar.neighbours(writer.vault, title, body, path)
    if not rivals:
        return {"close": close, "conflicts": [], "warnings": warnings}
    from radar_hooks.knowledge.notes import (
        contradictions,  # slow, and most new notes do not need it
    )

    outcome = contradictions.queue(writer, path, rivals)
    return {"close": close, "conflicts": outcome.conflicts, "warnings": outcome.warnings}


def _compare_later(writer: Writer, path: str) -> Compared:
    note = names.read_note(writer.vault, path)
    return compare(writer, path, note.title, note.body)


@operation(
    "add",
    only_adds=True,
    takes_text=True,
    sources=["cites"],
    leaves_mark=True,
    finish=_compare_later,
    check_before_waiting=check_add,
)
def add(
    writer: Writer,
    title: str,
    text: str,
    kind: str,
    type: str = "note",
    as_of: str = "",
    topics: list[str] | None = None,
    cites: list[Json] | None = None,
    when: list[str] | None = None,
    project: str = "",
    expires: str = "",
    scope: str = "",
    written_in: str = "",
) -> Added:
    check_add(title, text, kind, type, as_of, when, project, expires, scope, written_in)
    given = own_header.split(body_of(text))
    stated = header.Header({key.lower(): value for key, value in given.values.items()})
    if type == "note" and _TYPE.fullmatch(stated.text("type")):
        type = stated.text("type")
    topic_names = [line_of(topic, "topic", _MAX_TOPIC) for topic in topics or []]
    topic_names += [topic for topic in stated.texts("topics") if topic not in topic_names]
    sources = pin.pin(writer.vault, cites or [], [])
    day, date_warnings = _date(writer, as_of or facts.date_of(stated), type, sources)
    triggered = _triggers_for(given, when)
    values = {
        "type": type,
        "title": line_of(title, "title"),
        "kind": kind,
        "as_of": day,
        "topics": topic_names,
        "sources": sources,
        **triggered,
        **belonging(project, expires, scope, written_in),
    }
    # Its topics and triggers are among ours by now.
    present = values | {key: stated.values.get(key) for key in ("topics", *triggered)}
    merged = header_merge.merge(given, present, closed=values)
    written = create(writer, values | merged.values, pin.with_footnotes(merged.body, sources))
    compared = compare(writer, written["path"], title, given.body)
    date_warnings += similar.date_warnings(f"{title}\n{text}")
    if expires and (dates.moment(expires) or 0) <= writer.now:
        date_warnings.append(f"{expires} has passed, so the note is flagged as expired already")
    if when or "when" in stated.values:
        merged.warnings += triggers.about_rule(writer.vault, written["path"])
    return {
        **written,
        "close": compared["close"],
        "conflicts": compared["conflicts"],
        "warnings": merged.warnings + date_warnings + compared["warnings"],
    }


def _date(writer: Writer, given: str, type: str, sources: list[Source]) -> tuple[str, list[str]]:
    """Return the note's date, and a warning if it is not what the writer would assume."""
    if given:
        return checks.checked_date(given), []
    today = dates.stamp(writer.now)[:10]
    source = source_date.oldest(writer.vault, type, sources)
    if not source or source.day >= today:
        return today, []
    taken = f"it is dated {source.day}, like {source.path}; `set` its `as_of` if you know better"
    return source.day, [taken]


def create(writer: Writer, values: Mapping[str, object], body: str, seed: str = "") -> Written:
    """Write a note with these header values.

    Its name follows from the request's id, so a repeat finds its own note and overwrites no other.
    Who must know the name beforehand gives a `seed` to use instead.
    """
    data = header_text.compose(
        {**values, "generated": writer.signature, "id": writer.id}, body
    ).encode()
    folder = names.confined(writer.vault, writer.vault.settings["inbox"])

    def fill(old: bytes | None) -> bytes:
        if old is None:
            return data
        if writer.id.encode() not in old:
            raise _NameTaken
        return old

    for attempt in range(_NAMES_TO_TRY):
        name = file_name(str(values["title"]), seed or writer.id, attempt)
        try:
            return writer.rewrite(f"{folder}/{name}".removeprefix("./"), fill)
        except _NameTaken:
            continue
    raise Refused(f"cannot find a free name in {folder}", "Choose another title.")


def file_name(title: str, seed: str, attempt: int = 0) -> str:
    suffix = hashlib.sha256(f"{seed} {attempt}".encode()).hexdigest()[:6]
    return names.file_name(title, suffix)
