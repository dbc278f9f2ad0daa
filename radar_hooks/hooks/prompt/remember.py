"""The line that asks for a note, or shows the note that should have prevented a correction."""

from __future__ import annotations

from radar_hooks.core import text
from radar_hooks.core.texts import openings
from radar_hooks.core.texts import requests as texts
from radar_hooks.index.language import analysis

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.hooks.prompt.lessons import Lesson
    from radar_hooks.index.rank.signals import Candidate
    from radar_hooks.index.recall import Recall
    from radar_hooks.vault.context import Context

_BEST = 5  # sections that are compared with the lesson
_MIN_WORDS = 2
_MIN_SHARE = 0.7  # of the lesson's words, weighted by rarity, in one passage of the note


def line(lesson: Lesson, recalled: dict[Context, Recall]) -> str:
    """It opens as the briefing does, by which recall knows it again if it is pasted back.

    A note that already says it becomes the first of recall's hits.
    """
    vault = next(iter(recalled)).vault
    language = vault.settings["language"]
    opening = openings.BRIEFING.say(language, root=text.printable(vault.root), count="")
    for found in recalled.values():
        known = _known_note(lesson, found)
        if known and found.put_first(known):
            wish = texts.ALREADY_NOTED
            if known.shown["facts"].get("triggered"):
                wish = texts.ALREADY_TRIGGERED
            return f"{opening} {wish.say(language)}"
    wish = texts.REMEMBER if lesson.is_requested else texts.LESSON
    return f"{opening} {wish.say(language)} {texts.HOW_TO_NOTE.say(language)}"


def _known_note(lesson: Lesson, recalled: Recall) -> Candidate | None:
    said = set(analysis.terms(" ".join(lesson.sentences)))
    words = [word for word in recalled.query.all_words if said.intersection(word.terms)]
    needed = _MIN_SHARE * sum(word.rarity for word in words)
    for candidate in recalled.ranked[:_BEST]:
        if candidate.flagged or recalled.known.is_muted(candidate):
            continue
        shared = [word for word in words if word in candidate.passage or word in candidate.in_title]
        if len(shared) >= _MIN_WORDS and sum(word.rarity for word in shared) >= needed:
            return candidate
    return None
