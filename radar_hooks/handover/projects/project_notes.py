"""Read the notes that speak about projects, parsing only those that have changed."""

import os
from collections.abc import Mapping
from typing import Any, NamedTuple, cast

from radar_hooks.core.errors import RadarError
from radar_hooks.core.store import inputs, kinds
from radar_hooks.core.store.cache import Cache
from radar_hooks.core.texts import projects as texts
from radar_hooks.core.texts.reader import in_language
from radar_hooks.handover.projects import merge, statements
from radar_hooks.handover.projects.collectors import pages
from radar_hooks.handover.projects.merge import Project
from radar_hooks.handover.projects.records import NoteContent
from radar_hooks.index.flags import in_scope
from radar_hooks.knowledge.catalog import setters
from radar_hooks.vault import scope
from radar_hooks.vault.files import ignoring
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.names import names
from radar_hooks.vault.writing import write

Relations = Mapping[str, Mapping[str, Any]]  # the index's flags, by path
_QUICK_READS = 12
_DOUBTS = ("conflicts", "stale", "proposed")  # the last: another note is to replace it


class CachedNote(NamedTuple):
    signature: str  # changes with everything that the content was worked out from
    content: NoteContent


def cached(vault: Vault) -> dict[str, CachedNote]:
    file = kinds.PROJECT_NOTES.path(vault.root)
    inputs.note_status(file)
    return {path: CachedNote(*entry) for path, entry in Cache(file).entries().items()}


def remember(vault: Vault, notes: dict[str, CachedNote]) -> None:
    cache = Cache(kinds.PROJECT_NOTES.path(vault.root))
    for path, note in notes.items():
        cache.put(path, *note)
    cache.save()


def read_note(
    vault: Vault, path: str, known: CachedNote | None, records: setters.Records | None = None
) -> CachedNote:
    """Return what a note says. It is parsed again only if it, a setter or a setting has changed.

    Without `records` the look is quick: what the records of other notes said is taken from `known`.
    """
    changed = os.stat(vault.path(path)).st_mtime
    data = write.read(vault, path)  # an edit can keep size and time
    own_record = setters.state(vault, names.setters_path(path))
    unsigned = vault.settings["unsigned_notes"]
    signature = f"{write.sha256(data or b'')} {changed} {own_record} {unsigned} "
    if records:
        signature += records.state
    if known and known.signature.startswith(signature) and "whose" in known.content:
        return known

    note = names.parse_note(path, data)
    set_by = (records or setters.Records(vault)).for_note(note)
    hashes = {}
    for key in setters.WATCHED:
        hashes[key] = write.sha256(repr(note.header.values.get(key)).encode())
    if known and not records:
        for key, (value_hash, by, at) in known.content.get("set_by", {}).items():
            if hashes[key] == value_hash:
                set_by.setdefault(key, setters.Setter(by, at))
    content = pages.read(note, changed, set_by, vault.settings)
    content["set_by"] = {key: [hashes[key], setter.by, setter.at] for key, setter in set_by.items()}
    content["unreadable"] = setters.damage(vault, path)
    return CachedNote(signature, content)


def read_quickly(vault: Vault, project: Project) -> dict[str, CachedNote]:
    """Return a project's notes from the cache, with its pages and newest notes read afresh."""
    known = cached(vault)
    inputs.note_status(vault.path(setters.WITNESSES))
    is_ignored = ignoring.rule(vault)  # the cache may be older than the patterns
    found = {}
    reads = 0
    for path in sorted(known, key=lambda path: _urgency(known[path].content, path)):
        note = known[path]
        if is_ignored(path) or not merge.belongs(note.content, project):
            continue
        if note.content["page"]:
            project.names.update(note.content["names"])
        if reads >= _QUICK_READS:
            found[path] = note
            continue
        reads += 1
        inputs.note_content(vault.path(path))
        inputs.note_status(vault.path(path))
        inputs.note_status(vault.path(names.setters_path(path)))
        try:
            found[path] = read_note(vault, path, note)
        except FileNotFoundError:
            continue  # it has been moved since
        except (OSError, RadarError):
            inputs.doubt()
    return found


def _urgency(content: NoteContent, path: str) -> tuple[bool, float, str]:
    """Pages come first and by path, since they add names by which other notes are found."""
    if content["page"]:
        return False, 0, path
    newest = max((one["at"] for one in content["statements"]), default=0)
    return True, -newest, path


def for_caller(
    vault: Vault, notes: dict[str, CachedNote], relations: Relations
) -> dict[str, NoteContent]:
    """Leave out, also from the flags, the notes that stay in other projects than the caller's."""
    shown = {
        path: note
        for path, note in notes.items()
        if not scope.hides(vault, path, note.content.get("whose", {}))
    }
    told = {path: in_scope(vault, cast(Any, relations.get(path, {}))) for path in shown}
    return with_doubts(shown, told)


def with_doubts(notes: dict[str, CachedNote], relations: Relations) -> dict[str, NoteContent]:
    """Pass each note's flags on to what it says."""
    return {path: _doubted(note.content, relations.get(path, {})) for path, note in notes.items()}


def _doubted(content: NoteContent, flags: Mapping[str, Any]) -> NoteContent:
    places = set(content.get("corrected_places", []))
    is_whole = content["corrected"] or any(flag in flags for flag in _DOUBTS)
    if "conflicts" in flags:
        trust = statements.CONFLICTED
        why = in_language(texts.CONFLICTS_WITH, paths=", ".join(flags["conflicts"]))
    elif is_whole or places:
        trust = statements.STALE
        why = in_language(texts.CHECK_NOTE)
    else:
        return content
    doubted = content.copy()
    doubted["statements"] = []
    for one in content["statements"]:
        if is_whole or one["reference"] in places:
            one = {**one, "status": trust.status, "confidence": trust.confidence, "detail": why}
        doubted["statements"].append(one)
    return doubted
