"""The writes: a machine's observations, a checkpoint, a person's confirmation, and a page per project."""

import json
import os
from collections.abc import Callable
from typing import Any

from radar_hooks.base import local
from radar_hooks.base.errors import RadarError, Refused
from radar_hooks.markdown import dates
from radar_hooks.projects import activity, clocks, merge, resume, resume_point, statements
from radar_hooks.projects.collectors import orders as order_collector
from radar_hooks.projects.statements import Statement
from radar_hooks.vault import names, reports
from radar_hooks.vault.operation import operation
from radar_hooks.vault.writer import Writer, line_of

Json = dict[str, Any]
_RECENT = 100  # statements of checkpoints that a briefing has to read; older ones go to a file of their own


def _update(writer: Writer, project: Json, change: Callable[[Json], Json]) -> None:
    path = activity.path_of(project["id"], writer.actor.machine)

    def rewritten(old: bytes | None) -> bytes:
        record = activity.empty(project, writer.actor.machine)
        try:
            record = activity.parse(old) if old else record
        except ValueError:
            writer.rewrite(f"{path}.damaged-{writer.id}", lambda _: old or b"", keep=False)
        record = change(record)
        if len(record["checkpoints"]) > 2 * _RECENT:
            older, record["checkpoints"] = (
                record["checkpoints"][:_RECENT],
                record["checkpoints"][_RECENT:],
            )
            writer.put(f"{path}.from-{int(older[0]['at'])}", {"checkpoints": older})
        return (json.dumps(record, indent=1, sort_keys=True) + "\n").encode()

    writer.rewrite(path, rewritten, keep=False)


@operation("publish", repeatable=True)
def publish(writer: Writer, observed: dict[str, Json], pages: bool = True) -> Json:
    added: set[str] = set()
    failures: list[RadarError | OSError] = []
    for fresh in observed.values():
        try:
            fresh = activity.parse(json.dumps({**fresh, "machine": writer.actor.machine}).encode())
        except ValueError as error:
            raise Refused(f"cannot publish that: {error}", "Send what `sync` sends.") from error

        def change(record: Json, fresh: Json = fresh) -> Json:
            added.update(
                {one["id"] for one in fresh["seen"]} - {one["id"] for one in record["seen"]}
            )
            return activity.updated(record, fresh)

        try:
            _update(writer, fresh["project"], change)
        except (RadarError, OSError) as error:
            failures.append(error)  # the other projects are published all the same
    if failures:
        raise failures[0]
    unreadable = [problem for fresh in observed.values() for problem in fresh["unreadable"]]
    return {
        "added": len(added),
        "projects": len(observed),
        "warnings": unreadable + (_write_pages(writer) if pages else []),
    }


def _page_name(project_id: str, name: str) -> str:
    return names.file_name(f"project {name}", local.key(project_id)[:6])


def _write_pages(writer: Writer) -> list[str]:
    """From published data alone and without the time of day, so that every machine writes the same bytes."""
    result = resume.all_points(writer.vault, {}, None)
    for point in result["points"]:
        rows = resume_point.rows(point, writer.vault.settings["language"] == "de")
        lines = [f"- {reports.plain(resume_point.line(label, one, 300))}" for label, one in rows]
        lines += [
            f"- {writer.say('Not read', 'Nicht gelesen')}: {reports.plain(what)}"
            for what in point["unreadable"]
        ]
        name = _page_name(point["id"], point["project"])
        try:
            reports.publish(writer, name, point["project"], lines)
            for old_id, old_name in point["earlier_ids"].items():
                if os.path.exists(
                    writer.vault.path(f"reports/{(old := _page_name(old_id, old_name))}")
                ):
                    reports.publish(
                        writer, old, old_name, [f"{writer.say('See', 'Siehe')} [{name}]({name})."]
                    )
        except Refused as error:
            result["unreadable"].append(error.message)
    return list(result["unreadable"])


@operation("checkpoint", only_adds=True, takes_text=True)
def checkpoint(
    writer: Writer, project: Json, text: str, commit: str = "", known: bool = False, next: str = ""
) -> Json:
    """`known` says that git, on the caller's machine, knows the commit."""
    source, trust = (
        ("person", statements.PERSON) if writer.actor.is_person else ("agent", statements.AGENT)
    )
    reference, machine = f"{writer.actor.name} at {dates.stamp(writer.now)}", writer.actor.machine
    said = Statement(
        "checkpoint",
        line_of(text, "checkpoint"),
        source,
        reference,
        *trust,
        writer.now,
        machine,
        commit=commit,
    )
    if known:
        merge.verify(said, commit)
    elif commit:
        said.detail = f"git does not know the commit {commit[:10]} yet"
    new = [said]
    if next:  # no commit can vouch for a plan
        new.append(
            Statement(
                "next",
                line_of(next, "next step"),
                source,
                reference,
                *trust,
                writer.now,
                machine,
                "open",
            )
        )
    published, _ = activity.around(writer.vault, activity.empty(project, machine))
    before = [statements.load(one) for record in published for one in record["checkpoints"]]
    for statement in new:
        statement.follows = clocks.dated_later(before, writer.now)

    def change(record: Json) -> Json:
        earlier = [
            one
            for one in record["checkpoints"]
            if one["id"] not in {statement.id for statement in new}
        ]
        return {**record, "checkpoints": earlier + [statement.dump() for statement in new]}

    _update(writer, project, change)
    return {**said.dump(), "at": dates.stamp(said.at), "project": project["name"]}


@operation("confirm_statement", for_people=True)
def confirm(writer: Writer, target: str) -> Json:
    writer.actor.require_person("confirm")
    for point in resume.all_points(writer.vault, {}, None)["points"]:
        if any(
            one["id"] == target and one["kind"] not in ("chat", "automatic")
            for one in point["statements"]
        ):
            project = {"id": point["id"], "name": point["project"]}
            _update(
                writer,
                project,
                lambda record: {**record, "confirmed": sorted({*record["confirmed"], target})},
            )
            return {"id": target}
    fix = "`radar-hooks resume --explain` shows the ids. A chat or an automatic checkpoint is never confirmed."
    raise Refused(f"there is no statement {target} to confirm", fix)


@operation("ingest", repeatable=True)
def ingest(writer: Writer, project: str, orders: list[Json]) -> Json:
    """Work orders from a runner that has no checkout of its own."""
    try:
        new = {
            found.reference: found.dump()
            for found in (
                order_collector.statement(order, writer.actor.machine, writer.now)
                for order in orders
            )
        }
    except ValueError as error:
        raise Refused(
            f"cannot take those work orders: {error}", "See the manual's page on hand-over."
        ) from error
    added: set[str] = set()

    def change(record: Json) -> Json:
        known = {one["reference"]: one for one in record["ingested"]}
        news = {
            name: one for name, one in new.items() if known.get(name, {}).get("id") != one["id"]
        }
        added.update(news)
        kept = [one for name, one in known.items() if name not in news]
        found = order_collector.kept([statements.load(one) for one in (*kept, *news.values())])
        return {**record, "ingested": [one.dump() for one in found]}

    _update(writer, activity.project_named(writer.vault, project), change)
    return {"added": len(added)}
