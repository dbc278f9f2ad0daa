"""What each machine has published about a project: one file that it alone writes."""

import contextlib
import json
import os
import re
from typing import Any

from radar_hooks.base import git, git_remotes, local
from radar_hooks.base.decoding import decode
from radar_hooks.base.errors import Refused, cause
from radar_hooks.projects import identity, statements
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
        if not all(isinstance(record[name], list) for name in _LISTS):
            raise TypeError
        for name in ("seen", "ingested", "checkpoints"):
            record[name] = [_checked(values) for values in record[name]]
        words = [record["project"]["id"], record["project"]["name"], record["machine"]]
        words += record["known_commits"] + record["confirmed"] + record["unreadable"]
        if not all(isinstance(word, str) for word in words):
            raise TypeError
    except (TypeError, KeyError, AttributeError, OverflowError, RecursionError) as error:
        raise ValueError("it is not an activity record") from error
    _keep_written_order(record["checkpoints"])
    return dict(record)


def _checked(values: Json) -> Json:
    statement = statements.load(values)
    return {**values, "id": statement.id, "at": statement.at}


def _keep_written_order(checkpoints: list[Json]) -> None:
    """A machine appends its checkpoints, so their order holds even where their dates say otherwise."""
    standing: list[Json] = []
    for one in checkpoints:
        overtaken = []
        while standing and standing[-1]["at"] > one["at"]:
            overtaken.append(standing.pop()["id"])
        if overtaken:
            one["follows"] = sorted({*one.get("follows", ()), *overtaken})
        standing.append(one)


def empty(project: Json, machine: str) -> Json:
    return {name: [] for name in _LISTS} | {
        "project": {"id": project["id"], "name": project["name"], **identity.links(project)},
        "machine": machine,
    }


def updated(record: Json, fresh: Json) -> Json:
    """What a collector could not read this time stays as it was last seen, beside the word that it could not."""
    lost = {
        kind
        for kind, word in (("git", "git on"), ("work_order", "work orders"))
        if word in str(fresh["unreadable"])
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
    if project_id:
        return _read_folders(vault, [local.key(project_id)])
    return _read_folders(vault, _keys(vault))


def _keys(vault: Vault) -> list[str]:
    return [key for key in local.names(vault.path(FOLDER)) if re.fullmatch(r"[0-9a-f]{16}", key)]


def _read_folders(vault: Vault, keys: list[str]) -> tuple[list[Json], list[str]]:
    records, unreadable = [], []
    for key in keys:
        try:
            names = local.names(vault.path(f"{FOLDER}/{key}"))
        except OSError as error:
            unreadable.append(f"{FOLDER}/{key}/: {cause(error)}")
            continue
        for name in names:
            path = f"{FOLDER}/{key}/{name}"
            if name.endswith(".json.icloud"):
                unreadable.append(f"{path}: iCloud has not downloaded it")
            elif _is_record(name):
                try:
                    records.append(parse(local.read_bytes(vault.path(path))))
                except (OSError, ValueError) as error:
                    unreadable.append(f"{path}: {cause(error)}")
    return records, unreadable


def _is_record(name: str) -> bool:
    return (
        name.endswith(".json") and not name.startswith(".") and not listing.is_conflict_copy(name)
    )


def _ids(vault: Vault, keys: list[str]) -> dict[str, str]:
    """The project id of each folder. It never changes, so a folder is opened for it only once."""
    path = local.cache_path("project-ids.json")
    known = local.read_json(path)
    learned = {}
    for key in keys:
        if key not in known and (project_id := _id_in(vault.path(f"{FOLDER}/{key}"))):
            learned[key] = project_id
    if learned:
        with contextlib.suppress(OSError):
            local.write_json(path, known | learned)
    return known | learned


def _id_in(folder: str) -> str:
    with contextlib.suppress(OSError):
        for name in filter(_is_record, local.names(folder)):
            project = local.read_json(os.path.join(folder, name)).get("project")
            if isinstance(project, dict) and isinstance(project.get("id"), str):
                return str(project["id"])
    return ""


def _last_word(project_id: str) -> str:
    return git_remotes.canonical(project_id).rpartition("/")[2]


def around(vault: Vault, own: Json) -> tuple[list[Json], list[str]]:
    """This machine's record, united with the others of its project. All are read only if it may have had another id."""
    project = own["project"]
    keys = _keys(vault)
    ids = _ids(vault, keys)
    # Every spelling of a remote ends in the repository's name.
    name = _last_word(project["id"])
    namesakes = [
        key
        for key in keys
        if key == local.key(project["id"]) or _last_word(ids.get(key, "")) == name
    ]
    records, unreadable = _read_folders(vault, namesakes)
    linked = {
        local.key(one)
        for record in (own, *records)
        for one in identity.links(record["project"]).values()
    }
    earlier_keys = linked.intersection(keys).difference(namesakes)
    if identity.rank(project["id"]) < identity.REMOTE or earlier_keys:
        records, unreadable = read(vault)
    records = identity.united([*records, own])
    wanted = identity.id_among(records, project["id"], own["machine"])
    records = [record for record in records if record["project"]["id"] == wanted]
    ours = {local.key(record.get("was", wanted)) for record in records} | earlier_keys
    ours.update(key for key in namesakes if git_remotes.canonical(ids.get(key, "")) == wanted)
    return records, [
        problem for problem in unreadable if any(f"/{key}/" in problem for key in ours)
    ]


def project_named(vault: Vault, name: str) -> Json:
    """By its remote's URL, or by a name or id that some machine has published."""
    if remote := git.normal_remote(name):
        return {"id": remote, "name": remote.rpartition("/")[2]}
    for record in read(vault)[0]:
        if name.lower() in (record["project"]["id"], record["project"]["name"].lower()):
            return {key: record["project"][key] for key in ("id", "name")}
    raise Refused(
        f"there is no project {name!r}",
        "Give its remote's URL, or `sync` it from a machine that has it.",
    )
