"""The answer to "where was I?": the briefing's section on this project, or on the latest."""

from __future__ import annotations

from radar_hooks.core import text
from radar_hooks.core.texts import openings
from radar_hooks.core.texts import requests as texts
from radar_hooks.hooks.briefing.basics import SEPARATOR

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.vault.context import Context

_MAX_REASON_BYTES = 300


def answer(context: Context, cwd: str, asking: str = "") -> str:
    # The front imports this module too, and has no use for these slow ones.
    from radar_hooks.handover.projects import collect, known, registry
    from radar_hooks.hooks.briefing import briefing, sections
    from radar_hooks.index.store import Index

    vault = context.vault
    language = vault.settings["language"]
    relations = Index(vault.root).relations
    opening = [_opening(vault.root, language)]
    project = known.around(context.config, cwd)
    collect.note_unended(context, project, asking)
    if project or registry.repository_around(cwd):
        found = [sections.section(context, cwd, relations)]
    else:
        found = sections.latest(context, relations)
        if found:
            opening.append(texts.LATEST.say(language))
    if not any(found):
        found = [[texts.NO_POINT.say(language)]]
    return briefing.within_budget(opening, found)


def not_read(root: str, language: str, why: str) -> str:
    """Return what the front says if the worker failed, since silence would mean "nowhere"."""
    reason = text.one_line(why, _MAX_REASON_BYTES)
    notice = texts.NOT_READ.say(language, why=reason)
    return _opening(root, language) + SEPARATOR + notice


def _opening(root: str, language: str) -> str:
    """Recall knows the briefing's opening, and the list below it, if they are pasted back."""
    return openings.BRIEFING.say(language, root=text.printable(root), count="")
