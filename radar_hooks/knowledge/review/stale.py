"""What is stale, and what rests on a note."""

import contextlib
from typing import TypedDict

from radar_hooks.core.errors import Unreachable
from radar_hooks.core.git import git, worktrees
from radar_hooks.knowledge.catalog import index
from radar_hooks.knowledge.sources import replacements, staleness
from radar_hooks.knowledge.sources.staleness import Link
from radar_hooks.vault.context import Context
from radar_hooks.vault.names import lookup, names
from radar_hooks.vault.note_set import NoteSet


class CitingRow(TypedDict):
    """One statement of a note, and the source that it cites."""

    path: str
    source: str
    line: int
    statement: str


class StaleRow(CitingRow):
    change: str
    suggestion: str  # what evidently replaces a lost source, or empty


class UncheckedRow(CitingRow):
    why: str


class UseRow(CitingRow):
    level: int  # 1 if it cites the note itself
    stale: bool


class StaleReport(TypedDict):
    items: list[StaleRow]
    unchecked: list[UncheckedRow]


class Uses(TypedDict):
    path: str
    items: list[UseRow]


def stale(context: Context) -> StaleReport:
    if context.folder:
        _remember_repository(context)
    return stale_in(index.note_set(context.vault))


def _remember_repository(context: Context) -> None:
    top = worktrees.top_of(context.folder)
    if top:
        with contextlib.suppress(Unreachable):  # what cites it is then listed as unchecked
            git.remember(top, context.config["projects"])


def stale_in(note_set: NoteSet) -> StaleReport:
    report: StaleReport = {"items": [], "unchecked": []}
    for link in sorted(staleness.Comparison(note_set).links, key=lambda link: link.path):
        if note_set.hides(link.path):
            continue
        if link.change:
            suggestion = replacements.suggest(note_set, link)
            if note_set.hides(suggestion.partition("#")[0]):
                suggestion = ""
            for row in _rows(link):
                item = StaleRow(**row, change=link.change, suggestion=suggestion)
                report["items"].append(item)
        if link.unchecked:
            for row in _rows(link):
                report["unchecked"].append({**row, "why": link.unchecked})
    return report


def uses(context: Context, note: str) -> Uses:
    vault = context.vault
    note_set = index.note_set(vault)
    shown = [link for link in staleness.Comparison(note_set).links if not note_set.hides(link.path)]
    citing = staleness.by_target(shown)
    path = ""
    with contextlib.suppress(lookup.Ignored):  # the same words may name another note
        path = lookup.place(vault, names.with_suffix(note))
    if not path or path not in citing:  # a note that is gone can still be cited
        path = context.resolve(note)
    rows: list[UseRow] = []
    seen = set()
    level = 1
    links = citing[path]
    while links:
        next_level = []
        for link in links:
            if id(link) in seen:
                continue
            seen.add(id(link))
            for row in _rows(link):
                rows.append({**row, "level": level, "stale": bool(link.change)})
            next_level += [above for above in citing[link.path] if staleness.rests_on(above, link)]
        links = next_level
        level += 1
    return {"path": path, "items": rows}


def _rows(link: Link) -> list[CitingRow]:
    source = staleness.name_of(link)
    return [
        {"path": link.path, "source": source, "line": line or 1, "statement": text}
        for line, text in link.source["statements"]
    ]
