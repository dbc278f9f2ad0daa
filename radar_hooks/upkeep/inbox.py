"""For each note in the inbox, the folders where similar notes live. It only suggests."""

import posixpath
from collections import defaultdict
from typing import TypedDict

from radar_hooks.base import folding
from radar_hooks.catalog import index
from radar_hooks.catalog.waiting import inbox_prefix
from radar_hooks.markdown.note import Note
from radar_hooks.notes import checks
from radar_hooks.search import prompt, ranking
from radar_hooks.search.query import Query
from radar_hooks.search.store import Index
from radar_hooks.vault import marker, names
from radar_hooks.vault.marker import Vault

_COMPARED_CHARS = 3000
_WANTED_NOTES = 5
_COMPARED_NOTES = 8
_RARE = 0.5  # one shared word is enough if it is rarer than this
_MAX_NAMED = 3  # folders for a note, and similar notes in a folder


class Folder(TypedDict):
    folder: str
    like: list[str]


class Suggestion(TypedDict):
    path: str
    folders: list[Folder]


class Suggestions(TypedDict):
    inbox: int
    notes: list[Suggestion]


def holds(vault: Vault, path: str) -> bool:
    return folding.fold(path).startswith(inbox_prefix(vault))


def suggestions(root: str, limit: int = 50) -> Suggestions:
    vault = marker.reach(root)
    signatures = index.note_set(vault).signatures
    waiting = [path for path in signatures if holds(vault, path)]
    waiting.sort(key=lambda path: signatures[path].mtime_ns)
    search_index = Index(root)
    notes: list[Suggestion] = []
    for path in waiting[:limit]:
        folders = _folders_for(vault, search_index, names.read_note(vault, path))
        notes.append({"path": path, "folders": folders})
    return {"inbox": len(waiting), "notes": notes}


def _folders_for(vault: Vault, search_index: Index, note: Note) -> list[Folder]:
    text = f"{note.title}\n{note.body[:_COMPARED_CHARS]}"
    query = Query(search_index, prompt.passages(text), chat=False)
    elsewhere = ranking.outside(search_index, vault.settings["inbox"])
    ranked = ranking.rank(query, _WANTED_NOTES, [elsewhere])
    # The board mentions everything, and is no place to file by.
    similar = [found for found in ranked if not checks.is_the_board(vault, found.path)]
    like = defaultdict(list)
    weights: defaultdict[str, float] = defaultdict(float)
    for found in similar[:_COMPARED_NOTES]:
        if len(found.matched) > 1 or any(word.rarity > _RARE for word in found.matched):
            folder = posixpath.dirname(found.path) or "."
            like[folder].append(found.path)
            weights[folder] += found.score**2
    best = sorted(weights, key=lambda folder: -weights[folder])[:_MAX_NAMED]
    return [{"folder": folder, "like": like[folder][:_MAX_NAMED]} for folder in best]
