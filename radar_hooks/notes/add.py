"""Adding to the vault: a new note, an entry, a correction. Nothing that was there is changed."""

import hashlib
import re
from typing import Any

from radar_hooks.base.errors import Refused
from radar_hooks.markdown import dates, entries, header, marks
from radar_hooks.notes import similar
from radar_hooks.sources import pin
from radar_hooks.vault import links, names, splice
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.operation import operation
from radar_hooks.vault.writer import Writer, body_of, line_of

Json = dict[str, Any]
KINDS = ("dated", "durable")


def check_add(
    title: str, text: str, kind: str, type: str = "note", as_of: str = "", **_: object
) -> None:
    line_of(title, "title", 300)
    body_of(text)
    if kind not in KINDS:
        raise Refused(
            f"the kind {kind!r} is unknown",
            "Use dated (it can go out of date) or durable (a principle).",
        )
    if not re.fullmatch(r"[\w -]{1,40}", type):
        raise Refused(
            f"the type {type!r} is not a plain word",
            "Use one such as note, decision, project or finding.",
        )
    if as_of:
        checked_date(as_of)


def checked_date(text: str) -> str:
    if not (day := dates.parse(text)):
        raise Refused(f"{text!r} is no date, or an ambiguous one", "Write it as 2026-05-14.")
    return day


@operation("add", only_adds=True, takes_text=True, check_before_waiting=check_add)
def add(
    writer: Writer,
    title: str,
    text: str,
    kind: str,
    type: str = "note",
    as_of: str = "",
    topics: list[str] | None = None,
    cites: list[Json] | None = None,
) -> Json:
    check_add(title, text, kind, type, as_of)
    values = {
        "type": type,
        "title": line_of(title, "title"),
        "kind": kind,
        "as_of": checked_date(as_of) if as_of else dates.stamp(writer.now)[:10],
        "topics": [line_of(topic, "topic", 100) for topic in topics or []],
    }
    cited = pin.pin(writer.vault, cites or [], [])
    result = create(writer, {**values, "sources": cited}, pin.with_footnotes(body_of(text), cited))
    close = similar.close_notes(writer.vault, title, text, result["path"])
    return {**result, "close": close, "warnings": similar.on_dates(f"{title}\n{text}")}


def create(writer: Writer, values: Json, body: str) -> Json:
    """The name follows from the request's id, so a repeat finds its own note and nobody else's is overwritten."""
    data = splice.compose({**values, "generated": writer.signature, "id": writer.id}, body).encode()
    folder = names.confined(writer.vault, writer.vault.settings["inbox"])

    class Taken(Exception):
        pass

    def fill(old: bytes | None) -> bytes:
        if old is not None and writer.id.encode() not in old:
            raise Taken
        return old or data

    for attempt in range(100):
        suffix = hashlib.sha256(f"{writer.id} {attempt}".encode()).hexdigest()[:6]
        try:
            return writer.rewrite(
                f"{folder}/{names.file_name(values['title'], suffix)}".removeprefix("./"), fill
            )
        except Taken:
            continue
    raise Refused(f"cannot find a free name in {folder}", "Choose another title.")


def check_append(note: str, text: str, heading: str = "", **_: object) -> None:
    body_of(text)
    if heading:
        line_of(heading, "heading", 300)


@operation(
    "append", notes=["note"], only_adds=True, takes_text=True, check_before_waiting=check_append
)
def append(writer: Writer, note: str, text: str, heading: str = "", id: str = "") -> Json:
    path = changeable(writer.vault, note)
    mark = f"<!-- radar:entry {hashlib.sha256(id.encode(errors='replace')).hexdigest()[:16] if id else writer.id} -->"
    lead = f"**{writer.byline}** {mark}" + f" {entries.IN_SECTION}" * bool(heading)
    entry = (lead, body_of(text), line_of(heading, "heading", 300) if heading else "")
    return writer.edit(
        path, lambda raw, newline: raw if mark in raw else splice.at_end(raw, newline, *entry)
    )


@operation("correct", notes=["note", "see"], only_adds=True, takes_text=True)
def correct(writer: Writer, note: str, reason: str, see: str = "", measured: str = "") -> Json:
    path = changeable(writer.vault, note)
    valid = names.resolve(writer.vault, see) if see else ""
    if valid == path:
        raise Refused(
            f"{path} cannot be its own correction",
            "Leave out --see, or name the note that is right.",
        )
    notice = marks.compose(
        writer,
        "corrected",
        line_of(reason, "reason"),
        links.to(valid) if valid else "",
        line_of(measured, "measurement") if measured else "",
    )
    return writer.edit(
        path, lambda raw, newline: raw if writer.id in raw else splice.at_top(raw, newline, notice)
    )


def changeable(vault: Vault, note: str) -> str:
    """The path of a note that is neither a board nor one of our generated pages."""
    path = names.resolve(vault, note)
    found = names.read_note(vault, path)
    if is_board(vault, path, found.header):
        fix = "Use `radar-hooks board add`, `board claim`, `board move` or `board done`."
        raise Refused(
            f"cannot write to {path} like that: it is a board, and a card could end up in two lanes",
            fix,
        )
    if found.generated:
        raise Refused(
            f"cannot write to {path}: it is generated, and would be overwritten",
            "Write to its source.",
        )
    return path


def is_board(vault: Vault, path: str, found: header.Header) -> bool:
    return (
        names.fold(path) == names.fold(vault.settings["board"]) or "kanban-plugin" in found.values
    )
