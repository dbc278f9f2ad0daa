"""A resume point as lines of text."""

from typing import NamedTuple

from radar_hooks.core import text
from radar_hooks.core.texts import Text
from radar_hooks.core.texts import projects as texts
from radar_hooks.handover.projects import statements
from radar_hooks.handover.projects.records import ResumePoint, ShownStatement

_SHORT_HASH = 10
_LONGEST_REMARK = 300


class Row(NamedTuple):
    label: str
    statement: ShownStatement


def rows(point: ResumePoint, language: str = "en") -> list[Row]:
    """Return each statement that is worth showing once, with its label."""
    parts = _parts(point)
    with_own_row = [statement for label, statement in parts if label is not texts.LAST_ACTIVITY]
    found: list[Row] = []
    for label, statement in parts:
        if label is texts.LAST_ACTIVITY and statement in with_own_row:
            continue
        if all(statement != row.statement for row in found):
            found.append(Row(label.say(language), statement))
    return found


def _parts(point: ResumePoint) -> list[tuple[Text, ShownStatement]]:
    parts = [
        (texts.CHECKPOINT, point["checkpoint"]),
        (texts.CHAT_STEP, point["chat_step"]),  # it would have lapsed if it were the older one
        (texts.NEXT_STEP, point["next_step"]),
        (texts.PAGE_STEP, point["page_step"]),
        (texts.LAST_ACTIVITY, point["last_activity"]),
        (texts.TASK, point["task"]),
        (texts.BLOCKER, point["blocker"]),
        (texts.BLOCKER, point["failed_order"]),
        (texts.DECISION, point["decision"]),
        (texts.OPEN_QUESTION, point["open_question"]),
        (texts.WORKSTREAM, point["workstream"]),
    ]
    parts += [(texts.WORK, work) for work in (*point["uncommitted"], *point["unpushed"])]
    parts.append((texts.CHAT, point["chat"]))
    parts += [(texts.CONFLICT, conflict) for conflict in point["conflicts"]]
    return [(label, statement) for label, statement in parts if statement]


def short_reference(statement: ShownStatement) -> str:
    """Return the reference without the machine and the time, which are named beside it."""
    reference = statement["reference"].removesuffix(f" at {statement['at']}")
    reference = reference.removesuffix(f" on {statement['machine']}")
    if statement["source_type"] == "git" and " " not in reference:
        return reference[:_SHORT_HASH]
    return reference


def origin(statement: ShownStatement) -> str:
    """Name the source, the machine and the time, each once."""
    source = statement["source_type"]
    reference = short_reference(statement)
    if reference != source:
        source = f"{source} {reference}"
    return ", ".join(filter(None, [source, statement["machine"], statement["at"]]))


def telling_state(statement: ShownStatement) -> str:
    """Return the state, unless the label implies it."""
    if statement["kind"] == "task":
        return statement["state"]
    if statement["kind"] in ("blocker", "question", "proposal") and statement["state"] != "open":
        return statement["state"]
    return ""


def line(label: str, statement: ShownStatement, longest: int = statements.LONGEST_TEXT) -> str:
    remarks = [telling_state(statement), origin(statement), statement["detail"]]
    remark = text.one_line("; ".join(filter(None, remarks)), _LONGEST_REMARK)
    said = text.one_line(statement["text"], longest)
    return f"{label} [{statement['status']}]: {said} ({remark})"
