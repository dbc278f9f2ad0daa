"""Today: what needs the person, and whether each machine and job is alive."""

import time
from http import HTTPStatus

from starlette.responses import Response

from radar_hooks.core.errors import BadConfig, BadIndex, Unreachable
from radar_hooks.faces.desk.messages import Message
from radar_hooks.faces.desk.routes import for_person, get, post
from radar_hooks.faces.desk.texts import common
from radar_hooks.faces.desk.texts import today as texts
from radar_hooks.faces.desk.views import today_view
from radar_hooks.faces.desk.visit import Visit
from radar_hooks.operations import maintenance


def show(visit: Visit) -> Response:
    machine = today_view.of_machine(visit.context, time.time())
    try:
        vault = visit.look(today_view.of_vault)
    except (Unreachable, BadConfig, BadIndex) as error:
        # This machine's alarms and outbox matter most when the vault is away.
        title = common.CANNOT_SHOW
        if isinstance(error, Unreachable):
            title = common.UNREACHABLE
        shown = {"machine": machine, "error": for_person(error), "title": visit.say(title)}
        return visit.render(
            "today.html", texts, HTTPStatus.SERVICE_UNAVAILABLE, vault=None, **shown
        )
    return visit.render("today.html", texts, machine=machine, vault=vault)


def deliver_outbox(visit: Visit) -> Response:
    report = maintenance.empty_outbox(visit.context)
    said = visit.say(texts.DELIVERED, count=len(report["delivered"]))
    message = Message(said, details=[*report["delivered"], *report.get("warnings", [])])
    if report["waiting"]:
        message.text += " " + visit.say(texts.STILL_WAITING, count=len(report["waiting"]))
    if report["waiting"] or report.get("warnings"):
        message.tone = "warn"
    return visit.tell(message)


ROUTES = [get("/", show), post("/outbox", deliver_outbox)]
