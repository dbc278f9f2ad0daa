"""Review: one contradiction, proposal or doubtful note at a time, and what was decided lately."""

import functools
import math
import posixpath
import time
from typing import TypedDict

from starlette.responses import Response

from radar_hooks.core.errors import Refused
from radar_hooks.core.secrets import secrets
from radar_hooks.core.text import one_line
from radar_hooks.core.texts import Text
from radar_hooks.faces.desk.addresses import url
from radar_hooks.faces.desk.routes import get, post
from radar_hooks.faces.desk.texts import review as texts
from radar_hooks.faces.desk.visit import Visit
from radar_hooks.knowledge.catalog import index, review_items
from radar_hooks.knowledge.review import evidence, history, queue, recheck, sections
from radar_hooks.knowledge.review.decide import Decided, decide
from radar_hooks.knowledge.review.queue import QueueItem
from radar_hooks.knowledge.review.undo import undo
from radar_hooks.knowledge.sources import staleness
from radar_hooks.vault.context import Context
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.names import names
from radar_hooks.vault.note_set import NoteSet

_PAGE_SIZE = 10
_MOST_DECIDED = 8
_LONGEST_TITLE = 120
_WHOLE = "#"  # in the choice of a section, it stands for all of the note
_CHANGES = {
    staleness.CHANGED: texts.SOURCE_CHANGED,
    staleness.GONE: texts.SOURCE_GONE,
    staleness.LOST_SECTION: texts.SOURCE_LOST_SECTION,
    staleness.SUPERSEDED: texts.SOURCE_SUPERSEDED,
    staleness.CORRECTED: texts.SOURCE_CORRECTED,
}


class Current(TypedDict):
    item: QueueItem
    number: int  # counted from 1
    previous: str  # the ids of its neighbours, or empty
    following: str
    evidence: evidence.Evidence
    stakes: list[sections.Stake]  # of each note of a conflict
    problem: str  # why its notes cannot be shown


class Gathered(TypedDict):
    total: int
    current: Current | None
    is_gone: bool  # the item that was asked for no longer waits
    listed: list[QueueItem]
    page: int
    pages: int
    decided: list[history.Decision]
    titles: dict[str, str]  # by path, of the notes that can be read


