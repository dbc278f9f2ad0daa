"""What each machine has published about a project: one file that it alone writes."""

import json
from typing import Any

from radar_hooks.core.decoding import decode
from radar_hooks.core.store import kinds, local
from radar_hooks.handover.projects import identity, statements
from radar_hooks.handover.projects.records import Activity, ProjectName, StoredStatement

FOLDER = kinds.ACTIVITY.folder()
_STATEMENT_LISTS = ("seen", "ingested", "checkpoints")
_WORD_LISTS = ("known_commits", "confirmed", "unreadable")
SOURCES_IN_FOLDER = ("git", "work_order")


def path_of(project_id: str, machine: str) -> str:
    return kinds.ACTIVITY.path(local.key(project_id), machine.lower())


def empty(project: ProjectName, machine: str) -> Activity:
    return {
        "project": identity.published_name(project),
        "machine": machine,
        "seen": [],
        "ingested": [],
        "checkpoints": [],
        "known_commits": [],
        "confirmed": [],
        "unreadable": [],
    }


def parse(data: bytes) -> Activity:
    """Read a record, or raise ValueError. Keys that a later release added are kept."""
    try:
        values = json.loads(decode(data).text)
        _check_and_complete(values)
    except (TypeError, KeyError, AttributeError, OverflowError, RecursionError) as error:
        raise ValueError("it is not an activity record") from error
    record: Activity = values
    _keep_written_order(record["checkpoints"])
    return record


def _check_and_complete(values: dict[str, Any]) -> None:
    for name in (*_STATEMENT_LISTS, *_WORD_LISTS):
        if not isinstance(values.setdefault(name, []), list):
            raise TypeError
    for name in _STATEMENT_LISTS:
        values[name] = [{**one, **_normalised(one)} for one in values[name]]
    words = [values["project"]["id"], values["project"]["name"], values["machine"]]
    for name in _WORD_LISTS:
        words += values[name]
    words += values.get("unread_sources", [])
    words += values.get("taken_back", [])
    if not all(isinstance(word, str) for word in words):
        raise TypeError


def _normalised(values: dict[str, Any]) -> dict[str, object]:
    statement = statements.load(values)
    return {"id": statement.id, "at": statement.at}


def _keep_written_order(checkpoints: list[StoredStatement]) -> None:
    """A machine appends its checkpoints, so their order holds whatever their dates say."""
    standing: list[StoredStatement] = []
    for one in checkpoints:
        overtaken = []
        while standing and standing[-1]["at"] > one["at"]:
            overtaken.append(standing.pop()["id"])
        if overtaken:
            one["follows"] = sorted({*one.get("follows", ()), *overtaken})
        standing.append(one)


def updated(record: Activity, observation: Activity) -> Activity:
    """Apply an observation. What could not be read this time stays as it was last seen."""
    unread = set(observation.get("unread_sources", []))
    unread -= {one["source_type"] for one in observation["seen"]}
    kept = [one for one in record["seen"] if one["source_type"] in unread]
    return {
        **record,
        "project": observation["project"],
        "seen": observation["seen"] + kept,
        "known_commits": sorted({*record["known_commits"], *observation["known_commits"]}),
        "unreadable": observation["unreadable"],
    }


def last_published(records: list[Activity], observation: Activity) -> Activity | None:
    """Return the record that the observing machine has published for the same project."""
    for record in records:
        if _is_same_file(record, observation):
            return record
    return None


def with_observation(records: list[Activity], observation: Activity) -> list[Activity]:
    """Return the records as they would be if the observation had been published."""
    others = [record for record in records if not _is_same_file(record, observation)]
    published = last_published(records, observation)
    if published:
        return [*others, updated(published, observation)]
    return [*others, observation]


def _is_same_file(one: Activity, other: Activity) -> bool:
    return one["project"]["id"] == other["project"]["id"] and identity.same_machine(one, other)
