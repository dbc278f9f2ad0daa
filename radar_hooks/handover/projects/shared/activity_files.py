"""Find and read the machines' activity records in the vault."""

import contextlib
import os
import re
from typing import NamedTuple

from radar_hooks.core.errors import Refused, cause
from radar_hooks.core.git import git, remotes
from radar_hooks.core.store import inputs, kinds, local
from radar_hooks.core.store.cache import Cache
from radar_hooks.handover.projects import identity
from radar_hooks.handover.projects.records import Activity, ProjectName
from radar_hooks.handover.projects.shared import activity, unite
from radar_hooks.handover.projects.shared.activity import FOLDER
from radar_hooks.vault.files import listing
from radar_hooks.vault.marker import Vault

_FOLDER_KEY = re.compile(r"[0-9a-f]{16}")


class _Problem(NamedTuple):
    key: str  # of the project's folder
    message: str


class Found(NamedTuple):
    records: list[Activity]
    unreadable: list[str]


def read(vault: Vault) -> Found:
    """Read the records of all projects."""
    records, problems = _read_folders(vault, _keys(vault))
    return Found(records, [problem.message for problem in problems])


def around(vault: Vault, own: Activity) -> Found:
    """Read one project's records, united with `own`, which holds this machine's last session.

    The other projects' folders are read only if this project may have had another id.
    """
    project_id = own["project"]["id"]
    keys = _keys(vault)
    ids = _project_ids(vault, keys)
    namesakes = [key for key in keys if _may_hold(key, ids.get(key, ""), project_id)]
    records, problems = _read_folders(vault, namesakes)
    earlier_keys = _linked_keys([own, *records]).intersection(keys).difference(namesakes)
    if identity.rank(project_id) < identity.REMOTE or earlier_keys:
        records, problems = _read_folders(vault, _keys(vault))

    records = unite.united(_with_session(records, own))
    wanted = unite.id_among(records, own)
    records = [record for record in records if record["project"]["id"] == wanted]
    our_keys = {local.key(record.get("was", wanted)) for record in records} | earlier_keys
    our_keys.update(key for key in namesakes if remotes.canonical(ids.get(key, "")) == wanted)
    return Found(records, [problem.message for problem in problems if problem.key in our_keys])


def project_named(vault: Vault, name: str) -> ProjectName:
    """Find a project by its remote's URL, or by a name or id that some machine has published."""
    remote = git.normal_remote(name)
    if remote:
        return {"id": remote, "name": remote.rpartition("/")[2]}
    for record in read(vault).records:
        project = record["project"]
        if name.lower() in (project["id"], project["name"].lower()):
            return {"id": project["id"], "name": project["name"]}
    raise Refused(
        f"there is no project {name!r}",
        "Give its remote's URL, or `sync` it from a machine that has it.",
    )


def _with_session(records: list[Activity], own: Activity) -> list[Activity]:
    """Nobody has looked at the project's folder, so what was published about it stands."""
    observation = own.copy()
    observation["unread_sources"] = list(activity.SOURCES_IN_FOLDER)
    published = activity.last_published(records, own)
    if published:
        observation["unreadable"] = published["unreadable"]
    return activity.with_observation(records, observation)


def _may_hold(key: str, id_in_folder: str, project_id: str) -> bool:
    # Every spelling of a remote ends in the repository's name.
    return key == local.key(project_id) or _last_word(id_in_folder) == _last_word(project_id)


def _last_word(project_id: str) -> str:
    return remotes.canonical(project_id).rpartition("/")[2]


def _linked_keys(records: list[Activity]) -> set[str]:
    keys: set[str] = set()
    for record in records:
        keys.update(local.key(linked) for linked in identity.links(record["project"]).values())
    return keys


def _keys(vault: Vault) -> list[str]:
    return [key for key in inputs.names(vault.path(FOLDER)) if _FOLDER_KEY.fullmatch(key)]


def _read_folders(vault: Vault, keys: list[str]) -> tuple[list[Activity], list[_Problem]]:
    records = []
    problems = []
    for key in keys:
        try:
            names = inputs.names(vault.path(f"{FOLDER}/{key}"))
        except OSError as error:
            problems.append(_Problem(key, f"{FOLDER}/{key}/: {cause(error)}"))
            continue
        for name in names:
            path = f"{FOLDER}/{key}/{name}"
            if name.endswith(".json.icloud"):
                problems.append(_Problem(key, f"{path}: iCloud has not downloaded it"))
            elif _is_record(name):
                try:
                    records.append(activity.parse(inputs.read_bytes(vault.path(path))))
                except (OSError, ValueError) as error:
                    problems.append(_Problem(key, f"{path}: {cause(error)}"))
    return records, problems


def _is_record(name: str) -> bool:
    if name.startswith(".") or listing.is_conflict_copy(name):
        return False
    return name.endswith(".json")


def _project_ids(vault: Vault, keys: list[str]) -> dict[str, str]:
    """Return each folder's project id. It never changes, so a folder is opened for it only once."""
    cache = Cache(kinds.PROJECT_IDS.path(vault.root))
    found = {}
    for key in keys:
        project_id = cache.find(key, "") or _project_id_in(vault.path(f"{FOLDER}/{key}"))
        if project_id:
            cache.put(key, "", project_id)
            found[key] = project_id
    cache.save(keep_unused=True)
    return found


def _project_id_in(folder: str) -> str:
    with contextlib.suppress(OSError):
        for name in filter(_is_record, inputs.names(folder)):
            inputs.note_content(os.path.join(folder, name))
            project = local.read_json(os.path.join(folder, name)).get("project")
            if isinstance(project, dict) and isinstance(project.get("id"), str):
                return str(project["id"])
    return ""
