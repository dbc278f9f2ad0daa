"""Inbox: read each new note beside its suggested folder, and file one or many."""

import posixpath

from starlette.responses import Response

from radar_hooks.faces.desk import addresses
from radar_hooks.faces.desk.messages import Message
from radar_hooks.faces.desk.routes import get, post
from radar_hooks.faces.desk.texts import inbox as words
from radar_hooks.faces.desk.views import inbox_view
from radar_hooks.faces.desk.visit import Visit
from radar_hooks.knowledge.notes.moves.move import MovedNotes, move_notes

_FILINGS_LISTED = 10


def show(visit: Visit) -> Response:
    page = visit.number("page")
    filings = visit.desk.messages.filings()[:_FILINGS_LISTED]
    view = visit.query("view")
    if view in ("many", "proposed") and not visit.context.is_read_only:
        inbox = visit.look(inbox_view.many_at_once, page, view == "proposed")
        return visit.render("inbox_many.html", words, inbox=inbox, filings=filings)
    inbox = visit.look(inbox_view.one_by_one, visit.query("note"), page, visit.language)
    return visit.render("inbox_one.html", words, inbox=inbox, filings=filings)


def file_one(visit: Visit) -> Response:
    folder = visit.field("folder").strip()
    if not folder:
        return _ask_again(visit, visit.say(words.NO_FOLDER))
    following = addresses.url("/inbox", note=visit.field("next"))
    return _file(visit, {visit.field("note"): folder}, following)


def file_many(visit: Visit) -> Response:
    chosen = visit.fields("note")
    if not chosen:
        return _ask_again(visit, visit.say(words.NONE_CHOSEN))
    for_all = visit.field("folder").strip()
    folders = {path: for_all or visit.field(f"folder:{path}").strip() for path in chosen}
    folders = {path: folder for path, folder in folders.items() if folder}
    if not folders:
        return _ask_again(visit, visit.say(words.NO_FOLDER))
    if len(folders) < len(chosen):
        visit.warnings.append(visit.say(words.LEFT, count=len(chosen) - len(folders)))
    return _file(visit, folders, visit.address)


def _ask_again(visit: Visit, text: str) -> Response:
    return visit.tell(Message(text, "warn", form=visit.form))


def _file(visit: Visit, folders: dict[str, str], to: str) -> Response:
    shown = visit.shown
    versions = {path: shown.get(path, "") for path in folders}
    destinations = ["." if folder == "/" else folder for folder in folders.values()]
    result = visit.expecting(versions).perform(move_notes, list(folders), destinations, True)
    moved = [note for note in result["moved"] if note["changed"]]
    if not moved:
        return _ask_again(visit, visit.say(words.THERE_ALREADY))

    def undo(later: Visit) -> str:
        careful = later.expecting({note["path"]: note["sha256"] for note in moved})
        paths = [note["path"] for note in moved]
        back = careful.perform(move_notes, paths, [note["from"] for note in moved], True)
        return _with_links(later, later.say(words.PUT_BACK, count=len(moved)), back)

    places = {posixpath.dirname(note["path"]) for note in moved}
    if len(moved) == 1:
        text = visit.say(words.FILED_ONE, path=moved[0]["path"])
    elif len(places) == 1:
        text = visit.say(words.FILED_TOGETHER, count=len(moved), folder=places.pop())
    else:
        text = visit.say(words.FILED_APART, count=len(moved), folders=len(places))
    message = visit.success(_with_links(visit, text, result), undo)
    message.filed = [(note["from"], note["path"]) for note in moved]
    return visit.tell(message, to)


def _with_links(visit: Visit, text: str, result: MovedNotes) -> str:
    count = sum(note["links"] for note in result["updated"])
    if not count:
        return text
    return f"{text} {visit.say(words.LINKS_UPDATED, count=count)}"


ROUTES = [get("/inbox", show), post("/inbox/file", file_one), post("/inbox/file-many", file_many)]
