"""Projects: where was I? Every statement is shown with its status and its evidence."""

import time
from http import HTTPStatus
from typing import NamedTuple

from starlette.responses import Response

from radar_hooks.core.errors import Changed
from radar_hooks.core.texts import at_desk
from radar_hooks.core.texts import projects as labels
from radar_hooks.faces.desk import addresses
from radar_hooks.faces.desk.routes import get, post
from radar_hooks.faces.desk.texts import projects as texts
from radar_hooks.faces.desk.visit import Visit
from radar_hooks.handover.projects import confirm as confirming
from radar_hooks.handover.projects import resume_point, rows, standing
from radar_hooks.handover.projects.collectors import pages
from radar_hooks.handover.projects.records import ShownStatement
from radar_hooks.handover.projects.shared import clocks
from radar_hooks.handover.projects.standing import Standing
from radar_hooks.vault.markdown import dates

_KINDS = {
    "checkpoint": labels.CHECKPOINT,
    "automatic": texts.AUTOMATIC,
    "next": labels.NEXT_STEP,
    "task": labels.TASK,
    "workstream": labels.WORKSTREAM,
    "decision": labels.DECISION,
    "proposal": texts.PROPOSAL,
    "blocker": labels.BLOCKER,
    "question": labels.OPEN_QUESTION,
    "work": labels.WORK,
    "chat": labels.CHAT,
}


class Evidence(NamedTuple):
    name: str
    address: str = ""  # where the desk shows it


def show(visit: Visit) -> Response:
    found = visit.look(standing.look)
    shared = {
        "labels": labels,
        "unreadable": found["unreadable"],
        "evidence_of": _evidence,
        "is_ahead": _is_ahead,
        "telling_state": rows.telling_state,
    }
    wanted = visit.query("id")
    if not wanted:
        return visit.render("projects.html", texts, projects=found["projects"], **shared)
    project = _with_id(found["projects"], wanted)
    if not project:
        return visit.render("projects_missing.html", texts, HTTPStatus.NOT_FOUND, **shared)
    point = project["point"]
    main = rows.rows(point, visit.language)
    main_ids = {row.statement["id"] for row in main}
    others = []
    for statement in point["statements"]:
        if statement["id"] not in main_ids:
            label = _KINDS.get(statement["kind"], texts.STATEMENT)
            others.append(rows.Row(visit.say(label), statement))
    return visit.render(
        "projects_one.html",
        texts,
        project=project,
        rows=main,
        others=others,
        most=resume_point.MOST_STATEMENTS,
        **shared,
    )


def confirm(visit: Visit) -> Response:
    """A statement's id is made from its words and its source, so it serves as its version."""
    target = visit.field("statement")
    for project in visit.look(standing.look)["projects"]:
        if target in project["confirmable"]:
            visit.perform(confirming.confirm, target=target)
            said = {one["id"]: one["text"] for one in project["point"]["statements"]}
            return visit.done(visit.say(texts.CONFIRMED, text=said[target]))
    raise Changed(
        at_desk.STATEMENT_CHANGED.instead_of(
            "that statement is no longer waiting for a confirmation"
        )
    )


def take_back(visit: Visit) -> Response:
    target = visit.field("statement")
    for project in visit.look(standing.look)["projects"]:
        point = project["point"]
        if target in point["vouched"]:
            visit.perform(confirming.take_back, target=target)
            said = {one["id"]: one["text"] for one in point["statements"]}
            return visit.done(visit.say(texts.TAKEN_BACK, text=said[target]))
    raise Changed(
        at_desk.STATEMENT_CHANGED.instead_of("that statement no longer has a confirmation")
    )


def _with_id(projects: list[Standing], wanted: str) -> Standing | None:
    for project in projects:
        if wanted in (project["point"]["id"], *project["point"]["earlier_ids"]):
            return project
    return None


def _evidence(statement: ShownStatement) -> Evidence:
    reference = rows.short_reference(statement)
    if statement["source_type"] == "board":
        card_id = reference.rpartition("^")[2]
        return Evidence(card_id, addresses.url("/board", card=card_id))
    if statement["source_type"] == "vault":
        path, line = pages.place_of(reference)
        return Evidence(reference, addresses.note(path, line=line))
    return Evidence(reference)


def _is_ahead(at: str) -> bool:
    return clocks.is_ahead(dates.moment(at) or 0, time.time())


ROUTES = [
    get("/projects", show),
    post("/projects/confirm", confirm),
    post("/projects/take-back", take_back),
]
