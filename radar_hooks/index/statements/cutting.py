"""Shorten a text so that every gap shows and no negation is lost."""

from radar_hooks.core import text
from radar_hooks.index.statements import cues

ELLIPSIS = "…"
UNDER = " › "  # between what governs and what is governed
_GAP_BYTES = 5  # an ellipsis between two spaces
_LONGEST_WORD = 60  # characters; some scripts have no spaces, and are cut anywhere
_SLICE = 10
_NEGATED = 2  # words after a negation, which say what it is about


def fit(whole: str, max_bytes: int, focus: int = 0) -> str:
    """Keep the negations, and as much as fits from the character `focus` on, then before it."""
    if text.size(whole) <= max_bytes:
        return whole
    words = _words(whole)
    first = _place_of(words, focus)
    kept: set[int] = set()
    room = max_bytes - 2 * _GAP_BYTES
    negations = [place for place, word in enumerate(words) if cues.negates(word)]
    negations.sort(key=lambda place: abs(place - first))
    # The negations themselves come first. What they are about may take a third of the room.
    for reach, reserve in ((0, 0), (_NEGATED, 2 * room // 3)):
        for place in negations:
            new = set(range(place, min(len(words), place + reach + 1))) - kept
            cost = sum([text.size(words[one]) for one in new])
            if not reach:
                cost += _GAP_BYTES
            if room - cost >= reserve:
                kept |= new
                room -= cost
    for run in (range(first, len(words)), reversed(range(first))):
        for place in run:
            if place in kept:
                continue
            if text.size(words[place]) > room:
                break
            kept.add(place)
            room -= text.size(words[place])
    return _with_gaps(words, kept)


def fit_hit(title: str, snippet: str, max_bytes: int, focus: int) -> str:
    """Cut the title with what governs apart from the statement, so that both keep a share."""
    if text.size(title + snippet) <= max_bytes:
        return title + snippet
    start = 0
    for mark in (UNDER, f" {ELLIPSIS} "):
        if mark in snippet[:focus]:
            start = max(start, snippet.rindex(mark, 0, focus) + len(mark))
    head = (title + snippet[:start]).strip()
    body = snippet[start:]
    share = max(2 * max_bytes // 5, max_bytes - text.size(body) - 1)
    head = fit(head, share, focus=len(title))
    return f"{head} {fit(body, max_bytes - text.size(head) - 1, focus - start)}".strip()


def _words(whole: str) -> list[str]:
    """Split so that joining gives the text again."""
    found = []
    for word in whole.split(" "):
        if len(word) > _LONGEST_WORD:
            found += [word[start : start + _SLICE] for start in range(0, len(word), _SLICE)]
            found[-1] += " "
        else:
            found.append(word + " ")
    return found


def _place_of(words: list[str], character: int) -> int:
    for place, word in enumerate(words):
        character -= len(word)
        if character < 0:
            return place
    return 0


def _with_gaps(words: list[str], kept: set[int]) -> str:
    shown = ""
    for place, word in enumerate(words):
        if place in kept:
            shown += word
        elif not shown.rstrip().endswith(ELLIPSIS):
            shown += ELLIPSIS + " "
    return shown.strip()
