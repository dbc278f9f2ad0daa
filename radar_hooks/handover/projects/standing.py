"""The points of `resume`, each with what every machine has seen and what a person may confirm."""

import time
from typing import TypedDict

from radar_hooks.handover.projects import identity, resume, statements
from radar_hooks.handover.projects.records import Activity, ResumePoint, ShownStatement
from radar_hooks.handover.projects.shared import activity_files, unite
from radar_hooks.vault.context import Context

# A stale or conflicted statement needs its source mended, and a confirmation would hide that.
_UNVOUCHED = (statements.AGENT.status, statements.UNSIGNED.status)


class OnMachine(TypedDict):
    machine: str
    is_live: bool  # read just now, or else as it was last published
    commit: ShownStatement | None
    checkpoint: ShownStatement | None
    work: list[ShownStatement]


class Standing(TypedDict):
    point: ResumePoint
    machines: list[OnMachine]
    is_published: bool
    confirmable: list[str]  # statements' ids


class Standings(TypedDict):
    projects: list[Standing]
    unreadable: list[str]


def look(context: Context) -> Standings:
    """Nothing is published."""
    vault = context.vault
    own = resume.observe_here(context)
    published = activity_files.read(vault)
    known = resume.with_own(published, own)
    resumed = resume.points_of(vault, known, time.time())
    published_ids = {record["project"]["id"] for record in unite.united(published.records)}
    projects = []
    for point in resumed["points"]:
        records = [record for record in known.records if record["project"]["id"] == point["id"]]
        ids = [point["id"], *point["earlier_ids"]]
        is_published = not records or not published_ids.isdisjoint(ids)
        confirmable = []
        if is_published:  # `confirm` finds only what is in the vault
            confirmable = [one["id"] for one in point["statements"] if _needs_vouching(one)]
        observed = [own[one] for one in ids if one in own]
        projects.append(
            Standing(
                point=point,
                machines=_machines(point, records, observed),
                is_published=is_published,
                confirmable=confirmable,
            )
        )
    return {"projects": projects, "unreadable": resumed["unreadable"]}


def _needs_vouching(statement: ShownStatement) -> bool:
    return statement["status"] in _UNVOUCHED and statement["kind"] not in statements.NEVER_CONFIRMED


def _machines(
    point: ResumePoint, records: list[Activity], observed: list[Activity]
) -> list[OnMachine]:
    """A machine may have a record under an earlier id too. Its present one comes first."""
    found: dict[str, OnMachine] = {}
    for record in records:
        name = record["machine"].lower()
        said = [one for one in point["statements"] if one["machine"].lower() == name]
        commits = [
            statements.load(one).shown() for one in record["seen"] if one["kind"] == "commit"
        ]
        checkpoints = [one for one in said if one["kind"] == "checkpoint"]
        on_machine = OnMachine(
            machine=record["machine"],
            is_live=any(_has_read(one, record) for one in observed),
            commit=next(iter(commits), None),
            checkpoint=next(iter(checkpoints), None),
            work=[one for one in said if one["kind"] == "work"],
        )
        if on_machine["commit"] or on_machine["checkpoint"] or on_machine["work"]:
            found.setdefault(name, on_machine)
    return sorted(found.values(), key=lambda one: (not one["is_live"], one["machine"]))


def _has_read(observation: Activity, record: Activity) -> bool:
    return identity.same_machine(observation, record) and "git" not in observation["unread_sources"]
