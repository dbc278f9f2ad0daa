"""What the page Inbox shows. It runs in the child process that looks at the vault."""

import math
from typing import TypedDict

from radar_hooks.core.folding import fold
from radar_hooks.core.secrets import secrets
from radar_hooks.faces.desk import rendering
from radar_hooks.faces.desk.views import properties
from radar_hooks.index.build import indexer
from radar_hooks.index.store import Index
from radar_hooks.knowledge.catalog import index
from radar_hooks.knowledge.notes import similar
from radar_hooks.knowledge.upkeep import filing, inbox
from radar_hooks.vault.context import Context
from radar_hooks.vault.markdown import dates
from radar_hooks.vault.markdown.headers import keys
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.names import names
from radar_hooks.vault.note_set import NoteSet
from radar_hooks.vault.writing import write

PAGE_SIZE = 50
_PROPOSALS_ON_A_PAGE = 300  # they need no search, and are accepted together
_SHOWN_ELSEWHERE = ("id", "title", "generated", "revised", "verified")
_EXCERPT_CHARS = 180
_CLOSE_NOTE_CHARS = 4000
_MOST_FOLDERS = 500  # offered while one is typed


class Row(TypedDict):
    path: str
    sha256: str
    title: str
    excerpt: str
    by: str  # empty if the note does not say
    at: float
    folder: str  # the best suggestion, where a page asks for it
    proposal: filing.Proposal | None


class Close(Row):
    html: str
    differs: list[str]


class Opened(Row):
    html: str
    properties: list[properties.Property]
    folders: list[inbox.Folder]
    close: list[Close]
    previous: str
    next: str


class Inbox(TypedDict):
    count: int
    proposed: int
    only_proposed: bool
    page: int
    pages: int
    rows: list[Row]
    opened: Opened | None
    folders: list[str]
    unreadable: dict[str, str]  # the reason, by path


def one_by_one(context: Context, path: str, page: int, language: str) -> Inbox:
    """Open the note at `path`, or else the first one of the page."""
    notes = index.note_set(context.vault)
    waiting = inbox.waiting(notes)
    if path in waiting:
        page = waiting.index(path) // PAGE_SIZE + 1
    shown, _ = _page(notes, waiting, page, only_proposed=False)
    if shown["rows"]:
        if path not in waiting:
            path = shown["rows"][0]["path"]
        shown["opened"] = _opened(notes, waiting, path, language)
    return shown


def many_at_once(context: Context, page: int, only_proposed: bool) -> Inbox:
    notes = index.note_set(context.vault)
    shown, listed = _page(notes, inbox.waiting(notes), page, only_proposed)
    open_ended = {row["path"] for row in shown["rows"] if not row["proposal"]}
    best = inbox.best_folders(notes, [note for note in listed if note.path in open_ended])
    for row in shown["rows"]:
        row["folder"] = row["proposal"]["folder"] if row["proposal"] else best[row["path"]]
    return shown


def _page(
    notes: NoteSet, waiting: list[str], page: int, only_proposed: bool
) -> tuple[Inbox, list[Note]]:
    vault = notes.vault
    proposals = filing.proposals(vault, waiting)
    only_proposed = only_proposed and bool(proposals)
    paths = waiting
    size = PAGE_SIZE
    if only_proposed:
        paths = sorted(proposals, key=lambda path: fold(proposals[path]["folder"]))
        size = _PROPOSALS_ON_A_PAGE
    pages = max(1, math.ceil(len(paths) / size))
    page = min(page, pages)
    unseen = indexer.not_searched(vault.root)
    unreadable = {path: why for path, why in unseen.items() if inbox.holds(vault, path)}
    listed = []
    for _, note in names.read_notes(vault, paths[(page - 1) * size : page * size]):
        if not isinstance(note, Note):
            raise note  # the index is behind the drive, so the desk looks again
        listed.append(note)
    folders = {path.rpartition("/")[0] for path in notes.signatures} - {""}
    offered = [folder for folder in folders if not inbox.holds(vault, f"{folder}/")]
    offered.sort(key=lambda folder: (folder.count("/"), fold(folder)))
    shown = Inbox(
        count=len(waiting),
        proposed=len(proposals),
        only_proposed=only_proposed,
        page=page,
        pages=pages,
        rows=[_row(notes, note, proposals.get(note.path)) for note in listed],
        opened=None,
        folders=offered[:_MOST_FOLDERS],
        unreadable=unreadable,
    )
    return shown, listed


def _row(notes: NoteSet, note: Note, proposal: filing.Proposal | None = None) -> Row:
    signatures = keys.signatures(note.header, "generated")
    signature = signatures[0] if signatures else {}
    saved_at = notes.signatures[note.path].mtime_ns / 1e9
    return Row(
        path=note.path,
        sha256=write.sha256(note.data),
        title=secrets.mask(note.title),
        excerpt=_excerpt(note),
        by=secrets.mask(str(signature.get("by", ""))),
        at=dates.moment(str(signature.get("at"))) or saved_at,
        folder="",
        proposal=proposal,
    )


def _excerpt(note: Note) -> str:
    headings = {heading.line for heading in note.headings}
    numbers = range(note.body_line, len(note.lines))
    prose = "\n".join(note.visible[number] for number in numbers if number not in headings)
    words = secrets.mask(prose.strip()[:_CLOSE_NOTE_CHARS]).split()
    return " ".join(words)[:_EXCERPT_CHARS]


def _opened(notes: NoteSet, waiting: list[str], path: str, language: str) -> Opened:
    vault = notes.vault
    note = names.read_note(vault, path)
    find = notes.resolver.find
    close: list[Close] = []
    for found in similar.close_notes(vault, note.title, note.body, path):
        if found["path"] in notes.signatures:
            other = names.read_note(vault, found["path"])
            html = rendering.note_html(other, find, language, most=_CLOSE_NOTE_CHARS)
            differs = [secrets.mask(text) for text in found["differs"]]
            close.append({**_row(notes, other), "html": html, "differs": differs})
    place = waiting.index(path)
    return {
        **_row(notes, note, filing.proposals(vault, [path]).get(path)),
        "html": rendering.note_html(note, find, language),
        "properties": properties.shown(note, find, language, without=_SHOWN_ELSEWHERE),
        "folders": inbox.folders_for(vault, Index(vault.root), note),
        "close": close,
        "previous": waiting[place - 1] if place else "",
        "next": waiting[place + 1] if place + 1 < len(waiting) else "",
    }
