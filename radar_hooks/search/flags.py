"""Doubt about a note, worked out as it is read, so that time passing needs no reindex."""

from __future__ import annotations

import time

from radar_hooks.base.fastjson import Json
from radar_hooks.base.text import MONTHS

_WORDS = {
    "superseded": ("superseded", "abgelöst"),
    "successor": ("superseded by {}", "abgelöst durch {}"),
    "corrected": ("corrected", "korrigiert"),
    "conflicted": ("conflicted with {}", "widerspricht {}"),
    "unmerged": ("conflicted: it has merge marks", "Konflikt: enthält Merge-Markierungen"),
    "stale": ("stale: check its source {}", "stale: Quelle {} prüfen"),
    "expired": ("expired {}", "abgelaufen {}"),
    "dated": ("as of {}, check before use", "Stand {}, vor Gebrauch prüfen"),
    "undated": ("undated, check before use", "ohne Datum, vor Gebrauch prüfen"),
    "unclear": ("its date cannot be read", "Datum nicht lesbar"),
}


def _day(moment: float) -> str:
    return time.strftime("%Y-%m-%d", time.gmtime(max(0, moment)))


def _month(day: str, language: str) -> str:
    return f"{MONTHS[language][int(day[5:7]) - 1]} {day[:4]}"


def of(facts: Json, relations: Json, settings: Json, now: float) -> dict[str, str]:
    """Each flag with its wording for a hit line."""
    language = settings["language"]

    def say(key: str, detail: str = "") -> str:
        return _WORDS[key][language == "de"].format(detail)

    found = {}
    if "deprecated" in facts:
        found["superseded"] = (
            say("successor", relations["successor"])
            if "successor" in relations
            else say("superseded")
        )
    if "corrected" in facts:
        found["corrected"] = say("corrected")
    if "unmerged" in facts:
        found["conflicted"] = say("unmerged")
    if "conflicts" in relations:
        found["conflicted"] = say("conflicted", ", ".join(relations["conflicts"][:3]))
    if "stale" in relations:
        found["stale"] = say("stale", relations["stale"])
    if facts.get("expires", now + 1) <= now:
        found["expired"] = say("expired", _day(facts["expires"]))
    if facts.get("kind") == "dated":
        if "as_of" not in facts:
            found["dated"] = say("undated")
        elif facts["as_of"] < _day(now - settings["dated_days"] * 86_400):
            found["dated"] = say("dated", _month(facts["as_of"], language))
    return found


def remark(facts: Json, found: dict[str, str], language: str) -> str:
    """What stands in a hit line's brackets. A note without a kind shows its date and no verdict."""
    parts = list(found.values())
    if "as_of" in facts and "kind" not in facts:
        parts.append(_month(facts["as_of"], language))
    if "unclear" in facts and "as_of" in facts and facts.get("kind") == "dated":  # its stale_after
        parts.append(_WORDS["unclear"][language == "de"])
    return "; ".join(parts)
