"""Replace or drop a source, from the page Review."""

from starlette.responses import Response

from radar_hooks.core.errors import Refused
from radar_hooks.faces.desk.routes import post
from radar_hooks.faces.desk.texts import review as texts
from radar_hooks.faces.desk.visit import Visit
from radar_hooks.knowledge.catalog import index
from radar_hooks.knowledge.notes.past.restore import restore
from radar_hooks.knowledge.review.recite import recite
from radar_hooks.knowledge.sources import parse, pin, staleness
from radar_hooks.vault.context import Context


def prepare(context: Context, reference: str, folder: str) -> list[parse.Source]:
    return pin.prepare(context.but(folder=folder or context.vault.root), [reference])


def change_source(visit: Visit) -> Response:
    cites = []
    said = texts.SOURCE_DROPPED
    if visit.field("choice") != "drop":
        reference = visit.field("to").strip()
        if not reference:
            raise Refused(visit.say(texts.NAME_A_SOURCE))
        cites = visit.look(prepare, reference, visit.field("folder"))
        said = texts.SOURCE_REPLACED
    careful = visit.expecting(visit.shown)
    result = careful.perform(recite, visit.field("note"), visit.field("source"), cites)
    if result["differs"]:
        said = texts.SOURCE_DIFFERS

    def undo(later: Visit) -> str:
        careful = later.expecting({result["path"]: result["sha256"]})
        careful.perform(restore, note=result["path"], version=result["before"])
        return later.say(texts.SOURCE_BACK)

    is_waiting = visit.look(is_stale, result["path"])
    return visit.done(visit.say(said), to="" if is_waiting else "/review", undo=undo)


def is_stale(context: Context, path: str) -> bool:
    return bool(staleness.of_note(index.note_set(context.vault), path))


ROUTES = [post("/review/source", change_source)]
