"""What each machine has published about a project: one file that it alone writes."""

import json
import re
from typing import Any

from radar_hooks.base import local
from radar_hooks.base.decoding import decode
from radar_hooks.base.errors import Refused, cause
from radar_hooks.continuity import lineage, statements
from radar_hooks.knowledge import repositories
from radar_hooks.vault import listing
from radar_hooks.vault.marker import Vault

Json = dict[str, Any]
FOLDER = ".radar/activity"
_LISTS = ("seen", "ingested", "checkpoints", "known_commits", "confirmed", "unreadable")


def path_of(project_id: str, machine: str) -> str:
    return f"{FOLDER}/{local.key(project_id)}/{machine.lower()}.json"


def parse(data: bytes) -> Json:
    """Raises ValueError for a damaged file."""
    try:
        record = {name: [] for name in _LISTS} | json.loads(decode(data).text)
        for values in record["seen"] + record["ingested"] + record["checkpoints"]:
            statements.load(values)
        str(record["project"]["id"] + record["project"]["name"] + record["machine"])
    except (TypeError, KeyError, AttributeError) as error:
        raise ValueError("it is not an activity record") from error
    return dict(record)


def empty(project: Json, machine: str) -> Json:
    return {name: [] for name in _LISTS} | {
        "project": {"id": project["id"], "name": project["name"], **lineage.links(project)},
        "machine": machine,
    }


def updated(record: Json, fresh: Json) -> Json:
    """What a collector could not read this time stays as it was last seen, beside the word that it could not."""
    lost = {
        kind for kind, word in (("git", "git on"), ("work_order", "work orders")) if word in str(fresh["unreadable"])
    }
    lost = {"git", "work_order"} if "the folder of" in str(fresh["unreadable"]) else lost
    lost -= {one["source_type"] for one in fresh["seen"]}
    seen = fresh["seen"] + [one for one in record["seen"] if one["source_type"] in lost]
    known = sorted({*record["known_commits"], *fresh["known_commits"]})
    return {
        **record,
        "project": fresh["project"],
        "seen": seen,
        "known_commits": known,
        "unreadable": fresh["unreadable"],
    }


def read(vault: Vault, project_id: str | None = None) -> tuple[list[Json], list[str]]:
    """The records of one project or of all, and the files that could not be read."""
    records, unreadable = [], []
    keys = [local.key(project_id)] if project_id else local.names(vault.path(FOLDER))
    for key in (key for key in keys if re.fullmatch(r"[0-9a-f]{16}", key)):
        for name in local.names(vault.path(f"{FOLDER}/{key}")):
            if name.endswith(".json") and not name.startswith(".") and not listing.is_conflict_copy(name):
                try:
                    records.append(parse(local.read_bytes(vault.path(f"{FOLDER}/{key}/{name}"))))
                except (OSError, ValueError) as error:
                    unreadable.append(f"{FOLDER}/{key}/{name}: {cause(error)}")
    return records, unreadable


def around(vault: Vault, own: Json) -> tuple[list[Json], list[str]]:
    """This machine's record, united with the others of its project. All are read only if it may have had another id."""
    project = own["project"]
    records, unreadable = read(vault, project["id"])
    earlier = {name for record in (own, *records) for name in lineage.links(record["project"]).values()}
    earlier_keys = [local.key(name) for name in earlier]
    if lineage.rank(project["id"]) < lineage.REMOTE or any(
        local.names(vault.path(f"{FOLDER}/{key}")) for key in earlier_keys
    ):
        records, problems = read(vault)
        unreadable += [problem for problem in problems if any(f"/{key}/" in problem for key in earlier_keys)]
    records = lineage.united([*records, own])
    wanted = lineage.id_among(records, project["id"], own["machine"])
    return [record for record in records if record["project"]["id"] == wanted], unreadable


def project_named(vault: Vault, name: str) -> Json:
    """By its remote's URL, or by a name or id that some machine has published."""
    if remote := repositories.normal_remote(name):
        return {"id": remote, "name": remote.rpartition("/")[2]}
    for record in read(vault)[0]:
        if name.lower() in (record["project"]["id"], record["project"]["name"].lower()):
            return {key: record["project"][key] for key in ("id", "name")}
    raise Refused(f"there is no project {name!r}", "Give its remote's URL, or `sync` it from a machine that has it.")
