"""One repository stays one project while its id grows: a folder's name, then its first commit, then its remote."""

import contextlib
import os
from typing import Any

from radar_hooks.base import local
from radar_hooks.base.errors import RadarError
from radar_hooks.knowledge import repositories

Json = dict[str, Any]
LINKS = ("formerly", "root")  # the id that it was registered under, and the one that it has without a remote
FOLDER, ROOT, REMOTE = range(3)
_LONGEST = 50_000  # commits; walking a longer history would cost a briefing its deadline


def rank(project_id: str) -> int:
    return REMOTE if "/" in project_id else ROOT if project_id.startswith("root-") else FOLDER


def current(project: Json) -> Json:
    """A registered project under the id that it has now, with its links to other ids."""
    top = project.get("path")
    if top and os.path.exists(os.path.join(top, ".git")):
        with contextlib.suppress(RadarError):  # the git collector reports it
            if rank(project["id"]) < REMOTE and rank(now := repositories.identity(top)) > rank(project["id"]):
                project = {**project, "id": now, "formerly": project["id"]}
            if rank(project["id"]) == REMOTE and (root := _root(top, project["id"])):
                project = {**project, "root": root}
    return project


def _root(top: str, project_id: str) -> str:
    path = local.state_path("first-commits", f"{local.key(f'{top} {project_id}')}.json")
    if known := local.read_json(path):
        return str(known["root"])
    length = repositories.git(top, "rev-list", "--count", f"--max-count={_LONGEST}", "HEAD")
    if not length or os.path.exists(os.path.join(top, ".git", "shallow")):
        return ""
    first = repositories.git(top, "rev-list", "--max-parents=0", "HEAD") if int(length) < _LONGEST else ""
    root = f"root-{first.split()[-1][:12]}" if first else ""
    with contextlib.suppress(OSError):
        local.write_json(path, {"root": root})
    return root


def links(project: Json) -> Json:
    return {key: project[key] for key in LINKS if isinstance(project.get(key), str)}


def united(records: list[Json]) -> list[Json]:
    """The records, each under its project's latest id. One that has moved names its old id as `was`."""
    for level in (ROOT, FOLDER):
        records = [_moved(record, records) if rank(record["project"]["id"]) == level else record for record in records]
    return sorted(records, key=lambda record: "was" in record)


def _follows(later: Json, project: Json) -> bool:
    """Registered under that id, or as the same plain folder before it had that first commit."""
    registered = later.get("formerly", "")
    return project["id"] in (registered, later.get("root") if registered == project.get("formerly") else None)


def _moved(record: Json, records: list[Json]) -> Json:
    old = record["project"]["id"]
    heirs = [other for other in records if _follows(other["project"], record["project"])]
    own = [other for other in heirs if other["machine"].lower() == record["machine"].lower()]
    closest = own or heirs or [other for other in records if other["project"].get("root") == old]
    if len({other["project"]["id"] for other in closest}) != 1:
        return record  # forks share a first commit, and nothing tells which one this is
    moved = {**record, "project": {**record["project"], "id": closest[0]["project"]["id"]}, "was": old}
    # Its machine no longer updates it, so what it saw would stay "uncommitted" for ever.
    if any(one["source_type"] == "git" for other in own if "was" not in other for one in other["seen"]):
        moved |= {"seen": [], "unreadable": []}
    return moved


def id_among(records: list[Json], project_id: str, machine: str) -> str:
    """What this machine's project is called in the united records."""
    own = (r for r in records if r.get("was") == project_id and r["machine"].lower() == machine.lower())
    return next((str(record["project"]["id"]) for record in own), project_id)
