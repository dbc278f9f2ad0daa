"""The janitor's findings in all notes. Only the notes that changed since its last run are read."""

from dataclasses import dataclass, fields

from radar_hooks.core.errors import RadarError, cause
from radar_hooks.core.store import kinds
from radar_hooks.core.store.cache import Cache
from radar_hooks.knowledge.upkeep import note_checks
from radar_hooks.vault.files.listing import Listing
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.names import names

_LAYOUT = 1  # of the cache


@dataclass
class Tables:
    """For each kind of `note_checks.Findings`, the notes that have it, by path and in no order."""

    checked: dict[str, int]  # the hash of each note's signature
    repairable: dict[str, bool]
    no_header: dict[str, bool]
    broken_header: dict[str, str]
    repeated: dict[str, list[str]]
    links: dict[str, list[tuple[int, str]]]
    secrets: dict[str, list[tuple[int, str]]]
    merge_marks: dict[str, bool]
    original: dict[str, str]


def collect(vault: Vault, files: Listing) -> tuple[Tables, list[str]]:
    """Also return why some notes could not be read."""
    cache = Cache(kinds.FINDINGS.path(vault.root))
    tables = {one.name: dict(cache.find(one.name, _LAYOUT) or {}) for one in fields(Tables)}
    checked = tables["checked"]
    # Numbers hash alike in each run, and one number is parsed much sooner than a list.
    stamps = dict(zip(files.notes, map(hash, map(tuple, files.notes.values())), strict=True))
    if stamps == checked:
        return Tables(**tables), []
    changed = sorted(path for path, stamp in stamps.items() if checked.get(path) != stamp)
    gone = [path for path in checked if path not in stamps]
    for path in changed + gone:
        for table in tables.values():
            table.pop(path, None)
    unreadable = []
    for path, note in names.read_notes(vault, changed):
        if isinstance(note, RadarError):
            unreadable.append(note.message)
        elif isinstance(note, OSError):
            unreadable.append(f"{path}: {cause(note)}")
        else:
            checked[path] = stamps[path]
            for kind, found in note_checks.check_note(note).items():
                tables[kind][path] = found
    for kind, table in tables.items():
        cache.put(kind, _LAYOUT, table)
    cache.save()
    return Tables(**tables), unreadable
