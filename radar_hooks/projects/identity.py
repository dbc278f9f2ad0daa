"""One repository stays one project while its id grows: a folder's name, then its first commit, then its remote."""

import contextlib
import os
from collections import defaultdict
from typing import Any

from radar_hooks.base import git, git_remotes, local, worktrees
from radar_hooks.base.errors import RadarError

Json = dict[str, Any]
# The id that it was registered under, the one that it has without a remote, and its remote's
# canonical name where it was registered under another spelling.
LINKS = ("formerly", "root", "remote")
FOLDER, ROOT, REMOTE = range(3)
_LONGEST = 50_000  # commits; walking a longer history would cost a briefing its deadline


def rank(project_id: str) -> int:
    return REMOTE if "/" in project_id else ROOT if project_id.startswith("root-") else FOLDER


def current(project: Json) -> Json:
    """A registered project under the id that it publishes under now, with its links to other ids.

    An id that names a remote stays as it was registered, since machines with an older release look
    for it there. `united` joins the spellings.
    """
    top = project.get("path")
    if not top or not os.path.exists(os.path.join(top, ".git")):
        return project
    project = dict(project)
    with contextlib.suppress(RadarError):  # the git collector reports it
        registered = project["id"]
        if rank(registered) == REMOTE:
            remote = _remote(top)
            same_path = git_remotes.path_on_host(registered) == git_remotes.path_on_host(remote)
            behind_alias = git_remotes.canonical(_with_host_of(remote, registered)) == remote
            if remote != registered and (same_path or behind_alias):
                project["remote"] = remote
        else:
            now = git.identity(top)
            grew = rank(now) > rank(registered)
            if grew or (now and now != registered and git.is_false_root(top, registered)):
                project.update(id=now, formerly=registered)
        if rank(project["id"]) == REMOTE and (root := _root(top, project["id"])):
            project["root"] = root
    return project


def _with_host_of(remote: str, name: str) -> str:
    return f"{remote.partition('/')[0]}/{name.partition('/')[2]}"


def latest_id(project: Json) -> str:
    """The id that the project would be given if it were registered today."""
    return git_remotes.canonical(links(project).get("remote") or project["id"])


def _remote(top: str) -> str:
    """The clone's identity. Git is asked again only when a file that could change it has changed."""
    path = local.state_path("remotes", f"{local.key(top)}.json")
    files = (os.path.join(worktrees.shared_folder(top), "config"), git_remotes.ssh_config_path())
    signature = [str(os.stat(file).st_mtime_ns) for file in files if os.path.exists(file)]
    known = local.read_json(path)
    if known.get("signature") == signature:
        return str(known.get("remote", ""))
    remote = git.identity(top)
    with contextlib.suppress(OSError):
        local.write_json(path, {"signature": signature, "remote": remote})
    return remote


def _root(top: str, project_id: str) -> str:
    if git.is_shallow(top):
        return ""
    path = local.state_path("first-commits", f"{local.key(f'{top} {project_id}')}.json")
    if known := local.read_json(path):
        return str(known.get("root", ""))
    length = git.git(top, "rev-list", "--count", f"--max-count={_LONGEST}", "HEAD", "--")
    if not length:
        return ""
    root = git.root_of(top) if int(length) < _LONGEST else ""
    with contextlib.suppress(OSError):
        local.write_json(path, {"root": root})
    return root


def links(project: Json) -> Json:
    return {key: project[key] for key in LINKS if isinstance(project.get(key), str)}


def united(records: list[Json]) -> list[Json]:
    """The records, each under its project's latest id. One that has moved names its old id as `was`."""
    records = _under_one_spelling(records)
    for level in (ROOT, FOLDER):
        linking = defaultdict(list)
        for record in records:
            for linked in set(links(record["project"]).values()):
                linking[linked].append(record)
        moved = []
        for record in records:
            old = record["project"]["id"]
            moved.append(_moved(record, linking[old]) if rank(old) == level else record)
        records = moved
    return sorted(records, key=lambda record: "was" in record)


def _under_one_spelling(records: list[Json]) -> list[Json]:
    names = _remote_names([record["project"] for record in records])
    in_place = {
        (record["project"]["id"], record["machine"].lower())
        for record in records
        if _has_seen_git(record) and names.get(record["project"]["id"]) == record["project"]["id"]
    }
    found = []
    for record in records:
        old = record["project"]["id"]
        new = names.get(old, old)
        if new != old:
            record = _renamed(record, new, abandoned=(new, record["machine"].lower()) in in_place)
        found.append(record)
    return found


def _remote_names(projects: list[Json]) -> dict[str, str]:
    """The name under which each id of a remote is shown."""
    projects = [project for project in projects if rank(project["id"]) == REMOTE]
    names = {project["id"]: git_remotes.canonical(project["id"]) for project in projects}
    names.update(
        {project["id"]: latest_id(project) for project in projects if "remote" in links(project)}
    )
    # An alias or address means the host that has the same history at the same path.
    twins = defaultdict(set)
    for project in projects:
        name = names[project["id"]]
        if root := links(project).get("root"):
            twins[root, git_remotes.path_on_host(name)].add(name)
    better = {}
    for group in twins.values():
        private = {name for name in group if git_remotes.has_private_host(name)}
        public = group - private
        if len(public) <= 1:
            better.update(dict.fromkeys(private, min(public or private)))
    return {old: better.get(name, name) for old, name in names.items()}


def _has_seen_git(record: Json) -> bool:
    return any(one["source_type"] == "git" for one in record["seen"])


def _is_updated(record: Json) -> bool:
    """Whether its machine may still publish under the record's stored id."""
    return "was" not in record or rank(record["was"]) == REMOTE


def _renamed(record: Json, new_id: str, abandoned: bool) -> Json:
    moved = {
        **record,
        "project": {**record["project"], "id": new_id},
        "was": record["project"]["id"],
    }
    if (
        abandoned
    ):  # its machine no longer updates it, so what it saw would stay "uncommitted" for ever
        moved.update(seen=[], unreadable=[])
    return moved


def _follows(later: Json, project: Json) -> bool:
    """Registered under that id, or as the same plain folder before it had that first commit."""
    registered = later.get("formerly", "")
    return project["id"] in (
        registered,
        later.get("root") if registered == project.get("formerly") else None,
    )


def _moved(record: Json, records: list[Json]) -> Json:
    old = record["project"]["id"]
    heirs = [other for other in records if _follows(other["project"], record["project"])]
    own = [other for other in heirs if other["machine"].lower() == record["machine"].lower()]
    closest = own or heirs or [other for other in records if other["project"].get("root") == old]
    if len({other["project"]["id"] for other in closest}) != 1:
        return record  # forks share a first commit, and nothing tells which one this is
    abandoned = any(_has_seen_git(other) for other in own if _is_updated(other))
    return _renamed(record, closest[0]["project"]["id"], abandoned)


def id_among(records: list[Json], project_id: str, machine: str) -> str:
    """What this machine's project is called in the united records."""
    own = (
        r for r in records if r.get("was") == project_id and r["machine"].lower() == machine.lower()
    )
    return next((str(record["project"]["id"]) for record in own), project_id)
