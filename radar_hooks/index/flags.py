"""Doubt about a note, worked out as it is read, so that time passing needs no reindex."""

from __future__ import annotations

import time

from radar_hooks.core.text import MONTHS
from radar_hooks.core.texts import flags as texts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.core.settings.records import VaultSettings
    from radar_hooks.index.records import Facts, Relations

_SECONDS_PER_DAY = 86_400
_MAX_CONFLICTS = 3
_OLD_DAYS = 365
_EARLIEST = 631_152_000  # 1990; archives and package stores give files a time before it


def for_note(
    facts: Facts, relations: Relations, settings: VaultSettings, now: float
) -> dict[str, str]:
    """Return each of a note's flags with its wording for a hit line."""
    language = settings["language"]
    found = {}
    if "deprecated" in facts:
        if "successor" in relations:
            found["superseded"] = texts.SUPERSEDED_BY.say(language, path=relations["successor"])
        else:
            found["superseded"] = texts.SUPERSEDED.say(language)
    if "corrected" in facts:
        found["corrected"] = texts.CORRECTED.say(language)
    if "conflicts" in relations:
        paths = ", ".join(relations["conflicts"][:_MAX_CONFLICTS])
        found["conflicted"] = texts.CONFLICTED.say(language, paths=paths)
    elif "unmerged" in facts:
        found["conflicted"] = texts.UNMERGED.say(language)
    if "stale" in relations:
        found["stale"] = texts.STALE.say(language, source=relations["stale"])
    if "expires" in facts and facts["expires"] <= now:
        found["expired"] = texts.EXPIRED.say(language, day=_day(facts["expires"]))
    if facts.get("kind") == "dated":
        if "as_of" not in facts:
            found["dated"] = texts.UNDATED.say(language)
        elif facts["as_of"] < _day(now - settings["dated_days"] * _SECONDS_PER_DAY):
            found["dated"] = texts.DATED.say(language, month=_month(facts["as_of"], language))
    return found


def proposal(relations: Relations, language: str) -> dict[str, str]:
    """A proposal is only told. It changes no order, since nobody has decided on it."""
    if "proposed" not in relations:
        return {}
    return {"proposed": texts.PROPOSED.say(language, path=relations["proposed"])}


def remark(facts: Facts, found: dict[str, str], language: str) -> str:
    """Return what stands in a hit line's brackets."""
    parts = list(found.values())
    if "as_of" in facts:
        if "kind" not in facts:  # such a note shows its date and no verdict
            parts.append(_month(facts["as_of"], language))
        elif facts["kind"] == "dated" and "unclear" in facts:  # its stale_after cannot be read
            parts.append(texts.UNCLEAR.say(language))
    return "; ".join(parts)


def age(facts: Facts, changed: float, now: float, language: str) -> str:
    """A note that says nothing about its age shows that of its file, once that is large."""
    if "kind" in facts or "as_of" in facts:
        return ""
    if not _EARLIEST < changed < now - _OLD_DAYS * _SECONDS_PER_DAY:
        return ""
    return texts.LAST_CHANGED.say(language, month=_month(_day(changed), language))


def _day(moment: float) -> str:
    return time.strftime("%Y-%m-%d", time.gmtime(max(0, moment)))


def _month(day: str, language: str) -> str:
    year, month = day.split("-")[:2]
    return f"{MONTHS[language][int(month) - 1]} {year}"
