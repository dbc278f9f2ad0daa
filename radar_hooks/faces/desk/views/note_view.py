"""All that the page of one note shows."""

import os
import time
from typing import TypedDict
from urllib.parse import quote

from radar_hooks.core.errors import Refused
from radar_hooks.core.secrets import secrets
from radar_hooks.faces.desk import addresses, rendering
from radar_hooks.faces.desk.views import note_files, note_history, properties
from radar_hooks.index import flags
from radar_hooks.index.records import Facts, Relations
from radar_hooks.index.store import Index
from radar_hooks.knowledge.catalog import facts as note_facts
from radar_hooks.knowledge.catalog import index
from radar_hooks.knowledge.notes import triggers
from radar_hooks.knowledge.sources import fingerprints, parse
from radar_hooks.vault import muted
from radar_hooks.vault.context import Context
from radar_hooks.vault.markdown import dates, entries, outline
from radar_hooks.vault.markdown.headers import keys
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.names import names
from radar_hooks.vault.note_set import NoteSet
from radar_hooks.vault.writing import write

_MAX_LISTED = 50  # of sources, tags and headings
_LAST_WRITERS = 5


class Flag(TypedDict):
    kind: str  # as in `search.flags`, or "proposed"
    notes: list[str]  # the other notes that it is about
    detail: str


class Contribution(TypedDict):
    did: str  # "generated", "revised", "verified" or "appended"
    by: str
    at: float  # 0 if it is not known


class Source(TypedDict):
    name: str
    address: str  # empty if there is nothing to open
    is_stale: bool


class Content(TypedDict):
    html: str
    lacks_heading: bool  # the one that the address names
    changed: float
    flags: list[Flag]
    tags: list[str]
    properties: list[properties.Property]
    triggers: triggers.Shown
    header_problem: str
    headings: list[str]
    contributions: list[Contribution]
    sources: list[Source]
    obsidian: str


class NoteView(TypedDict):
    path: str
    title: str
    sha256: str
    muted: bool
    history: list[note_history.Version]
    content: Content | None  # None if the note is gone or damaged, and only its versions are left


def view(context: Context, given: str, language: str, heading: str = "", line: int = 0) -> NoteView:
    vault = context.vault
    path = note_files.note_path(vault, given)
    data = write.read(vault, path)
    found: NoteView = {
        "path": path,
        "title": path,
        "sha256": write.sha256(data or b""),
        "muted": path in muted.paths(vault),
        "history": note_history.history(vault, path),
        "content": None,
    }
    try:
        note = names.parse_note(path, data)
    except Refused:
        if not found["history"]:
            raise
        return found
    found["title"] = secrets.mask(note.title)
    found["content"] = _content(vault, note, language, heading, line)
    return found


def _content(vault: Vault, note: Note, language: str, heading: str, line: int) -> Content:
    notes = index.note_set(vault)
    relations = Index(vault.root).relations.get(note.path, {})
    span = None
    if heading:
        span = fingerprints.section_span(note, heading.rpartition("#")[2])
    if span:
        line = span[0] + 1
    labels = dict.fromkeys([*note.topics, *note.tags])
    return {
        "html": rendering.note_html(note, notes.resolver.find, language, line),
        "lacks_heading": bool(heading) and not span,
        "changed": os.stat(vault.path(note.path)).st_mtime,
        "flags": _flags(vault, note_facts.read(note), relations),
        "tags": [secrets.mask(label) for label in list(labels)[:_MAX_LISTED]],
        "properties": properties.shown(note, notes.resolver.find, language),
        "triggers": triggers.shown(note),
        "header_problem": secrets.mask(note.header.problem),
        "headings": _sections(note),
        "contributions": _contributions(note),
        "sources": _sources(notes, note, relations.get("stale", "")),
        # With `path`, Obsidian finds the vault itself, whatever its name is there.
        "obsidian": "obsidian://open?path=" + quote(os.fsencode(vault.path(note.path)), safe=""),
    }


def _sections(note: Note) -> list[str]:
    """Return the headings that a correction can be limited to, which the title is not."""
    found = [part.full_name for part in outline.read(note) if part.full_name != note.title]
    return [secrets.mask(name) for name in found[:_MAX_LISTED]]


def flag_kinds(vault: Vault, facts: Facts, relations: Relations) -> list[str]:
    found = flags.for_note(facts, relations, vault.settings, time.time())
    return [*found, *flags.proposal(relations, vault.settings["language"])]


def _flags(vault: Vault, facts: Facts, relations: Relations) -> list[Flag]:
    others = {
        "superseded": [relations.get("successor", "")],
        "proposed": [relations.get("proposed", "")],
        "conflicted": relations.get("conflicts", []),
    }
    details = {"stale": relations.get("stale", ""), "dated": facts.get("as_of", "")}
    found = []
    for kind in flag_kinds(vault, facts, relations):
        notes = [path for path in others.get(kind, []) if path]
        found.append(Flag(kind=kind, notes=notes, detail=secrets.mask(details.get(kind, ""))))
    return found


def _contributions(note: Note) -> list[Contribution]:
    """Return who made the note, and then the last who added to it, rewrote it or confirmed it."""
    later = [Contribution(did="appended", by=entry.by, at=entry.at) for entry in entries.read(note)]
    later += _signed(note, "revised") + _signed(note, "verified")
    later.sort(key=lambda one: one["at"])
    return _signed(note, "generated")[:1] + later[-_LAST_WRITERS:]


def _signed(note: Note, key: str) -> list[Contribution]:
    found = []
    for signature in keys.signatures(note.header, key):
        if signature.get("by"):
            by = secrets.mask(str(signature["by"]))
            at = dates.moment(str(signature.get("at"))) or 0
            found.append(Contribution(did=key, by=by, at=at))
    return found


def _sources(notes: NoteSet, note: Note, stale: str) -> list[Source]:
    found = []
    for source in parse.listed(note)[:_MAX_LISTED]:
        name = source["resource"].lstrip("/")
        address = _address_of(notes, note, source)
        found.append(Source(name=secrets.mask(name), address=address, is_stale=name == stale))
    return found


def _address_of(notes: NoteSet, note: Note, source: parse.Source) -> str:
    resource: str = source["resource"]
    if rendering.may_leave(resource):
        return secrets.mask(resource)
    cited = parse.in_vault(resource)
    if not cited:
        return ""
    target, heading = cited
    path = notes.find(target, str(source.get("note", "")), beside=note.path)
    if not path:
        return ""
    return addresses.note(path, heading)
