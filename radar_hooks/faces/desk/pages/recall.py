"""The page Recall: try a prompt, see whether the hook helps, and mute notes."""

import datetime

from starlette.responses import Response

from radar_hooks.faces.desk import addresses
from radar_hooks.faces.desk.routes import get, post
from radar_hooks.faces.desk.texts import recall as words
from radar_hooks.faces.desk.views import recall_figures, recall_view
from radar_hooks.faces.desk.visit import Visit
from radar_hooks.knowledge.notes import mute

_PERIODS = (7, 30, 90)  # days
_MAX_LISTED = 10
_LONGEST_PROMPT = 6000  # it has to fit into the address
_FIGURES = recall_figures.KeptFigures()


def show(visit: Visit) -> Response:
    asked = visit.query("prompt").replace("\r\n", "\n")
    trial = None
    if asked.strip():
        trial = visit.look(recall_view.trial, asked)
    days = min(visit.number("days", 30), max(_PERIODS))
    figures, chart = _FIGURES.of(visit.context, days, datetime.datetime.now())
    # The noisy ones come first, since they are what a person can act on.
    noisy = figures["never_opened"]
    listed = {note["path"]: note for note in [*noisy, *figures["notes"]]}
    mutes = visit.look(recall_view.mutes, list(listed)[: 5 * _MAX_LISTED])
    return visit.render(
        "recall.html",
        words,
        asked=asked,
        longest=_LONGEST_PROMPT,
        trial=trial,
        days=days,
        periods=_PERIODS,
        figures=figures,
        chart=chart,
        often=[listed[path] for path in mutes["worth_muting"][:_MAX_LISTED]],
        muted=mutes["muted"],
        address_of=addresses.note,
    )


def mute_note(visit: Visit) -> Response:
    result = visit.perform(mute.mute, note=visit.field("path"))
    path = result["path"]
    if not result["changed"]:
        return visit.done(visit.say(words.ALREADY_MUTED, path=path))

    def undo(later: Visit) -> str:
        later.perform(mute.unmute, note=path)
        return later.say(words.UNMUTED, path=path)

    return visit.done(visit.say(words.MUTED, path=path), undo=undo)


def unmute_note(visit: Visit) -> Response:
    result = visit.perform(mute.unmute, note=visit.field("path"))
    path = result["path"]
    if not result["changed"]:
        return visit.done(visit.say(words.NOT_MUTED, path=path))

    def undo(later: Visit) -> str:
        later.perform(mute.mute, note=path)
        return later.say(words.MUTED, path=path)

    return visit.done(visit.say(words.UNMUTED, path=path), undo=undo)


ROUTES = [get("/recall", show), post("/mute", mute_note), post("/unmute", unmute_note)]
