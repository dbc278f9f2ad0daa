"""Join the activity records that were published under different ids of one project."""

from collections import defaultdict

from radar_hooks.core.git import remotes
from radar_hooks.handover.projects import identity
from radar_hooks.handover.projects.identity import FOLDER, REMOTE, ROOT, links, rank
from radar_hooks.handover.projects.records import Activity, ProjectName


def united(records: list[Activity]) -> list[Activity]:
    """Put each record under its project's latest id. One that moved names its old id as `was`."""
    records = _under_one_spelling(records)
    records = _moved_up(records, ROOT)
    records = _moved_up(records, FOLDER)
    return sorted(records, key=lambda record: "was" in record)


def id_among(records: list[Activity], own: Activity) -> str:
    """Return what the project of this machine's record is called in the united records."""
    for record in records:
        if record.get("was") == own["project"]["id"] and identity.same_machine(record, own):
            return record["project"]["id"]
    return own["project"]["id"]


def _under_one_spelling(records: list[Activity]) -> list[Activity]:
    names = _remote_names([record["project"] for record in records])
    in_place = set()
    for record in records:
        project_id = record["project"]["id"]
        if _has_seen_git(record) and names.get(project_id) == project_id:
            in_place.add((project_id, record["machine"].lower()))
    found = []
    for record in records:
        old_id = record["project"]["id"]
        new_id = names.get(old_id, old_id)
        if new_id != old_id:
            abandoned = (new_id, record["machine"].lower()) in in_place
            record = _renamed(record, new_id, abandoned)
        found.append(record)
    return found


def _remote_names(projects: list[ProjectName]) -> dict[str, str]:
    """Return the name under which each id of a remote is shown."""
    projects = [project for project in projects if rank(project["id"]) == REMOTE]
    names = {project["id"]: remotes.canonical(project["id"]) for project in projects}
    for project in projects:
        if "remote" in links(project):
            names[project["id"]] = identity.latest_id(project)
    # An alias or address means the host that has the same history at the same path.
    twins = defaultdict(set)
    for project in projects:
        name = names[project["id"]]
        root = links(project).get("root")
        if root:
            twins[root, remotes.path_on_host(name)].add(name)
    better = {}
    for group in twins.values():
        private = {name for name in group if remotes.has_private_host(name)}
        public = group - private
        if len(public) <= 1:
            better.update(dict.fromkeys(private, min(public or private)))
    return {old_id: better.get(name, name) for old_id, name in names.items()}


def _moved_up(records: list[Activity], level: int) -> list[Activity]:
    """Move the records whose id has this rank to the project that links to them."""
    linking = defaultdict(list)
    for record in records:
        for linked in set(links(record["project"]).values()):
            linking[linked].append(record)
    found = []
    for record in records:
        old_id = record["project"]["id"]
        if rank(old_id) == level:
            record = _moved(record, linking[old_id])
        found.append(record)
    return found


def _moved(record: Activity, linking: list[Activity]) -> Activity:
    old_id = record["project"]["id"]
    successors = [other for other in linking if _follows(other["project"], record["project"])]
    own_successors = [other for other in successors if identity.same_machine(other, record)]
    same_root = [other for other in linking if other["project"].get("root") == old_id]
    closest = own_successors or successors or same_root
    if len({other["project"]["id"] for other in closest}) != 1:
        return record  # forks share a first commit, and nothing tells which one this is
    abandoned = any(_has_seen_git(other) for other in own_successors if _is_updated(other))
    return _renamed(record, closest[0]["project"]["id"], abandoned)


def _follows(later: ProjectName, earlier: ProjectName) -> bool:
    """Tell whether `later` was registered under the earlier id, or as the same plain folder."""
    registered = later.get("formerly", "")
    if registered == earlier["id"]:
        return True
    return registered == earlier.get("formerly") and later.get("root") == earlier["id"]


def _has_seen_git(record: Activity) -> bool:
    return any(one["source_type"] == "git" for one in record["seen"])


def _is_updated(record: Activity) -> bool:
    """Tell whether its machine may still publish under the record's stored id."""
    return "was" not in record or rank(record["was"]) == REMOTE


def _renamed(record: Activity, new_id: str, abandoned: bool) -> Activity:
    moved = record.copy()
    moved["project"] = {**record["project"], "id": new_id}
    moved["was"] = record["project"]["id"]
    if abandoned:
        # Its machine no longer updates it, so what it saw would stay "uncommitted" for ever.
        moved["seen"] = []
        moved["unreadable"] = []
    return moved
