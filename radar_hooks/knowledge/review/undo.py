"""Take back a decision, so that its item awaits review again. Only a person may."""

import json
from typing import NotRequired, TypedDict

from radar_hooks.core.errors import Refused
from radar_hooks.core.store import local
from radar_hooks.core.texts import at_desk
from radar_hooks.knowledge.catalog import index, review_items
from radar_hooks.knowledge.catalog.review_items import Before, Correction, ReviewItem
from radar_hooks.knowledge.review import history, queue, reinstate, rivals
from radar_hooks.knowledge.review.history import Decision
from radar_hooks.vault.copies import versions
from radar_hooks.vault.drive import lock
from radar_hooks.vault.note_set import NoteSet
from radar_hooks.vault.writing import splice, write
from radar_hooks.vault.writing.operation import operation
from radar_hooks.vault.writing.writer import Writer


class Undone(TypedDict):
    id: str  # of the item that is open now
    state: str
    notes: list[str]
    warnings: NotRequired[list[str]]


@operation("undo_decision", for_people=True, action="undo a decision")
def undo(writer: Writer, id: str) -> Undone:
    with lock.hold(writer.vault, history.LOCK):
        note_set = index.note_set(writer.vault)
        decision = history.find(note_set, id)
        if decision:
            for path in decision["notes"]:
                if path not in note_set.signatures:
                    raise Refused(
                        at_desk.GONE.instead_of(f"cannot undo it: {path} is gone", path=path),
                        "Restore that note first.",
                    )
            check = history.read_check(writer.vault, id)
            if check:
                return _undo_check(writer, check, decision["notes"][0])
            item = review_items.read(writer.vault, id)
            if item:
                return _reopen(writer, note_set, item, decision)
    raise Refused(
        at_desk.NO_DECISION.instead_of(f"there is no decision with the id {id} to undo"),
        "`radar-hooks review decided` lists the latest.",
    )


def _reopen(writer: Writer, note_set: NoteSet, item: ReviewItem, decision: Decision) -> Undone:
    """The item gets a new id, since every machine remembers for good which ids are decided.

    The old record is marked last, so an undo that was cut off can be run again.
    """
    result = Undone(id=_id_if_open(note_set, decision), state="open", notes=decision["notes"])
    rivals.withdraw(writer, item.get("handed_over", []))
    if "corrected" in item:
        done = item["corrected"]
        _restore(writer, decision["notes"][done["side"]], done, done["notice"])
    elif decision["kept"]:
        related = _on_the_same_notes(note_set, decision)
        other = _same_supersession(note_set, decision, related)
        if other:
            result["warnings"] = [
                at_desk.STAYS_SUPERSEDED.instead_of(
                    f"the supersession stays, since the decision {other} made it too"
                )
            ]
        else:
            retired = decision["notes"][1 - decision["notes"].index(decision["kept"])]
            before = _before(item, related)
            reasons = [item["reason"], item.get("decision_reason", "")]
            reinstate.reinstate(writer, note_set, retired, decision["kept"], before, reasons)
    if not result["id"]:
        result["id"] = review_items.item_id(item["kind"], item["id"], "undone")
        reopened = ReviewItem(
            id=result["id"],
            kind=item["kind"],
            state="open",
            notes=decision["notes"],
            note_ids=item["note_ids"],
            reason=item["reason"],
            raised=item.get("raised", item["decided"]),
        )
        if "marks" in item:
            reopened["marks"] = item["marks"]
        data = json.dumps(reopened, indent=1).encode()
        writer.rewrite(
            review_items.path_of(result["id"]),
            lambda old: old or data,
            keep=False,
            about=item["notes"],
        )
    record = {**item, "undone": writer.signature, "reopened": result["id"]}
    writer.put(review_items.path_of(item["id"]), record, about=item["notes"])
    return result


def _id_if_open(note_set: NoteSet, decision: Decision) -> str:
    """The same matter may have been raised again since."""
    for item in review_items.undecided_items(note_set):
        is_same = item["notes"] == decision["notes"]
        if item["kind"] == "conflict":
            is_same = set(item["notes"]) == set(decision["notes"])
        if is_same and item["kind"] == decision["kind"]:
            return item["id"]
    return ""


def _on_the_same_notes(note_set: NoteSet, decision: Decision) -> list[ReviewItem]:
    """A conflict and a proposal can be about the same two notes."""
    return [
        item
        for item in review_items.whole_items(note_set.vault)
        if item["id"] != decision["id"]
        and set(review_items.present_paths(note_set, item)) == set(decision["notes"])
    ]


def _before(item: ReviewItem, related: list[ReviewItem]) -> Before:
    """Only the decision that came first saw the note as it was. Older releases noted nothing."""
    for record in [item, *related]:
        known = record.get("before")
        if isinstance(known, dict):
            return {
                "status": str(known.get("status", "")),
                "blank_line": known.get("blank_line", True),
            }
    return {"status": "", "blank_line": False}


def _same_supersession(note_set: NoteSet, decision: Decision, related: list[ReviewItem]) -> str:
    for item in related:
        other = history.find(note_set, item["id"])
        if other and other["kept"] == decision["kept"] and "section" not in other:
            return other["id"]
    return ""


def _restore(writer: Writer, path: str, check: history.Check | Correction, notice: str) -> None:
    """Bring back the note as it was. If it has changed since, a notice can still be taken out."""
    fix = f"`radar-hooks versions {path}` shows what can be restored."
    kept = [one for one in versions.history(writer.vault, path) if one.sha == check["before"]]

    def change(old: bytes | None) -> bytes:
        if old is not None and versions.id_of(old) == check["before"]:
            return old  # an undo that was cut off
        has_changed = write.sha256(old or b"") != check["after"]
        if notice and (has_changed or not kept):
            return splice.apply(path, old, lambda raw, _: reinstate.without_correction(raw, notice))
        if has_changed:
            raise Refused(
                at_desk.UNDO_CHANGED.instead_of(
                    f"cannot undo it: {path} has changed since it was checked", path=path
                ),
                fix,
            )
        if not kept:
            raise Refused(
                at_desk.NO_VERSION.instead_of(
                    f"cannot undo it: the earlier version of {path} is gone", path=path
                ),
                fix,
            )
        return local.read_bytes(writer.vault.path(kept[0].path))

    writer.rewrite(path, change)


def _undo_check(writer: Writer, check: history.Check, path: str) -> Undone:
    _restore(writer, path, check, check.get("notice", ""))
    local.remove(writer.vault.path(history.check_path(check["id"])))
    name = review_items.item_id("due", path)
    for item in queue.waiting_rules(index.note_set(writer.vault)):
        if item["notes"] == [path]:
            name = item["id"]
    return {"id": name, "state": "open", "notes": [path]}
