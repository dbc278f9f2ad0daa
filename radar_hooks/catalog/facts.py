"""What a note says about itself. Keys that start with `_` stay out of the index that the prompt path reads."""

import math
from typing import Any

from radar_hooks.base import actor, secrets
from radar_hooks.markdown import dates, keys, marks, merge_marks
from radar_hooks.markdown.header import Header
from radar_hooks.markdown.note import Note
from radar_hooks.sources import parse

Json = dict[str, Any]
PERSON, PROCESS = 2, 1
_TYPES = {
    "projekt": "project",
    "thema": "topic",
    "befund": "finding",
    "entwurf": "draft",
    "entscheidung": "decision",
}
_TYPES |= {"frage": "question", "notiz": "note"}
_RESERVED = ("index", "log")
_DATE_KEYS = (
    "radar_as_of",
    "as_of",
    "stand",
    "datum",
    "date",
    "erstellt",
    "created",
    "date created",
)


def type_of(header: Header) -> str:
    given = header.text("type", "typ").lower()
    return _TYPES.get(given, given)


def kind_of(header: Header) -> str:
    return keys.KINDS.get(header.text(keys.for_kind(header)).lower(), "")


def is_listing(note: Note) -> bool:
    """The Open Knowledge Format reserves index.md and log.md for listings, which have no header to fill in."""
    return note.name.lower() in _RESERVED and note.header.values.keys() <= {"okf_version"}


def _date_texts(header: Header) -> list[str]:
    written = [str(entry.get("at", "")) for entry in header.mappings("generated")]
    written = written or [
        header.text("timestamp")
    ]  # as version 0.1 of the Open Knowledge Format has it
    return [
        text
        for text in [
            *(header.text(key) or "".join(header.texts(key)) for key in _DATE_KEYS),
            *written,
        ]
        if text
    ]


def trust_of(header: Header) -> int:
    """Who has confirmed the note since an agent last rewrote it."""
    rewrites = [
        entry
        for entry in keys.signatures(header, "revised")
        if not actor.is_person(str(entry.get("by")))
    ]
    # A rewrite whose time cannot be read may be later than any check.
    since = max((dates.moment(str(entry.get("at"))) or math.inf for entry in rewrites), default=0)
    checks = keys.signatures(header, "verified")
    fresh = [entry for entry in checks if (dates.moment(str(entry.get("at"))) or 0) >= since]
    names = [str(entry["by"]) for entry in fresh if entry.get("by")]
    if any(map(actor.is_person, names)):
        return PERSON
    return PROCESS if names else 0


def read(note: Note) -> Json:
    header = note.header
    found = marks.read(note)
    unmerged = merge_marks.in_prose(note.text)
    if not header.values and not found and not unmerged and not is_listing(note):
        return {}
    cited = parse.with_statements(note)
    texts = _date_texts(header)
    expiry = header.text("stale_after")
    successor = header.text("superseded_by") or "".join(header.texts("superseded_by")[:1])
    facts = {
        "kind": kind_of(header),
        "as_of": next(filter(None, map(dates.parse, texts)), ""),
        "expires": dates.moment(expiry) if expiry else None,
        "corrected": next(
            (secrets.mask(n["text"])[:600] for n in found if n["kind"] == "corrected"), ""
        ),
        "notices": [[notice["first"], notice["last"]] for notice in found],
        "deprecated": bool(successor) or header.text("status").lower() == "deprecated",
        "unmerged": unmerged,
        "trust": trust_of(header),
        "sourced": parse.independent(cited),
        "_successor": successor,
        "_sources": cited,
        "_id": header.text("id"),
        "_type": type_of(header),
        "_status": header.text("status").lower(),
        "_topics": note.topics,
        "_captured": header.texts("radar_capture"),
        "_planned": bool(header.values.keys() & {"next_action", "waiting_on"}),
        "_listing": is_listing(note),
        "_board": "kanban-plugin" in header.values,
    }
    facts["unclear"] = (bool(texts) and not facts["as_of"]) or (
        bool(expiry) and facts["expires"] is None
    )
    return {name: value for name, value in facts.items() if value}
