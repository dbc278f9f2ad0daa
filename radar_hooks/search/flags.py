"""Doubt about a note, worked out as it is read."""

from __future__ import annotations

from radar_hooks.base.fastjson import Json

_WORDS = {"corrected": ("corrected", "korrigiert")}


def of(facts: Json, language: str) -> dict[str, str]:
    """Each flag with its wording for a hit line."""
    return {flag: words[language == "de"] for flag, words in _WORDS.items() if flag in facts}
