"""Doubt about a note, worked out as it is read, so that time passing needs no reindex."""

from __future__ import annotations

import time

from radar_hooks.core import text
from radar_hooks.core.texts import flags as texts
from radar_hooks.vault import scope

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.core.settings.records import VaultSettings
    from radar_hooks.index.records import Facts, Relations
    from radar_hooks.vault.marker import Vault

_SECONDS_PER_DAY = 86_400
_MAX_CONFLICTS = 3
_MAX_NAMES = 80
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


def for_line(vault: Vault, facts: Facts, relations: Relations) -> dict[str, str]:
    """Return the flags that the caller is told now, with any proposal."""
    relations = in_scope(vault, relations).copy()
    full_name = vault.viewer.full_name
    if "successor" in relations:
        relations["successor"] = full_name(relations["successor"])
    if "proposed" in relations:
        relations["proposed"] = full_name(relations["proposed"])
    if "conflicts" in relations:
        relations["conflicts"] = [full_name(path) for path in relations["conflicts"]]
    found = for_note(facts, relations, vault.settings, time.time())
    return found | proposal(relations, vault.settings["language"])


def in_scope(vault: Vault, relations: Relations) -> Relations:
    """Leave out the notes that are kept from the caller, since a name can tell much."""
    if not relations:
        return relations
    whose = relations.get("whose", {})
    hidden = [path for path in named_by(relations) if scope.hides(vault, path, whose.get(path, {}))]
    if not hidden:
        return relations
    seen = relations.copy()
    if seen.get("successor") in hidden:
        del seen["successor"]
    if seen.get("proposed") in hidden:
        del seen["proposed"]
    conflicts = [path for path in seen.pop("conflicts", []) if path not in hidden]
    if conflicts:
        seen["conflicts"] = conflicts
    return seen


def named_by(relations: Relations) -> list[str]:
    """Return the other notes that a note's flags name."""
    paths = [relations.get("successor"), relations.get("proposed"), *relations.get("conflicts", [])]
    return [path for path in paths if path]


def proposal(relations: Relations, language: str) -> dict[str, str]:
    """A proposal is only told. It changes no order, since nobody has decided on it."""
    if "proposed" not in relations:
        return {}
    return {"proposed": texts.PROPOSED.say(language, path=relations["proposed"])}


def remark(vault: Vault, facts: Facts, found: dict[str, str]) -> str:
    """Return what stands in a hit line's brackets."""
    language = vault.settings["language"]
    parts = list(found.values())
    others = scope.other_projects(vault, facts)
    if others:
        names = text.one_line(", ".join(others), _MAX_NAMES)
        parts.insert(0, texts.OF_PROJECT.say(language, names=names))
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
    return f"{text.MONTHS[language][int(month) - 1]} {year}"
