"""What this machine sees of its registered projects."""

import contextlib
import os
from collections import defaultdict
from typing import Any

from radar_hooks.base import actor, local
from radar_hooks.base import git as repositories
from radar_hooks.base import worktrees as checkouts
from radar_hooks.base.errors import RadarError, cause
from radar_hooks.base.records import Config
from radar_hooks.projects import activity, identity, registry, statements
from radar_hooks.projects.collectors import chat, git
from radar_hooks.projects.collectors import orders as order_collector
from radar_hooks.projects.statements import Statement
from radar_hooks.vault import marker

Json = dict[str, Any]
_SESSION_EVENTS = {"compact": "was compacted", "running": "was under way"}


def _session_path(project: Json) -> str:
    return local.state_path("sessions", f"{local.key(project['id'])}.json")


def note_session(project: Json, machine: str, event: Json, now: float) -> None:
    """Kept on this machine first, so that a drive that is away loses nothing."""
    machine, host = actor.label(machine), event["host"]
    what = _SESSION_EVENTS.get(event["kind"], "ended")
    reference = f"{host} session {event['conversation'][:8]}"
    found = [
        Statement(
            "automatic", f"A session {what}", "hook", reference, *statements.AUTOMATIC, now, machine
        )
    ]
    problems = []
    try:
        if event["transcript"] and (said := chat.excerpt(event["transcript"])):
            found.append(
                Statement(
                    "chat", said, "chat", reference, *statements.AUTOMATIC, now, machine, "running"
                )
            )
    except OSError as error:
        problems.append(f"the transcript of {reference}: {cause(error)}")
    local.write_json(
        _session_path(project), {"seen": [one.dump() for one in found], "unreadable": problems}
    )


def _session(project: Json) -> Json:
    earlier = {"id": project.get("formerly", project["id"])}
    return local.read_json(_session_path(project)) or local.read_json(_session_path(earlier))


def session_statements(project: Json) -> list[Json]:
    return list(_session(project).get("seen", []))


def observe(root: str, settings: Config, only: str = "") -> dict[str, Json]:
    """By project id. Two checkouts of one repository make one project."""
    vault, machine = marker.reach(root), actor.label(settings["machine"])
    by_id = defaultdict(list)
    for project in map(identity.current, registry.registered(settings)):
        by_id[identity.latest_id(project)].append(project)
    found: dict[str, Json] = {}
    clones: dict[str, list[Json]] = {}
    for latest, group in by_id.items():
        if not only or any(project["id"] == only for project in group):
            first = next((project for project in group if project["id"] == latest), group[0])
            found[first["id"]] = _record(first, group, machine)
            clones[first["id"]] = group
    awaited = _awaited_commits(activity.read(vault)[0], found)
    for project_id, record in found.items():
        read: set[str] = set()
        for project in clones[project_id]:
            # Orders come first, so that a receipt counts as newer than the change to its own file.
            _collect_orders(project, record)
            _collect_git(project, record, awaited[project_id], read)
    return found


def _record(first: Json, group: list[Json], machine: str) -> Json:
    record = activity.empty(first, machine)
    for project in {project["id"]: project for project in group}.values():
        session = _session(project)
        record["seen"] += session.get("seen", [])
        record["unreadable"] += session.get("unreadable", [])
    for project in group:
        record["project"] = identity.links(project) | record["project"]
    return record


def _awaited_commits(published: list[Json], own: dict[str, Json]) -> dict[str, list[str]]:
    """For each own project, the commits that checkpoints name and that git has yet to vouch for."""
    records = identity.united([*published, *own.values()])
    named: dict[str, set[str]] = defaultdict(set)
    shown_as = {}
    for record in records:
        project_id = record["project"]["id"]
        named[project_id].update(one["commit"] for one in record["checkpoints"] if _open(one))
        shown_as[record.get("was", project_id), record["machine"]] = project_id
    return {
        name: sorted(named[shown_as.get((name, record["machine"]), name)])
        for name, record in own.items()
    }


def _open(checkpoint: Json) -> bool:
    return bool(checkpoint.get("commit")) and checkpoint["source_type"] != "git"


def _collect_git(project: Json, record: Json, commits: list[str], read: set[str]) -> None:
    """`read` holds the clones that were read already, since a worktree may be registered as well."""
    path, name, machine = project["path"], project["name"], record["machine"]
    if not os.path.isdir(path):
        record["unreadable"].append(f"the folder of {name} on {machine}: it is gone")
        return
    if project["id"].startswith("folder-") and not os.path.exists(os.path.join(path, ".git")):
        return
    if checkouts.shared_folder(path) in read:
        return
    read.add(checkouts.shared_folder(path))
    try:
        seen, worktrees = git.collect(path, machine)
        record["known_commits"] += [
            commit for commit in commits if repositories.commit(path, commit)
        ]
        if not project["id"].startswith("folder-") and not repositories.place_of(project["id"]):
            with contextlib.suppress(OSError):
                repositories.settle(path, project["id"])
    except repositories.Distrusted as error:
        record["unreadable"].append(f"git on {machine}: it refuses to read {name}: {error.WHY}")
    except RadarError:
        record["unreadable"].append(f"git on {machine}: it cannot read {name}")
    else:
        record["seen"] += [statement.dump() for statement in seen]
        record["unreadable"] += [
            f"git on {machine}: it cannot read the worktree {one}" for one in worktrees
        ]


def _collect_orders(project: Json, record: Json) -> None:
    machine = record["machine"]
    orders = project.get("orders") or os.path.join(project["path"], registry.ORDERS_FILE)
    if not project.get("orders") and not os.path.lexists(orders):
        return
    try:
        found, problems = order_collector.collect(orders, machine)
    except (OSError, ValueError) as error:
        found, problems = [], [f"{os.path.basename(orders)}: {cause(error)}"]
    record["seen"] += [statement.dump() for statement in found]
    record["unreadable"] += [f"work orders on {machine}: {problem}" for problem in problems]


def shareable(record: Json, settings: Config) -> Json:
    return {
        **record,
        "seen": [one for one in record["seen"] if one["kind"] != "chat" or settings["share_chat"]],
    }
