"""What a note says about itself."""

import math
from typing import Any, cast

from radar_hooks.core import actor
from radar_hooks.core.secrets import secrets
from radar_hooks.index.records import Facts, SectionCorrection
from radar_hooks.index.triggers import when
from radar_hooks.knowledge.sources import parse
from radar_hooks.vault.markdown import dates, marks, merge_marks, notices
from radar_hooks.vault.markdown.headers import keys
from radar_hooks.vault.markdown.headers.header import Header
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.names.owners import whose as whose

# How far a note is trusted, by who has confirmed it.
NOBODY = 0
PROCESS = 1
PERSON = 2
_MAX_CORRECTION = 600
_TYPES = {
    "projekt": "project",
    "thema": "topic",
    "befund": "finding",
    "entwurf": "draft",
    "entscheidung": "decision",
    "frage": "question",
    "notiz": "note",
}
_RESERVED = ("index", "log")
_PUBLISHED_KEYS = (
    "published",
    "date published",
    "date_published",
    "datepublished",
    "published_at",
    "publish_date",
    "pubdate",
    "veröffentlicht",
)
_OWN_TYPES = {*_TYPES.values(), "capture"}
_CLIPPING_LABELS = {"clippings", "clipping"}
_DATE_KEYS = (
    "radar_as_of",
    "as_of",
    "stand",
    "datum",
    "date",
    *_PUBLISHED_KEYS,
    "erstellt",
    "created",
    "date created",
    "date_created",
    "created_at",
    "clipped",
)


def type_of(header: Header) -> str:
    given = header.text("type", "typ").lower()
    return _TYPES.get(given, given)


def is_clipping(header: Header) -> bool:
    """Obsidian's Web Clipper tags a note `clippings`, and writes `source` and `published`."""
    if type_of(header) in _OWN_TYPES or "generated" in header.values:
        return False
    labels = header.texts("tags", "tag", "categories", "category")
    if any(label.strip("#[]").lower() in _CLIPPING_LABELS for label in labels):
        return True
    is_from_web = header.text("source").lower().startswith(("http://", "https://"))
    return is_from_web and "published" in header.values


def date_of(header: Header) -> str:
    """Return when what the note says was observed or published, or nothing."""
    return _first_date(_date_texts(header))


def kind_of(header: Header) -> str:
    return keys.KINDS.get(header.text(keys.for_kind(header)).lower(), "")


def is_listing(note: Note) -> bool:
    """The Open Knowledge Format reserves index.md and log.md for listings, without a header."""
    return note.name.lower() in _RESERVED and note.header.values.keys() <= {"okf_version"}


def _date_texts(header: Header) -> list[str]:
    texts = [header.text(key) or "".join(header.texts(key)) for key in _DATE_KEYS]
    generated = header.mappings("generated")
    if generated:
        texts += [str(entry.get("at", "")) for entry in generated]
    else:
        texts.append(header.text("timestamp"))  # as version 0.1 of the Open Knowledge Format has it
    # On a blog, `published` is a switch.
    return [text for text in texts if text.lower() not in ("", "true", "false")]


def _first_date(texts: list[str]) -> str:
    for text in texts:
        day = dates.parse(text)
        if day:
            return day
    return ""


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
    if names:
        return PROCESS
    return NOBODY


def read(note: Note) -> Facts:
    header = note.header
    found = notices.read(note)
    unmerged = merge_marks.in_prose(note.text)
    belonging = cast(Facts, whose(note))  # its keys are among those of the facts
    if not header.values and not found and not unmerged and not is_listing(note):
        return belonging
    cited = parse.with_statements(note)
    date_texts = _date_texts(header)
    as_of = _first_date(date_texts)
    expiry_text = header.text("stale_after")
    expires = dates.moment(expiry_text)
    corrections = [notice for notice in found if notice["kind"] == marks.CORRECTED]
    correction = next((_text_of(notice) for notice in corrections if not notice["part"]), "")
    successor = header.text("superseded_by") or "".join(header.texts("superseded_by")[:1])
    facts: Facts = {
        "kind": kind_of(header),
        "as_of": as_of,
        "expires": expires or 0,
        "corrected": correction,
        "_corrected_sections": _corrected_sections(corrections),
        "notices": [[notice["first"], notice["last"]] for notice in found],
        "deprecated": bool(successor) or header.text("status").lower() == "deprecated",
        "unmerged": unmerged,
        "trust": trust_of(header),
        "sourced": parse.independent(cited),
        "_successor": successor,
        "_sources": cited,
        "_id": header.text("id"),
        "_type": "capture" if is_clipping(header) else type_of(header),
        "_status": header.text("status").lower(),
        "_topics": note.topics,
        "_captured": header.texts("radar_capture"),
        "_planned": bool(header.values.keys() & {"next_action", "waiting_on"}),
        "_rule": any(map(when.is_always, when.declared(header) or [])),
        "_listing": is_listing(note),
        "_board": "kanban-plugin" in header.values,
    }
    if (date_texts and not as_of) or (expiry_text and expires is None):
        facts["unclear"] = True
    _drop_empty(facts)
    return facts | belonging


def with_triggers(note: Note) -> Facts:
    """Return the facts as the index stores them."""
    from radar_hooks.index.triggers import preparing  # slow, and only indexing needs it

    facts = read(note)
    triggers = preparing.triggers(note, facts)
    if triggers:
        facts["_triggers"] = triggers
        facts["triggered"] = True
    return facts


def _text_of(notice: notices.Notice) -> str:
    return secrets.mask(notice["text"])[:_MAX_CORRECTION]


def _corrected_sections(corrections: list[notices.Notice]) -> list[SectionCorrection]:
    """Return the newest correction of each section, a subsection before its parent."""
    found: dict[int, SectionCorrection] = {}
    for notice in corrections:
        part = notice["part"]
        if part and part.start not in found:
            found[part.start] = {
                "first": part.start + 1,
                "last": part.end,
                "text": _text_of(notice),
            }
    return list(reversed(found.values()))


def _drop_empty(record: Any) -> None:
    """Remove the keys without a value. No type can say that each key of a record is optional."""
    for key in [key for key, value in record.items() if not value]:
        del record[key]
