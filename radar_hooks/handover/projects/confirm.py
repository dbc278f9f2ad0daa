"""A person vouches for a statement, or takes that back."""

from collections.abc import Sequence
from typing import NamedTuple

from radar_hooks.core.errors import Refused
from radar_hooks.core.texts import at_desk
from radar_hooks.handover.projects import merge, resume, statements
from radar_hooks.handover.projects.merge import Project
from radar_hooks.handover.projects.publish import update_activity
from radar_hooks.handover.projects.records import Activity, Confirmed
from radar_hooks.handover.projects.shared import activity_files, confirmations, unite
from radar_hooks.handover.projects.statements import Statement
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.writing.operation import operation
from radar_hooks.vault.writing.writer import Writer

_WHERE_IDS_ARE = "`radar-hooks resume --explain` shows the ids."


class _Found(NamedTuple):
    statement: Statement
    projects: list[Project]  # a note may belong to several


@operation("confirm_statement", for_people=True, action="confirm")
def confirm(writer: Writer, target: str) -> Confirmed:
    statement, projects = _find(writer.vault, target)
    if statement.kind in statements.NEVER_CONFIRMED:
        raise Refused(
            "a chat or an automatic checkpoint is never confirmed",
            "Say it yourself, with `radar-hooks checkpoint`.",
        )
    if statement.status in statements.IN_DOUBT:
        raise Refused(
            at_desk.STATEMENT_IN_DOUBT.instead_of(
                f"{target} is {statement.status}: {statement.detail}"
            ),
            "Settle that first, since a confirmation would hide it.",
        )
    for project in projects:
        if target not in project.confirmations:
            _record(writer, project, [confirmations.name(project.key_of(target), writer.id)], [])
    return {"id": target}


@operation("unconfirm_statement", for_people=True, action="take a confirmation back")
def take_back(writer: Writer, target: str) -> Confirmed:
    projects = [one for one in _find(writer.vault, target).projects if target in one.confirmations]
    if not projects:
        raise Refused(
            at_desk.NOT_OWN_CONFIRMATION.instead_of(
                f"{target} has no confirmation of its own to take back"
            ),
            "If its whole note was confirmed, give the note's name. Otherwise change its source.",
        )
    for project in projects:
        _record(writer, project, [], project.confirmations[target])
    return {"id": target}


def carry_over(writer: Writer) -> None:
    """Give release 0.1's confirmations a key, while their ids still name the right lines."""
    records = activity_files.read(writer.vault).records
    if not any(record["confirmed"] for record in records):
        return
    for project in _projects(writer.vault):
        old = [one for one in project.keys if one in project.confirmations.get(one, [])]
        if old:
            _record(
                writer, project, [confirmations.name(project.keys[one], one) for one in old], old
            )


def _projects(vault: Vault) -> list[Project]:
    records = unite.united(activity_files.read(vault).records)
    notes, _ = resume.read_notes(vault)
    projects, _ = merge.merge(vault, records, notes)
    return projects


def _find(vault: Vault, target: str) -> _Found:
    holders = [
        (one, project)
        for project in _projects(vault)
        for one in project.statements
        if one.id == target
    ]
    if not holders:
        raise Refused(
            at_desk.STATEMENT_CHANGED.instead_of(f"there is no statement {target}"), _WHERE_IDS_ARE
        )
    return _Found(holders[0][0], [project for _, project in holders])


def _record(writer: Writer, project: Project, given: Sequence[str], ended: Sequence[str]) -> None:
    def change(record: Activity) -> Activity:
        changed = record.copy()
        changed["confirmed"] = sorted({*record["confirmed"], *given})
        if ended:
            changed["taken_back"] = sorted({*record.get("taken_back", []), *ended})
        return changed

    update_activity(writer, {"id": project.id, "name": project.name}, change)
