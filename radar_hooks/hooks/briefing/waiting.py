"""The briefing's line on what awaits the person. A machine gives it once a day for each vault."""

from __future__ import annotations

import time

from radar_hooks.core import fastjson
from radar_hooks.core.store import kinds, local, updates
from radar_hooks.core.texts import session_start as texts


class Waiting:
    """`file` holds the counts that `knowledge/catalog/waiting.py` made with the index."""

    def __init__(self, root: str, file: str, language: str, now: float) -> None:
        self._told = kinds.WAITING_TOLD.path(root)
        self._day = time.strftime("%Y-%m-%d", time.localtime(now))
        self.line = ""
        if local.read_json(self._told).get("day") != self._day:
            self.line = _line(file, language, now)

    def to_store(self) -> updates.Update:
        """Return the update to store once the line is printed."""
        return self._told, "{}", fastjson.dumps({"day": self._day})


def _line(file: str, language: str, now: float) -> str:
    counts = local.read_json(file)
    try:
        decisions = int(counts["decisions"])
        old_notes = sum(moment <= now for moment in counts["old_from"])
    except (KeyError, TypeError, ValueError):
        return ""  # the next refresh mends the file
    parts = []
    if decisions == 1:
        parts.append(texts.ONE_DECISION.say(language))
    elif decisions:
        parts.append(texts.DECISIONS.say(language, count=decisions))
    if old_notes == 1:
        parts.append(texts.ONE_OLD_NOTE.say(language))
    elif old_notes:
        parts.append(texts.OLD_NOTES.say(language, count=old_notes))
    if not parts:
        return ""
    return texts.WAITING.say(language, what=", ".join(parts))
