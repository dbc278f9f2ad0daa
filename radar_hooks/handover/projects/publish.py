"""The writes: observations, work orders, and each project's page."""

import json
import os
from collections.abc import Callable, Mapping
from typing import Any

from radar_hooks.core.errors import RadarError, Refused
from radar_hooks.core.store import kinds, local, survey
from radar_hooks.core.texts import projects as texts
from radar_hooks.handover.projects import resume, rows, statements
from radar_hooks.handover.projects.collectors.orders import kept as orders_kept
from radar_hooks.handover.projects.collectors.orders import statement as order_from_receipt
from radar_hooks.handover.projects.records import (
    Activity,
    Ingested,
    ProjectName,
    Published,
    ResumePoint,
)
from radar_hooks.handover.projects.shared import activity, activity_files
from radar_hooks.vault import reports
from radar_hooks.vault.names import names
from radar_hooks.vault.writing import uncommitted
from radar_hooks.vault.writing.operation import operation
from radar_hooks.vault.writing.writer import Writer

Sent = Mapping[str, Any]  # JSON from a caller of any release, which has yet to be checked
_RECENT_CHECKPOINTS = 100  # a briefing has to read them, so older ones go to a file of their own
_LONGEST_STATEMENT = 300


@operation("publish", repeatable=True)
def publish(writer: Writer, observed: Mapping[str, Sent], pages: bool = True) -> Published:
    added: set[str] = set()
    warnings: list[str] = []
    failures: list[RadarError | OSError] = []
    for sent in observed.values():
        observation = checked_activity(writer, sent)
        warnings += observation["unreadable"]
        try:
            added |= _publish_one(writer, observation)
        except (RadarError, OSError) as error:
            failures.append(error)  # the other projects are published all the same
    if failures:
        raise failures[0]
    if pages:
        warnings += _write_pages(writer)
    return {"added": len(added), "projects": len(observed), "warnings": warnings}


@operation("ingest", repeatable=True, refuses_secrets=True)
def ingest(writer: Writer, project: str, orders: list[dict[str, Any]]) -> Ingested:
    """Take work orders from a runner that has no checkout of its own."""
    received = {}
    for receipt in orders:
        try:
            order = order_from_receipt(receipt, writer.actor.machine, writer.now)
        except ValueError as error:
            raise Refused(
                f"cannot take those work orders: {error}", "See the manual's page on hand-over."
            ) from error
        received[order.reference] = order.dump()
    added: set[str] = set()

    def change(record: Activity) -> Activity:
        known = {one["reference"]: one for one in record["ingested"]}
        for reference, one in received.items():
            if reference not in known or known[reference]["id"] != one["id"]:
                added.add(reference)
                known.pop(reference, None)  # the latest receipt goes to the end
                known[reference] = one
        found = orders_kept([statements.load(one) for one in known.values()])
        return {**record, "ingested": [one.dump() for one in found]}

    update_activity(writer, activity_files.project_named(writer.vault, project), change)
    return {"added": len(added)}


def checked_activity(writer: Writer, sent: Sent) -> Activity:
    data = json.dumps({**sent, "machine": writer.actor.machine}).encode()
    try:
        return activity.parse(data)
    except ValueError as error:
        raise Refused(f"cannot publish that: {error}", "Send what `sync` sends.") from error


def _publish_one(writer: Writer, observation: Activity) -> set[str]:
    """Return the ids of the statements that are new."""
    added: set[str] = set()

    def change(record: Activity) -> Activity:
        known = {one["id"] for one in record["seen"]}
        added.update(one["id"] for one in observation["seen"] if one["id"] not in known)
        return activity.updated(record, observation)

    update_activity(writer, observation["project"], change)
    return added


def update_activity(
    writer: Writer, project: ProjectName, change: Callable[[Activity], Activity]
) -> None:
    path = activity.path_of(project["id"], writer.actor.machine)

    def rewritten(old: bytes | None) -> bytes:
        record = activity.empty(project, writer.actor.machine)
        if old:
            try:
                record = activity.parse(old)
            except ValueError:
                writer.rewrite(f"{path}.damaged-{writer.id}", lambda _: old, keep=False)
        record = change(record)
        if len(record["checkpoints"]) > 2 * _RECENT_CHECKPOINTS:
            older = record["checkpoints"][:_RECENT_CHECKPOINTS]
            record["checkpoints"] = record["checkpoints"][_RECENT_CHECKPOINTS:]
            writer.put(f"{path}.from-{int(older[0]['at'])}", {"checkpoints": older})
        return (json.dumps(record, indent=1, sort_keys=True) + "\n").encode()

    writer.rewrite(path, rewritten, keep=False)


def _write_pages(writer: Writer) -> list[str]:
    """Use only published data and no clock, so that every machine writes the same bytes."""
    result = resume.shared_points(reports.any_reader(writer.context).vault, None)
    warnings = result["unreadable"]
    for point in result["points"]:
        try:
            _write_page(writer, point)
        except Refused as error:
            warnings.append(error.message)
    _remove_private_pages(writer, result["points"])
    return warnings


def _remove_private_pages(writer: Writer, shared: list[ResumePoint]) -> None:
    """Remove the page of a project that has become private or scoped since it was written."""
    vault = writer.vault
    pages = {f"{reports.FOLDER}/{name}" for name in local.names(vault.path(reports.FOLDER))}
    pages = {page for page in pages if survey.in_vault(page) is kinds.PROJECT_PAGE}
    pages -= {_page_path(point["id"], point["project"]) for point in shared}
    if not pages:
        return
    for point in resume.all_points(vault)["points"]:
        page = _page_path(point["id"], point["project"])
        if page in pages and names.read_note(vault, page).generated:
            local.remove(vault.path(page))
            uncommitted.note_removal(vault, page)
            writer.touched.append(page)


def _write_page(writer: Writer, point: ResumePoint) -> None:
    language = writer.vault.settings["language"]
    lines = []
    for row in rows.rows(point, language):
        line = rows.line(row.label, row.statement, _LONGEST_STATEMENT)
        lines.append(f"- {reports.plain(line)}")
    for problem in point["unreadable"]:
        lines.append(f"- {texts.NOT_READ.say(language, what=reports.plain(problem))}")
    page = _page_path(point["id"], point["project"])
    reports.publish(writer, page, point["project"], lines)
    for old_id, old_name in point["earlier_ids"].items():
        old_page = _page_path(old_id, old_name)
        if os.path.exists(writer.vault.path(old_page)):
            reports.publish(
                writer,
                old_page,
                old_name,
                [texts.SEE_PAGE.say(language, page=os.path.basename(page))],
            )


def _page_path(project_id: str, name: str) -> str:
    file_name = names.file_name(f"project {name}", local.key(project_id)[:6])
    return kinds.PROJECT_PAGE.path(file_name.removeprefix("project-").removesuffix(".md"))
