"""A project's resume point, and how projects are ranked."""

from typing import Any

from radar_hooks.base import text
from radar_hooks.continuity.merging import Project
from radar_hooks.continuity.statements import Statement
from radar_hooks.vault import dates

Json = dict[str, Any]
# Each part of a point with its English and German label.
PARTS = {
    "checkpoint": ("Checkpoint", "Checkpoint"),
    "next_step": ("Next step", "Nächster Schritt"),
    "last_activity": ("Last activity", "Letzte Aktivität"),
    "task": ("Task", "Aufgabe"),
    "blocker": ("Blocker", "Blockade"),
    "decision": ("Decision", "Entscheidung"),
    "open_question": ("Open question", "Offene Frage"),
    "workstream": ("Workstream", "Arbeitsstrang"),
    "work": ("Unshared work", "Nicht geteilte Arbeit"),
    "chat": ("Last chat", "Letzter Chat"),
}
_HALF_LIFE = 3 * 86_400


def of(project: Project, found: list[Statement], now: float | None, idle_minutes: int, current: bool = False) -> Json:
    """`found` is newest first. Without `now`, the point holds for all time and nothing is called stale."""
    last = next((one for one in found if one.kind != "next"), None)
    if now and last and now - last.at > idle_minutes * 60:
        for one in found:
            if one.state == "running" and one.status != "conflicted":
                one.status, one.detail = "stale", f"was in progress; no activity since {dates.spoken(last.at)}"

    def newest(kind: str, *states: str) -> Statement | None:
        return next((one for one in found if one.kind == kind and (not states or one.state in states)), None)

    checkpoint = newest("checkpoint")
    # A checkpoint's next step lapses with the checkpoint.
    steps = (
        s for s in found if s.kind == "next" and (s.source_type == "vault" or (checkpoint and s.at == checkpoint.at))
    )
    parts = {
        "checkpoint": checkpoint or newest("automatic"),
        "next_step": next(steps, None),
        "last_activity": last,
        "task": newest("task", "running") or newest("task", "open"),
        "blocker": newest("blocker", "open", "failed"),
        "decision": _latest_decision(found),
        "open_question": newest("question", "open"),
        "workstream": newest("workstream"),
        "work": newest("work", "running") or newest("work"),
        "chat": newest("chat"),
    }
    conflicts = [one for one in found if one.status == "conflicted"]
    factors = {
        "recent": round(0.5 ** (max(0, now - last.at) / _HALF_LIFE), 4) if now and last else 0.0,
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


def _latest_decision(found: list[Statement]) -> Statement | None:
    """Of several on one page, the one furthest down."""
    decisions = [one for one in found if one.kind == "decision"]
    return next((one for one in reversed(decisions) if one.at == decisions[0].at), None)


def _shown(statement: Statement) -> Json:
    return {**statement.dump(), "at": dates.stamp(statement.at) if statement.at else None}


def rows(point: Json, german: bool = False) -> list[tuple[str, Json]]:
    """Label and statement of each thing worth showing, each once."""
    labelled = [(labels[german], point[name]) for name, labels in PARTS.items() if point[name]]
    labelled += [("Widerspruch" if german else "Conflict", one) for one in point["conflicts"]]
    return [row for place, row in enumerate(labelled) if all(row[1] != earlier[1] for earlier in labelled[:place])]


def line(label: str, one: Json, most: int = 2000) -> str:
    reference = (
        one["reference"][:10] if one["source_type"] == "git" and " " not in one["reference"] else one["reference"]
    )
    where = ", ".join(filter(None, [f"{one['source_type']} {reference}", one["machine"], one["at"]]))
    detail = f"; {one['detail']}" if one["detail"] else ""
    return f"{label} [{one['status']}]: {text.one_line(one['text'], most)} ({text.one_line(where + detail, 300)})"
