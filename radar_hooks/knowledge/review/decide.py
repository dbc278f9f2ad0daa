"""Accept or reject an item of the review queue. Only a person may."""

from typing import NamedTuple, NotRequired, TypedDict

from radar_hooks.core.errors import Refused
from radar_hooks.core.secrets import secrets
from radar_hooks.core.store import local
from radar_hooks.core.texts import at_desk
from radar_hooks.core.texts import vault as texts
from radar_hooks.index.triggers import when
from radar_hooks.knowledge.catalog import index, review_items, rules
from radar_hooks.knowledge.catalog.review_items import ReviewItem
from radar_hooks.knowledge.notes import correct, triggers
from radar_hooks.knowledge.notes.set_key import set_key
from radar_hooks.knowledge.review import history, queue, recheck, rivals, sections, supersede
from radar_hooks.vault.copies import versions
from radar_hooks.vault.drive import lock
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.names import lookup, names
from radar_hooks.vault.note_set import NoteSet
from radar_hooks.vault.writing.operation import State, operation
from radar_hooks.vault.writing.writer import Writer, line_of

_LONGEST_REASON = 2000


class _Winner(NamedTuple):
    note: str
    heading: str  # the section of the other note that is wrong
    whole: bool  # all of the other note is


class Decided(TypedDict):
    id: str
    state: str
    notes: list[str]
    decision: NotRequired[str]  # the id by which it is undone
    decision_reason: NotRequired[str]
    retired: NotRequired[str]  # the note that is superseded now
    corrected: NotRequired[str]  # the note of which only a section lost
    section: NotRequired[str]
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
def decide(
    writer: Writer,
    id: str,
    accept: bool,
    keep: str = "",
    reason: str = "",
    heading: str = "",
    whole: bool = False,
    seen: str = "",
) -> Decided:
    """`seen` comes from the evidence that was shown for the item."""
    if (heading and whole) or ((heading or whole) and not keep):
        raise Refused(
            at_desk.CHOOSE_SIDE.instead_of(
                "--heading and --whole say what loses to the note that is kept"
            ),
            "Give --keep and one of the two.",
        )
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
            return _settle(writer, note_set, item, accept, _Winner(keep, heading, whole), reason)
        for due in [*queue.waiting_rules(note_set), *queue.due_notes(note_set, writer.now)]:
            if due["id"] != id:
                continue
            if due["kind"] == "rule" and not accept:
                return _reject_rule(writer, due)
            if not accept:
                return _no_longer_holds(writer, due, reason)
            return _recheck(writer, due, reason, seen)
    raise Refused(
        at_desk.NOT_WAITING.instead_of(f"nothing with the id {id} awaits review"),
        "`radar-hooks review` lists what does.",
    )


def _settle(
    writer: Writer, note_set: NoteSet, item: ReviewItem, accept: bool, winner: _Winner, reason: str
) -> Decided:
    """Accepting a conflict ends it. With a winner, the other note or its section also loses."""
    old, new = item["notes"]
    if winner.note:
        kept = lookup.resolve(writer.vault, winner.note)
        if item["kind"] != "conflict" or kept not in item["notes"]:
            raise Refused(
                at_desk.CHOOSE_SIDE.instead_of(
                    f"cannot keep {kept}: --keep names one side of a conflict"
                ),
                "See `radar-hooks review`.",
            )
        if kept == old:
            old, new = new, old
    record: ReviewItem = {**item, "state": "rejected", "decided": writer.signature, "retired": None}
    record.pop("damaged", None)
    if accept:
        record["state"] = "accepted"
        if winner.note or item["kind"] == "supersede":
            _let_lose(writer, note_set, record, old, new, winner, reason)
    result = Decided(id=item["id"], state=record["state"], notes=item["notes"], decision=item["id"])
    result["decision_reason"] = reason
    if "corrected" in record:
        result["corrected"] = old
        result["section"] = record["corrected"]["section"]
    elif record["retired"] is not None:
        result["retired"] = old
    if reason:
        record["decision_reason"] = reason
    writer.put(review_items.path_of(item["id"]), record, about=item["notes"])
    return result


