"""Today: what needs the person, and whether each machine and job is alive."""

from starlette.responses import Response

from radar_hooks.desk.routes import get
from radar_hooks.desk.visit import Visit
from radar_hooks.texts import desk
from radar_hooks.vault import alarms, marker


def gather(root: str) -> list[str]:
    return alarms.raised(marker.reach(root))


def show(visit: Visit) -> Response:
    return visit.render("today.html", desk, alarms=visit.look(gather))


ROUTES = [get("/", show)]