def gather(context: Context, wanted: str, page: int, in_full: bool) -> Gathered:
    """With `page` 0, the list shows the page that the current item is on."""
    note_set = index.note_set(context.vault)
    items = queue.most_pressing_first(queue.items(note_set, time.time()))
    ids = [item["id"] for item in items]
    wanted = review_items.latest_id(note_set.vault, wanted)
    place = ids.index(wanted) if wanted in ids else 0
    pages = max(1, math.ceil(len(items) / _PAGE_SIZE))
    page = min(page or place // _PAGE_SIZE + 1, pages)
    listed = items[(page - 1) * _PAGE_SIZE : page * _PAGE_SIZE]
    current = None
    if items:
        current = Current(
            item=_masked(items[place]),
            number=place + 1,
            previous=ids[place - 1] if place else "",
            following=ids[place + 1] if place + 1 < len(ids) else "",
            evidence={"sides": [], "sources": []},
            stakes=[],
            problem="",
        )
        try:
            current["evidence"] = evidence.gather(note_set, items[place], in_full)
            if items[place]["kind"] == "conflict":
                current["stakes"] = sections.stakes(context, items[place]["notes"])
        except Refused as error:  # one unreadable note must not bar the way to the others
            current["problem"] = error.message
    decided = history.recent(note_set, _MOST_DECIDED)
    named = {path for item in listed for path in item["notes"]}
    named.update(path for decision in decided for path in decision["notes"])
    if current:
        named.update(current["item"]["notes"])  # the list may be on another page
    return Gathered(
        total=len(items),
        current=current,
        is_gone=bool(wanted) and wanted not in ids,
        listed=[_masked(item) for item in listed],
        page=page,
        pages=pages,
        decided=decided,
        titles=_titles(note_set, named),
    )


def _titles(note_set: NoteSet, paths: set[str]) -> dict[str, str]:
    titles = {}
    for path, note in names.read_notes(note_set.vault, paths & note_set.signatures.keys()):
        if isinstance(note, Note):
            titles[path] = one_line(secrets.mask(note.title), _LONGEST_TITLE)
    return titles


def _masked(item: QueueItem) -> QueueItem:
    return {**item, "reason": secrets.mask(item["reason"])}


def show(visit: Visit) -> Response:
    page = visit.number("page", default=0)
    found = visit.look(gather, visit.query("item"), page, bool(visit.query("full")))
    visit.desk.counts["/review"] = found["total"]
    if visit.query("onward"):
        found["is_gone"] = False
    current = found["current"]
    back = "/review"
    if current:
        # A form that fails must come back to this item, even if another is first by then.
        back = url(visit.address, item=current["item"]["id"])
    return visit.render(
        "review.html",
        texts,
        **found,
        back=back,
        whole=_WHOLE,
        subject=queue.subject,
        is_cut=evidence.is_cut,
        lacks_source=evidence.lacks_source,
        recheck_command=lambda path: recheck.command(visit.context, path),
        signs_text=evidence.signs_text,
        names=functools.partial(_names, found["titles"]),
        changes=_CHANGES,
        outcome=functools.partial(_outcome, visit, found["titles"]),
    )


def settle(visit: Visit) -> Response:
    choice = visit.field("choice")
    keep = ""
    if choice.startswith("keep:"):
        keep = choice.removeprefix("keep:")
    elif choice not in ("accept", "reject"):
        raise Refused(visit.say(texts.CHOOSE))
    loses = ""
    for path in visit.shown:
        if keep and path != keep:
            loses = visit.field(f"loses:{path}")
    result = visit.expecting(visit.shown).perform(
        decide,
        visit.field("item"),
        choice != "reject",
        keep,
        visit.field("reason"),
        heading="" if loses == _WHOLE else loses,
        whole=loses == _WHOLE,
        seen=visit.field("seen"),
    )
    reverse = None
    if "decision" in result:
        reverse = functools.partial(_take_back, decision=result["decision"])
    text = _said(visit, result, keep)
    # The decision may have ended the next item too, which is no cause for a notice.
    to = url("/review", item=visit.field("next"), onward="1")
    return visit.done(text, to=to, undo=reverse)


def _said(visit: Visit, result: Decided, keep: str) -> str:
    if result["state"] == "dropped":
        return visit.say(texts.DROPPED)
    kind = visit.field("kind")
    if kind == "supersede" and result["state"] == "accepted":
        keep = result["notes"][1]
    titles = {path: visit.field(f"title:{path}") for path in result["notes"]}
    section = result.get("section", "")
    return _outcome(visit, titles, kind, result["state"], result["notes"], keep, section)


def _outcome(
    visit: Visit,
    titles: dict[str, str],
    kind: str,
    state: str,
    notes: list[str],
    kept: str,
    section: str,
) -> str:
    named = _names(titles, notes)
    first, second = named[0], named[-1]
    text: Text = texts.SETTLED
    if kind == "rule":
        text = texts.NO_RULE if state == "rejected" else texts.IS_RULE
    elif kept:
        text = texts.SECTION_CORRECTED if section else texts.SUPERSEDED
        if kept == notes[0]:
            first, second = second, first
    elif state == "corrected":
        text = texts.HOLDS_NO_LONGER
    elif state == "rechecked":
        text = texts.HOLDS
    elif state == "rejected" and kind == "conflict":
        text = texts.NO_CONFLICT
    elif state == "rejected":
        text = texts.NOT_SUPERSEDED
    return visit.say(text, first=first, second=second, section=section)


def _names(titles: dict[str, str], notes: list[str]) -> list[str]:
    """Name notes by their titles, or by their paths where those would not tell them apart."""
    named = [titles.get(path, "") for path in notes]
    if all(named) and len(set(named)) == len(named):
        return named
    return [posixpath.splitext(path)[0] for path in notes]


def _take_back(visit: Visit, decision: str) -> str:
    visit.perform(undo, decision)
    return visit.say(texts.UNDONE)


def take_back(visit: Visit) -> Response:
    result = visit.perform(undo, visit.field("decision"))
    return visit.done(visit.say(texts.UNDONE), to=url("/review", item=result["id"]))


ROUTES = [get("/review", show), post("/review/decide", settle), post("/review/undo", take_back)]