def _let_lose(
    writer: Writer,
    note_set: NoteSet,
    record: ReviewItem,
    old: str,
    new: str,
    winner: _Winner,
    reason: str,
) -> None:
    """Correct the section or retire the note, and enter that in the record."""
    is_retired = new in note_set.successors(old)  # by another item, or a try that was cut off
    if review_items.rests(note_set, record) and not is_retired:
        raise Refused(
            at_desk.LOST_ELSEWHERE.instead_of(
                f"one side of {record['id']} has lost in another decision"
            ),
            "`radar-hooks review` lists what is still open.",
        )
    before = names.read_note(writer.vault, old)
    section = winner.heading
    if winner.note and not (section or winner.whole or is_retired):
        section = _contradicted_section(before, names.read_note(writer.vault, new))
    elif section:
        section = secrets.mask(correct.only_part(before, section).full_name)
    others = rivals.affected(note_set, old, new, section)
    side = record["notes"].index(old)
    if section:
        reason = reason or f"{texts.NO_LONGER_HOLDS.say(writer.language)} {record['reason']}"
        written = correct.correct(writer, old, reason[:_LONGEST_REASON], see=new, heading=section)
        record["corrected"] = {
            "side": side,
            "section": section,
            "notice": writer.id,
            "before": versions.id_of(before.data),
            "after": written["sha256"],
        }
    else:
        supersede.retire(writer, old, new, reason or record["reason"])
        record["retired"] = side
        if not before.header.texts("superseded_by"):
            record["before"] = {
                "status": before.header.text("status"),
                "blank_line": before.body.startswith("\n"),
            }
    if others:
        record["handed_over"] = rivals.hand_over(writer, others, old, new, record["id"])


def _contradicted_section(loser: Note, winner: Note) -> str:
    stake = sections.stake(loser, winner)
    if stake["sections"] and not stake["contradicted"]:
        raise Refused(
            at_desk.WHICH_SECTION.instead_of(
                f"{loser.path} has several sections, and it is not clear which one is wrong",
                path=loser.path,
            ),
            "Give --heading to correct one, or --whole to retire the whole note.",
        )
    return stake["contradicted"]


def _reject_rule(writer: Writer, item: queue.QueueItem) -> Decided:
    """The note stays, with its other triggers."""
    (path,) = item["notes"]
    if rules.stored(writer.vault)[path]["is_vouched"]:
        raise Refused(
            at_desk.RULE_ALREADY.instead_of(
                f"{path} is a rule already, and only what an agent added to it is waiting",
                path=path,
            ),
            "That is not passed on. Delete it in an editor, or bring back an earlier version.",
        )
    others = when.of(names.read_note(writer.vault, path)).entries
    set_key(writer, path, when.KEY, triggers.as_value(others))
    return {"id": item["id"], "state": "rejected", "notes": [path]}


def _no_longer_holds(writer: Writer, item: queue.QueueItem, reason: str) -> Decided:
    (path,) = item["notes"]
    before = names.read_note(writer.vault, path)
    said = f"{texts.NO_LONGER_HOLDS.say(writer.language)} {reason}"
    after = correct.correct(writer, path, said[:_LONGEST_REASON])["sha256"]
    check = history.record_check(writer, before, after, item["reason"], reason, holds=False)
    return Decided(
        id=item["id"], state="corrected", notes=[path], decision=check, decision_reason=reason
    )


def _recheck(writer: Writer, item: queue.QueueItem, reason: str, seen: str) -> Decided:
    (path,) = item["notes"]
    before = names.read_note(writer.vault, path)
    if item["kind"] == "due":
        recheck.check_not_lost(index.note_set(writer.vault), path)
    written = recheck.renew(writer, path, seen=seen)
    check = history.record_check(writer, before, written["sha256"], item["reason"], reason)
    result: Decided = {
        "path": path,
        "sha256": written["sha256"],
        "changed": written["changed"],
        "confirmed": written["confirmed"],
        "warnings": written.get("warnings", []),
        "id": item["id"],
        "state": "rechecked",
        "notes": [path],
        "decision": check,
        "decision_reason": reason,
    }
    return result
