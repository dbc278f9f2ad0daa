"""The page Notes: search, and before that the notes that changed last."""

from starlette.responses import Response

from radar_hooks.faces.desk import addresses
from radar_hooks.faces.desk.routes import get
from radar_hooks.faces.desk.texts import notes as words
from radar_hooks.faces.desk.views import note_search
from radar_hooks.faces.desk.visit import Visit

_PAGE = 20
_MOST = 200


def show(visit: Visit) -> Response:
    asked = visit.query("q")
    limit = min(visit.number("n", _PAGE), _MOST)
    if asked.strip():
        found = visit.look(note_search.hits, asked, limit)
    else:
        found = visit.look(note_search.recent)
    more = 0
    if asked.strip() and len(found["rows"]) == limit < _MOST:
        more = limit + _PAGE
    return visit.render(
        "notes.html", words, asked=asked, found=found, more=more, address_of=addresses.note
    )


ROUTES = [get("/notes", show)]
