"""Accept or reject an item of the review queue. Only a person may."""

from typing import NotRequired, TypedDict

from radar_hooks.core.errors import Refused
from radar_hooks.core.store import local
from radar_hooks.index.triggers import when
from radar_hooks.knowledge.catalog import index, review_items, rules
from radar_hooks.knowledge.catalog.review_items import ReviewItem
from radar_hooks.knowledge.notes import triggers
from radar_hooks.knowledge.notes.set_key import set_key
from radar_hooks.knowledge.review import history, queue, recheck, supersede
from radar_hooks.vault.drive import lock
from radar_hooks.vault.names import lookup, names
from radar_hooks.vault.writing.operation import State, operation
from radar_hooks.vault.writing.writer import Writer, line_of


class Decided(TypedDict):
    id: str
    state: str
    notes: list[str]
    decision: NotRequired[str]  # the id by which it is undone
    decision_reason: NotRequired[str]
    # Accepting a note that is due rechecks it, which adds these.
    path: NotRequired[str]
    sha256: NotRequired[str]
    changed: NotRequired[bool]
    confirmed: NotRequired[bool]
    warnings: NotRequired[list[str]]


@operation(
    "decide",
    notes=["keep"],
    for_people=True,
    action="accept or reject",
    sets=State("decision", ["id"]),
    refuses_secrets=True,
)
def decide(writer: Writer, id: str, accept: bool, keep: str = "", reason: str = "") -> Decided:
    reason = reason.strip()
    if reason:
        reason = line_of(reason, "reason")
    with lock.hold(writer.vault, history.LOCK):
        note_set = index.note_set(writer.vault)
        for item in review_items.undecided_items(note_set):
            if item["id"] != id:
                continue
            if item["kind"] == "due":  # a damaged record whose notes cannot be made out
                local.remove(writer.vault.path(review_items.path_of(id)))
                writer.touched.append(review_items.path_of(id))
                return {"id": id, "state": "dropped", "notes": item["notes"]}
            return _settle(writer, item, accept, keep, reason)
        for due in [*queue.waiting_rules(note_set), *queue.due_notes(note_set, writer.now)]:
            if due["id"] != id:
                continue
            if due["kind"] == "rule" and not accept:
                return _reject_rule(writer, due)
            return _recheck(writer, due, accept, reason)
    raise Refused(
        f"nothing with the id {id} awaits review", "`radar-hooks review` lists what does."
    )


def _settle(writer: Writer, item: ReviewItem, accept: bool, keep: str, reason: str) -> Decided:
    """Accepting a conflict ends it. With `keep`, that note also supersedes the other."""
    old, new = item["notes"]
    if keep:
        kept = lookup.resolve(writer.vault, keep)
        if item["kind"] != "conflict" or kept not in item["notes"]:
            raise Refused(
                f"cannot keep {kept}: --keep names one side of a conflict",
                "See `radar-hooks review`.",
            )
        if kept == old:
            old, new = new, old
    record: ReviewItem = {**item, "state": "rejected", "decided": writer.signature, "retired": None}
    record.pop("damaged", None)
    if accept:
        record["state"] = "accepted"
        if keep or item["kind"] == "supersede":
            before = names.read_note(writer.vault, old)
            supersede.retire(writer, old, new, reason or item["reason"])
            record["retired"] = item["notes"].index(old)
            if not before.header.texts("superseded_by"):
                record["before"] = {
                    "status": before.header.text("status"),
                    "blank_line": before.body.startswith("\n"),
                }
    result = Decided(id=item["id"], state=record["state"], notes=item["notes"], decision=item["id"])
    result["decision_reason"] = reason
    if reason:
        record["decision_reason"] = reason
    writer.put(review_items.path_of(item["id"]), record, about=item["notes"])
    return result


def _reject_rule(writer: Writer, item: queue.QueueItem) -> Decided:
    """The note stays, with its other triggers."""
    (path,) = item["notes"]
    if rules.stored(writer.vault)[path]["is_vouched"]:
        raise Refused(
            f"{path} is a rule already, and only what an agent added to it is waiting",
            "That is not passed on. Delete it in an editor, or bring back an earlier version.",
        )
    others = when.of(names.read_note(writer.vault, path)).entries
    set_key(writer, path, when.KEY, triggers.as_value(others))
    return {"id": item["id"], "state": "rejected", "notes": [path]}


def _recheck(writer: Writer, item: queue.QueueItem, accept: bool, reason: str) -> Decided:
    (path,) = item["notes"]
    if not accept:
        raise Refused(
            f"{path} is due, not proposed", "If it no longer holds, `correct` or `supersede` it."
        )
    before = names.read_note(writer.vault, path)
    written = recheck.recheck(writer, path)
    check = history.record_check(writer, before, written["sha256"], item["reason"], reason)
    result: Decided = {
        **written,
        "id": item["id"],
        "state": "rechecked",
        "notes": [path],
        "decision": check,
        "decision_reason": reason,
    }
    return result
