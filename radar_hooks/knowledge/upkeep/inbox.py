"""For each note in the inbox, the folders where similar notes live. It only suggests."""

import functools
import math
import posixpath
import time
from collections import defaultdict
from typing import TypedDict

from radar_hooks.core import folding
from radar_hooks.core.secrets import secrets
from radar_hooks.core.store import kinds
from radar_hooks.core.store.cache import Cache
from radar_hooks.index.language import prompt
from radar_hooks.index.rank import ranking
from radar_hooks.index.rank.query import Query
from radar_hooks.index.store import Index
from radar_hooks.knowledge.catalog import index
from radar_hooks.knowledge.catalog.waiting import in_inbox, inbox_prefix
from radar_hooks.knowledge.notes import checks
from radar_hooks.knowledge.upkeep import filing
from radar_hooks.vault import scope
from radar_hooks.vault.context import Context
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.names import names
from radar_hooks.vault.note_set import NoteSet

_COMPARED_CHARS = 3000
_WANTED_NOTES = 5
_COMPARED_NOTES = 8
_RARE = 0.5  # one shared word is enough if it is rarer than this
_MAX_NAMED = 3  # folders for a note, and similar notes in a folder
_REMEMBERED_SECONDS = 600


class Folder(TypedDict):
    folder: str
    like: list[str]


class Suggestion(TypedDict):
    path: str
    title: str
    proposed: str  # the folder, if an agent has proposed one
    folders: list[Folder]


class Suggestions(TypedDict):
    inbox: int
    pages: int
    notes: list[Suggestion]


def holds(vault: Vault, path: str) -> bool:
    return folding.fold(path).startswith(inbox_prefix(vault))


def suggestions(context: Context, limit: int = 50, page: int = 1) -> Suggestions:
    vault = context.vault
    note_set = index.note_set(vault)
    paths = [path for path in waiting(note_set) if not note_set.hides(path)]
    search_index = Index(context.root)
    notes: list[Suggestion] = []
    proposals = filing.proposals(vault, paths)
    start = (max(page, 1) - 1) * limit
    for path in paths[start : start + limit]:
        note = names.read_note(vault, path)
        suggestion = Suggestion(
            path=path,
            title=secrets.mask(note.title),
            proposed=proposals[path]["folder"] if path in proposals else "",
            folders=folders_for(vault, search_index, note),
        )
        notes.append(suggestion)
    return {"inbox": len(paths), "pages": math.ceil(len(paths) / limit), "notes": notes}


def waiting(notes: NoteSet) -> list[str]:
    """Return the inbox's notes, oldest first."""
    return sorted(in_inbox(notes), key=lambda path: (notes.signatures[path].mtime_ns, path))


def best_folders(notes: NoteSet, listed: list[Note]) -> dict[str, str]:
    """Return each note's first suggestion, or "". Each costs a search, so it is kept a while."""
    cache = Cache(kinds.SUGGESTED.inside(notes.cache))
    period = time.time() // _REMEMBERED_SECONDS
    search_index = functools.cache(lambda: Index(notes.vault.root))

    def best(note: Note) -> str | None:
        found = folders_for(notes.vault, search_index(), note)
        return found[0]["folder"] if found else None

    folders = {}
    for note in listed:
        stamp = [notes.signatures.get(note.path), period]
        folders[note.path] = cache.get(note.path, stamp, functools.partial(best, note)) or ""
    cache.save(keep_unused=True)
    return folders


def folders_for(vault: Vault, search_index: Index, note: Note) -> list[Folder]:
    text = f"{note.title}\n{note.body[:_COMPARED_CHARS]}"
    query = Query(search_index, prompt.passages(text), chat=False)
    elsewhere = ranking.outside(search_index, vault.settings["inbox"])
    ranked = ranking.rank(query, _WANTED_NOTES, [elsewhere])
    # The board mentions everything, and is no place to file by.
    similar = [found for found in ranked if not checks.is_the_board(vault, found.path)]
    like = defaultdict(list)
    weights: defaultdict[str, float] = defaultdict(float)
    similar = [one for one in similar if not scope.hides(vault, one.path, one.shown["facts"])]
    for found in similar[:_COMPARED_NOTES]:
        if len(found.matched) > 1 or any(word.rarity > _RARE for word in found.matched):
            folder = posixpath.dirname(found.path) or "."
            like[folder].append(found.path)
            weights[folder] += found.score**2
    best = sorted(weights, key=lambda folder: -weights[folder])[:_MAX_NAMED]
    return [{"folder": folder, "like": like[folder][:_MAX_NAMED]} for folder in best]
