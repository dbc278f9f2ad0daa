"""The rows of the page Notes: a search's hits, or the notes that changed last."""

import heapq
from typing import TypedDict

from radar_hooks.core import text
from radar_hooks.core.secrets import secrets
from radar_hooks.faces.desk.views import note_view
from radar_hooks.index.language import completion
from radar_hooks.index.records import NotSearched
from radar_hooks.index.store import Index
from radar_hooks.knowledge.catalog import index
from radar_hooks.vault import muted
from radar_hooks.vault.context import Context
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.names import names

RECENT = 20
_MAX_TITLE = 200


class Row(TypedDict):
    path: str
    title: str
    flags: list[str]
    line: int  # 0 unless it is a hit
    snippet: str
    matches: list[str]  # the snippet's words that match
    changed: float  # 0 for a hit


class Rows(TypedDict):
    rows: list[Row]
    notes: int
    typos: dict[str, str]
    not_searched: list[NotSearched]
    not_searched_count: int


def recent(context: Context) -> Rows:
    vault = context.vault
    notes = index.note_set(vault)
    relations = Index(context.root).relations
    silenced = muted.paths(vault)
    times = {path: signature.mtime_ns / 1e9 for path, signature in notes.signatures.items()}
    rows = []
    for path, note in names.read_notes(vault, heapq.nlargest(RECENT, times, key=times.__getitem__)):
        if not isinstance(note, Note):
            continue  # it has gone since it was indexed
        flags = note_view.flag_kinds(vault, notes.facts.get(path, {}), relations.get(path, {}))
        if path in silenced:
            flags.append("muted")
        title = text.one_line(secrets.mask(note.title), _MAX_TITLE)
        rows.append(
            Row(
                path=path,
                title=title,
                flags=flags,
                line=0,
                snippet="",
                matches=[],
                changed=times[path],
            )
        )
    return Rows(rows=rows, notes=len(times), typos={}, not_searched=[], not_searched_count=0)


def hits(context: Context, asked: str, limit: int) -> Rows:
    vault = context.vault
    endings = index.with_index(vault, lambda: completion.of_last_word(Index(context.root), asked))
    found = index.search(context, " ".join([asked, *endings]), {"limit": limit})
    if endings:
        found["typos"] = {}  # an unfinished word is no slip
    silenced = muted.paths(vault)
    rows = []
    for hit in found["hits"]:
        flags = hit["flags"]
        if hit["path"] in silenced:
            flags.append("muted")
        rows.append(
            Row(
                path=hit["path"],
                title=text.one_line(hit["title"], _MAX_TITLE),
                flags=flags,
                line=hit["line"],
                snippet=hit["snippet"],
                matches=hit["matches"],
                changed=0,
            )
        )
    return Rows(
        rows=rows,
        notes=found["searched"],
        typos=found["typos"],
        not_searched=found["not_searched"],
        not_searched_count=found["not_searched_count"],
    )
