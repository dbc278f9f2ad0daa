"""Where each project stands, and how projects are ranked.

`resume`, the briefing and the report pages all get their answer from `ranked`.
"""

from radar_hooks.core.store import inputs
from radar_hooks.core.texts import projects as texts
from radar_hooks.core.texts.reader import in_language
from radar_hooks.handover.projects import merge, rows
from radar_hooks.handover.projects.collectors import chat
from radar_hooks.handover.projects.merge import Project
from radar_hooks.handover.projects.records import (
    Activity,
    NoteContent,
    Resumed,
    ResumePoint,
    ShownStatement,
)
from radar_hooks.handover.projects.shared import clocks
from radar_hooks.handover.projects.statements import Statement
from radar_hooks.vault.markdown import dates
from radar_hooks.vault.marker import Vault

_HALF_LIFE = 3 * 86_400
MOST_STATEMENTS = 100
_WEIGHTS = {"current_folder": 1.0, "in_progress": 0.3, "next_step": 0.2, "needs_attention": 0.2}


def ranked(
    vault: Vault,
    records: list[Activity],
    notes: dict[str, NoteContent],
    now: float | None,
    current_id: str = "",
) -> Resumed:
    """Merge the records, the notes and the board into one point for each project, best first."""
    projects, unreadable = merge.merge(vault, records, notes)
    idle_minutes = vault.settings["idle_minutes"]
    points = [build(one, now, idle_minutes, one.has_id(current_id)) for one in projects]
    points.sort(key=lambda point: -point["score"])
    return {"points": points, "unreadable": unreadable}


def build(
    project: Project, now: float | None, idle_minutes: int, is_current: bool = False
) -> ResumePoint:
    """Return one project's point. Without `now` it holds for all time, and nothing is stale."""
    found = clocks.in_order(project.statements, now)
    last = _first([one for one in found if one.kind != "next"])
    if now and last and any(one.state == "running" for one in found):
        idle_after = last.at + idle_minutes * 60
        inputs.note_moment(idle_after)
        if now > idle_after:
            _mark_stale(found, last.at)
    checkpoint = clocks.latest_checkpoint(found)
    step, page_step = _next_steps(found, checkpoint, now)
    chat_step = _chat_step(found, checkpoint, step)
    if not step:
        step, chat_step = chat_step, None
    # That a session took place counts for the rank, but tells the reader nothing.
    telling = [one for one in found if one.kind not in ("next", "automatic")]
    blocker = _newest(found, "blocker", "open", "failed")
    question = _newest(found, "question", "open") or _newest(found, "proposal", "proposed")
    conflicts = [one for one in found if one.status == "conflicted"]
    unpushed = [one for one in found if one.kind == "work" and one.state == "open"]
    uncommitted = [one for one in found if one.kind == "work" and one.state == "running"]

    applies = {
        "current_folder": is_current,
        "in_progress": any(one.state == "running" and one.kind != "chat" for one in found),
        "next_step": bool(step),
        "needs_attention": bool(conflicts or blocker),
    }
    factors = {"recent": _recency(last, now)}
    for name, weight in _WEIGHTS.items():
        factors[name] = 0.0
        if applies[name]:
            factors[name] = weight
    point: ResumePoint = {
        "project": project.name,
        "id": project.id,
        "checkpoint": _shown(checkpoint),
        "next_step": _shown(step),
        "page_step": _shown(page_step),
        "chat_step": _shown(chat_step),
        "last_activity": _shown(_first(telling)),
        "task": _shown(_newest(found, "task", "running") or _newest(found, "task", "open")),
        "blocker": _shown(blocker),
        "failed_order": _shown(_newest(found, "blocker", "failed")),
        "decision": _shown(_latest_decision(found)),
        "open_question": _shown(question),
        "workstream": _shown(_newest(found, "workstream")),
        "work": _shown(_newest(found, "work", "running") or _newest(found, "work")),
        "uncommitted": [one.shown() for one in uncommitted],
        "unpushed": [one.shown() for one in unpushed],
        "chat": _shown(_newest(found, "chat", chat.EXCERPT)),
        "conflicts": [one.shown() for one in conflicts],
        "statements": [],
        "vouched": sorted(project.confirmations),
        "unreadable": project.unreadable,
        "score": round(sum(factors.values()), 4),
        "factors": factors,
        "names": sorted(project.names),
        "earlier_ids": project.earlier,
    }
    point["statements"] = [one.shown() for one in _listed(found, point)]
    return point


def _listed(found: list[Statement], point: ResumePoint) -> list[Statement]:
    """Return the newest statements, and the older ones that a person may need to see or act on."""
    found = [one for one in found if one.kind != "commit"]
    checkpoints = {one.machine: one.id for one in reversed(found) if one.kind == "checkpoint"}
    wanted = {*point["vouched"], *checkpoints.values()}
    wanted.update(one.id for one in found[:MOST_STATEMENTS])
    wanted.update(row.statement["id"] for row in rows.rows(point))
    return [one for one in found if one.id in wanted or one.kind == "work"]


def _first(found: list[Statement]) -> Statement | None:
    if found:
        return found[0]
    return None


def _newest(found: list[Statement], kind: str, *states: str) -> Statement | None:
    for one in found:
        if one.kind == kind and (not states or one.state in states):
            return one
    return None


def _shown(statement: Statement | None) -> ShownStatement | None:
    if statement:
        return statement.shown()
    return None


def _recency(last: Statement | None, now: float | None) -> float:
    if not now or not last or clocks.is_ahead(last.at, now):
        return 0.0
    age = max(0, now - last.at)
    return round(float(0.5 ** (age / _HALF_LIFE)), 4)


def _mark_stale(found: list[Statement], last_active: float) -> None:
    for one in found:
        if one.state == "running" and one.status != "conflicted":
            one.status = "stale"
            one.detail = in_language(texts.NO_ACTIVITY, when=dates.spoken(last_active))


def _next_steps(
    found: list[Statement], checkpoint: Statement | None, now: float | None
) -> tuple[Statement | None, Statement | None]:
    """Return the next step, and the page's beside it if nothing tells which of them is newer."""
    steps = [one for one in found if one.kind == "next"]
    page = _first([one for one in steps if one.source_type == "vault"])
    own = None
    if checkpoint:  # a checkpoint's next step lapses with the checkpoint
        from_checkpoints = [one for one in steps if one.source_type != "vault"]
        own = _first([one for one in from_checkpoints if one.at == checkpoint.at])
    if not own or not page:
        return own or page, None
    comparable = not clocks.is_ahead(max(page.at, own.at), now) and not own.follows
    if page.dated and page.at == int(own.at):  # a header holds whole seconds
        comparable = False
    if comparable and page.at <= own.at:
        return own, None
    if comparable and page.dated:
        return page, None
    if page.text == own.text:
        return own, None
    return own, page


def _chat_step(
    found: list[Statement], checkpoint: Statement | None, other: Statement | None
) -> Statement | None:
    """The step that a chat ended with lapses with a later chat, checkpoint or next step."""
    step = _newest(found, "chat", chat.STEP)
    if not step or (other and other.text.rstrip(".") == step.text.rstrip(".")):
        return None
    rivals = [_newest(found, "chat"), checkpoint]
    if other and other.dated:
        rivals.append(other)
    if any(one and one.at > step.at for one in rivals):
        return None
    return step


def _latest_decision(found: list[Statement]) -> Statement | None:
    """Return the newest decision. Among several on one page, that is the one furthest down."""
    decisions = [one for one in found if one.kind == "decision"]
    if not decisions:
        return None
    newest = [one for one in decisions if one.at == decisions[0].at]
    return newest[-1]
