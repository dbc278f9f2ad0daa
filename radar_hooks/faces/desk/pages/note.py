"""One note: read it, correct it, and compare or restore a version."""

import base64

from starlette.responses import Response

from radar_hooks.core.errors import RadarError, Refused
from radar_hooks.faces.desk import addresses
from radar_hooks.faces.desk.routes import get, post
from radar_hooks.faces.desk.texts import notes as words
from radar_hooks.faces.desk.views import note_files, note_history, note_view
from radar_hooks.faces.desk.visit import Undo, Visit
from radar_hooks.knowledge.notes import correct, set_key, triggers
from radar_hooks.knowledge.notes.past import restore
from radar_hooks.vault.writing.writer import Written


def show(visit: Visit) -> Response:
    heading = visit.query("heading")
    line = visit.number("line", 0)
    note = visit.look(note_view.view, visit.query("path"), visit.language, heading, line)
    return visit.render("note.html", words, note=note, heading=heading)


def show_version(visit: Visit) -> Response:
    found = visit.look(note_history.compare, visit.query("path"), visit.query("version"))
    return visit.render("note_version.html", words, note=found)


def show_image(visit: Visit) -> Response:
    image = visit.look(note_files.image, visit.query("note"), visit.query("name"))
    return Response(base64.b64decode(image["base64"]), media_type=image["type"])


def correct_note(visit: Visit) -> Response:
    path, before = _shown_note(visit)
    written = visit.expecting({path: before}).perform(
        correct.correct,
        path,
        visit.field("reason"),
        visit.field("see").strip(),
        visit.field("measured").strip(),
        visit.field("heading"),
    )
    for other in written.get("also_named_in", []):
        visit.warnings.append(visit.say(words.ALSO_NAMED, path=other["path"], place=other["place"]))
    said = visit.say(words.CORRECTED, path=path)
    return visit.done(said, to=addresses.note(path), undo=_way_back(visit, written, before))


def set_triggers(visit: Visit) -> Response:
    path, before = _shown_note(visit)
    entries = [] if visit.field("off") else visit.field("when").splitlines()
    careful = visit.expecting({path: before})
    written = careful.perform(set_key.set_key, path, "when", triggers.as_value(entries))
    said = visit.say(words.TRIGGERS_SET, path=path)
    return visit.done(said, to=addresses.note(path), undo=_way_back(visit, written, before))


def restore_version(visit: Visit) -> Response:
    path, before = _shown_note(visit)
    careful = visit.expecting({path: before})
    written = careful.perform(restore.restore, note=path, version=visit.field("version"))
    said = visit.say(words.RESTORED, path=path)
    return visit.done(said, to=addresses.note(path), undo=_way_back(visit, written, before))


def _shown_note(visit: Visit) -> tuple[str, str]:
    """Return the path and checksum of the note that the form was shown with."""
    if len(visit.shown) != 1:
        raise Refused("the form names no note", "Reload the page.")
    return visit.shown.popitem()


def _way_back(visit: Visit, written: Written, before: str) -> Undo | None:
    """A write that only adds to the end of a note keeps no version, and cannot be undone."""
    path = written["path"]
    try:
        version = visit.look(note_history.kept_version, path, before)
    except RadarError:  # the write stands all the same, and has to be reported as done
        return None
    if not version or not written["changed"]:
        return None

    def undo(later: Visit) -> str:
        careful = later.expecting({path: written["sha256"]})
        careful.perform(restore.restore, note=path, version=version)
        return later.say(words.UNDONE, path=path)

    return undo


ROUTES = [
    get("/note", show),
    get("/note/version", show_version),
    get("/image", show_image),
    post("/note/correct", correct_note),
    post("/note/triggers", set_triggers),
    post("/note/restore", restore_version),
]
