"""The one queue of what awaits a person: proposals, conflicts, rules, and notes that are due."""

import time
from typing import Literal, NotRequired, TypedDict, cast

from radar_hooks.core.actor import Signature
from radar_hooks.index import flags
from radar_hooks.index.store import Index
from radar_hooks.knowledge.catalog import index, review_items, rules
from radar_hooks.knowledge.catalog.review_items import ReviewItem
from radar_hooks.vault.context import Context
from radar_hooks.vault.note_set import NoteSet

_DUE_FLAGS = ("expired", "stale", "dated")
# A conflict means that agents are told something wrong now. Age alone means the least.
_MOST_PRESSING_FIRST = ("conflict", "rule", "supersede", "stale", "expired", "dated", "damaged")


class QueueItem(TypedDict):
    id: str
    kind: Literal["supersede", "conflict", "rule", "due"]
    notes: list[str]
    reason: str
    doubts: NotRequired[list[str]]  # the flags that make a note due
    # A note that is due has no record, and so none of these.
    state: NotRequired[str]
    note_ids: NotRequired[list[str]]
    raised: NotRequired[Signature]
    decided: NotRequired[Signature]
    marks: NotRequired[list[list[str]]]
    damaged: NotRequired[bool]
    # Each names one of the two notes, or is None where neither is ahead.
    newer: NotRequired[str | None]
    better_sourced: NotRequired[str | None]


class Pending(TypedDict):
    items: list[QueueItem]


def pending(context: Context) -> Pending:
    note_set = index.note_set(context.vault)
    waiting = items(note_set, time.time())
    return {"items": [item for item in waiting if not note_set.hides(*item["notes"])]}


def items(note_set: NoteSet, now: float) -> list[QueueItem]:
    raised = [_compared(note_set, item) for item in review_items.open_items(note_set)]
    return raised + waiting_rules(note_set) + due_notes(note_set, now)


def waiting_rules(note_set: NoteSet) -> list[QueueItem]:
    """The id follows from the words, so that accepting it covers none that were added since."""
    waiting = []
    for path, rule in rules.stored(note_set.vault).items():
        if rule["proposed"]:
            reason = rule["proposed"]
            if rule["projects"]:
                reason = f"[{', '.join(rule['projects'])}] {reason}"
            name = review_items.item_id("rule", path, reason)
            waiting.append(QueueItem(id=name, kind="rule", notes=[path], reason=reason))
    return waiting


def due_notes(note_set: NoteSet, now: float) -> list[QueueItem]:
    relations = Index(note_set.vault.root).relations
    due: list[QueueItem] = []
    for path, facts in sorted(note_set.facts.items()):
        doubts = flags.for_note(facts, relations.get(path, {}), note_set.vault.settings, now)
        is_known_wrong = "superseded" in doubts or "corrected" in doubts
        if is_known_wrong or facts.get("_type") == "capture":
            continue
        found = [flag for flag in _DUE_FLAGS if flag in doubts]
        if found:
            item = QueueItem(
                id=review_items.item_id("due", path),
                kind="due",
                notes=[path],
                reason="; ".join(doubts[flag] for flag in found),
                doubts=found,
            )
            due.append(item)
    return due


def subject(item: QueueItem) -> str:
    """Return the item's kind, or for one that is due, the most pressing cause."""
    if item["kind"] != "due":
        return item["kind"]
    return min(item.get("doubts", ["damaged"]), key=_MOST_PRESSING_FIRST.index)


def most_pressing_first(waiting: list[QueueItem]) -> list[QueueItem]:
    return sorted(waiting, key=lambda item: _MOST_PRESSING_FIRST.index(subject(item)))


def _compared(note_set: NoteSet, item: ReviewItem) -> QueueItem:
    """Add which of the two notes is newer, and which is better sourced."""
    shown = cast(QueueItem, item)  # an open record has none of a decision's keys
    if item["kind"] == "due":
        return shown
    days = {}
    backing = {}
    for path in item["notes"]:
        facts = note_set.facts.get(path, {})
        days[path] = facts.get("as_of", "")
        backing[path] = (facts.get("trust", 0), facts.get("sourced", 0))
    first, second = item["notes"]
    newer = None
    if days[first] and days[second] and days[first] != days[second]:
        newer = max(days, key=lambda path: days[path])
    better_sourced = None
    if backing[first] != backing[second]:
        better_sourced = max(backing, key=lambda path: backing[path])
    return {**shown, "newer": newer, "better_sourced": better_sourced}
