"""A project's resume point, and how projects are ranked."""

from typing import Any

from radar_hooks.base import text
from radar_hooks.markdown import dates
from radar_hooks.projects import clocks
from radar_hooks.projects.merge import Project
from radar_hooks.projects.statements import Statement

Json = dict[str, Any]
# Each part of a point with its English and German label.
PARTS = {
    "checkpoint": ("Checkpoint", "Checkpoint"),
    "next_step": ("Next step", "Nächster Schritt"),
    "page_step": ("Next step on the page", "Nächster Schritt laut Seite"),
    "last_activity": ("Last activity", "Letzte Aktivität"),
    "task": ("Task", "Aufgabe"),
    "blocker": ("Blocker", "Blockade"),
    "failed_order": ("Blocker", "Blockade"),
    "decision": ("Decision", "Entscheidung"),
    "open_question": ("Open question", "Offene Frage"),
    "workstream": ("Workstream", "Arbeitsstrang"),
    "work": ("Unshared work", "Nicht geteilte Arbeit"),
    "chat": ("Last chat", "Letzter Chat"),
}
_HALF_LIFE = 3 * 86_400


def of(
    project: Project,
    found: list[Statement],
    now: float | None,
    idle_minutes: int,
    current: bool = False,
) -> Json:
    """`found` is newest first. Without `now`, the point holds for all time and nothing is called stale."""
    found = clocks.in_order(found, now)
    last = next((one for one in found if one.kind != "next"), None)
    recent = 0.0
    if now and last and not clocks.is_ahead(last.at, now):
        recent = round(0.5 ** (max(0, now - last.at) / _HALF_LIFE), 4)
    if now and last and now - last.at > idle_minutes * 60:
        for one in found:
            if one.state == "running" and one.status != "conflicted":
                one.status, one.detail = (
                    "stale",
                    f"was in progress; no activity since {dates.spoken(last.at)}",
                )

    def newest(kind: str, *states: str) -> Statement | None:
        return next(
            (one for one in found if one.kind == kind and (not states or one.state in states)), None
        )

    checkpoint = clocks.latest_checkpoint(found)
    step, page_step = _next_steps(found, checkpoint, now)
    parts = {
        "checkpoint": checkpoint or newest("automatic"),
        "next_step": step,
        "page_step": page_step,
        "last_activity": last,
        "task": newest("task", "running") or newest("task", "open"),
        "blocker": newest("blocker", "open", "failed"),
        "failed_order": newest("blocker", "failed"),
        "decision": _latest_decision(found),
        "open_question": newest("question", "open") or newest("proposal", "proposed"),
        "workstream": newest("workstream"),
        "work": newest("work", "running") or newest("work"),
        "chat": newest("chat"),
    }
    conflicts = [one for one in found if one.status == "conflicted"]
    factors = {
        "recent": recent,
        "current_folder": 1.0 * current,
        "in_progress": 0.3 * any(one.state == "running" and one.kind != "chat" for one in found),
        "next_step": 0.2 * bool(parts["next_step"]),
        "needs_attention": 0.2 * bool(conflicts or parts["blocker"]),
    }
    return {
        "project": project.name,
        "id": project.id,
        **{name: _shown(part) if part else None for name, part in parts.items()},
        "conflicts": list(map(_shown, conflicts)),
        "statements": [_shown(one) for one in found if one.kind != "commit"][:100],
        "unreadable": project.unreadable,
        "score": round(sum(factors.values()), 4),
        "factors": factors,
    }


def _next_steps(
    found: list[Statement], checkpoint: Statement | None, now: float | None
) -> tuple[Statement | None, Statement | None]:
    """The next step, and the page's beside it where nothing tells which of the two is newer."""
    steps = [one for one in found if one.kind == "next"]
    page = next((one for one in steps if one.source_type == "vault"), None)
    # A checkpoint's next step lapses with the checkpoint.
    own = next(
        (
            one
            for one in steps
            if one.source_type != "vault" and checkpoint and one.at == checkpoint.at
        ),
        None,
    )
    if not own or not page:
        return own or page, None
    comparable = not clocks.is_ahead(max(page.at, own.at), now) and not own.follows
    if comparable and page.at <= own.at:
        return own, None
    if comparable and page.dated:
        return page, None
    return own, page if page.text != own.text else None


def _latest_decision(found: list[Statement]) -> Statement | None:
    """Of several on one page, the one furthest down."""
    decisions = [one for one in found if one.kind == "decision"]
    return next((one for one in reversed(decisions) if one.at == decisions[0].at), None)


def _shown(statement: Statement) -> Json:
    return {**statement.dump(), "at": dates.stamp(statement.at) if statement.at else None}


def rows(point: Json, german: bool = False) -> list[tuple[str, Json]]:
    """Label and statement of each thing worth showing, each once."""
    named = [(name, labels[german], point[name]) for name, labels in PARTS.items() if point[name]]
    named += [
        ("conflict", "Widerspruch" if german else "Conflict", one) for one in point["conflicts"]
    ]
    specific = [(label, one) for name, label, one in named if name != "last_activity"]
    shown: list[tuple[str, Json]] = []
    for name, label, one in named:
        if name == "last_activity" and (
            own := next((label for label, other in specific if other == one), "")
        ):
            one = {
                **one,
                "text": f"{'siehe' if german else 'see'} {own}",
                "state": "",
                "detail": "",
            }
        if all(one != earlier for _, earlier in shown):
            shown.append((label, one))
    return shown


def origin(one: Json) -> str:
    """Source, machine and time, each said once."""
    source, machine = one["source_type"], one["machine"]
    reference = one["reference"].removesuffix(f" at {one['at']}").removesuffix(f" on {machine}")
    if source == "git" and " " not in reference:
        reference = reference[:10]
    return ", ".join(
        filter(
            None, [source if reference == source else f"{source} {reference}", machine, one["at"]]
        )
    )


def telling_state(one: Json) -> str:
    """The state, unless the label implies it."""
    telling = one["kind"] == "task" or (
        one["kind"] in ("blocker", "question", "proposal") and one["state"] != "open"
    )
    return str(one["state"]) if telling else ""


def line(label: str, one: Json, most: int = 2000) -> str:
    about = "; ".join(filter(None, [telling_state(one), origin(one), one["detail"]]))
    return f"{label} [{one['status']}]: {text.one_line(one['text'], most)} ({text.one_line(about, 300)})"
