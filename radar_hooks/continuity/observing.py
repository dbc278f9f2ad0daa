"""What this machine sees of its registered projects."""

import os
from typing import Any

from radar_hooks.base import actor, local
from radar_hooks.base.errors import RadarError, cause
from radar_hooks.continuity import (
    activity,
    chat_collector,
    git_collector,
    lineage,
    order_collector,
    projects,
    statements,
)
from radar_hooks.continuity.statements import Statement
from radar_hooks.knowledge import repositories
from radar_hooks.vault import marker

Json = dict[str, Any]


def _session_path(project: Json) -> str:
    return local.state_path("sessions", f"{local.key(project['id'])}.json")


def note_session(project: Json, machine: str, event: Json, now: float) -> None:
    """Kept on this machine first, so that a drive that is away loses nothing."""
    machine, host = actor.label(machine), event["host"]
    what = "was compacted" if event["kind"] == "compact" else "ended"
    reference = f"{host} session {event['conversation'][:8]}"
    found = [Statement("automatic", f"A session {what}", "hook", reference, *statements.AUTOMATIC, now, machine)]
    problems = []
    try:
        if event["transcript"] and (said := chat_collector.excerpt(event["transcript"])):
            found.append(Statement("chat", said, "chat", reference, *statements.AUTOMATIC, now, machine, "running"))
    except OSError as error:
        problems.append(f"the transcript of {reference}: {cause(error)}")
    local.write_json(_session_path(project), {"seen": [one.dump() for one in found], "unreadable": problems})


def _session(project: Json) -> Json:
    earlier = {"id": project.get("formerly", project["id"])}
    return local.read_json(_session_path(project)) or local.read_json(_session_path(earlier))


def session_statements(project: Json) -> list[Json]:
    return list(_session(project).get("seen", []))


def observe(root: str, settings: Json, only: str = "") -> dict[str, Json]:
    """By project id. Two checkouts of one repository make one project."""
    vault, machine = marker.reach(root), actor.label(settings["machine"])
    found: dict[str, Json] = {}
    for project in map(lineage.current, projects.registered(settings)):
        if only in ("", project["id"]):
            record = found.setdefault(project["id"], activity.empty(project, machine) | _session(project))
            record["project"] = lineage.links(project) | record["project"]
            named = {c["commit"] for r in activity.around(vault, record)[0] for c in r["checkpoints"] if _open(c)}
            _collect(project, record, sorted(named))
    return found


def _open(checkpoint: Json) -> bool:
    return bool(checkpoint.get("commit")) and checkpoint["source_type"] != "git"


def _collect(project: Json, record: Json, commits: list[str]) -> None:
    path, machine = project["path"], record["machine"]
    seen: list[Statement] = []
    if not os.path.isdir(path):
        record["unreadable"].append(f"the folder of {project['name']} on {machine}: it is gone")
    elif not project["id"].startswith("folder-") or os.path.exists(os.path.join(path, ".git")):
        try:
            seen += git_collector.collect(path, machine)
            record["known_commits"] += [name for name in commits if repositories.commit(path, name)]
        except RadarError:
            record["unreadable"].append(f"git on {machine}: it cannot read {project['name']}")
    orders = project.get("orders") or os.path.join(path, projects.ORDERS_FILE)
    if project.get("orders") or os.path.lexists(orders):
        try:
            found, problems = order_collector.collect(orders, machine)
        except (OSError, ValueError) as error:
            found, problems = [], [f"{os.path.basename(orders)}: {cause(error)}"]
        seen += found
        record["unreadable"] += [f"work orders on {machine}: {problem}" for problem in problems]
    record["seen"] += [statement.dump() for statement in seen]


def shareable(record: Json, settings: Json) -> Json:
    return {**record, "seen": [one for one in record["seen"] if one["kind"] != "chat" or settings["share_chat"]]}
