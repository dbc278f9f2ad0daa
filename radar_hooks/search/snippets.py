"""Choose what to show of a section."""

from __future__ import annotations

from radar_hooks.base import text
from radar_hooks.search import analysis, signals
from radar_hooks.search.query import Query
from radar_hooks.search.signals import Candidate
from radar_hooks.search.spelling import fold_word

ELLIPSIS = "…"
_MAX_CHARS = 240
_MARGIN = 40  # characters around a matching word

# What a line is worth, beside the weight of the prompt's words in it.
_ANY_LINE = 0.01
_TITLE_LINE = 0.001  # the title is shown anyway
_HEADING_FACTOR = 0.6  # also for a line of the header
_CLOSE_FACTOR = 1.5
_CLOSEST_FACTOR = 1.6


def best_line(query: Query, candidate: Candidate) -> tuple[int, str, list[str]]:
    """Return the line's number, its text, and the lines to show after it."""
    shown = candidate.shown
    closeness = _closeness(candidate)
    best_worth = -1.0
    best_place = -1
    has_word = False
    prose_places = []
    rows = zip(shown["numbers"], shown["lines"], candidate.terms.split("\n"), strict=False)
    for place, (number, line, terms) in enumerate(rows):
        is_eligible = bool(terms)
        if candidate.quoted:
            is_eligible = place in candidate.quoted
        if not is_eligible or number in shown["notice_lines"]:
            continue
        found = signals.matches(query, terms, set(terms.split()))
        worth = (_ANY_LINE + signals.total_weight(found)) * closeness.get(place, 1)
        if line.lstrip("# ") == shown["title"]:
            worth = _TITLE_LINE
        elif line.startswith("#") or number < shown["body"]:
            worth *= _HEADING_FACTOR
        else:
            prose_places.append(place)
        if worth > best_worth:
            best_worth = worth
            best_place = place
            has_word = bool(found)
    if best_place < 0:
        return 1, shown["title"], []
    line = shown["lines"][best_place]
    if line.startswith(("# ", "##")):
        line = line.lstrip("# ")
    following: list[str] = []
    if candidate.piece >= 0 and not has_word:
        # Meaning tells which piece is close, but not which of its lines, so show as much as fits.
        for place in prose_places:
            if place > best_place and len(" ".join([line, *following])) < _MAX_CHARS:
                following.append(text.one_line(shown["lines"][place]))
    return shown["numbers"][best_place], line, following


def _closeness(candidate: Candidate) -> dict[int, float]:
    """Return a factor for each line of the piece that is closest in meaning, by its place."""
    if candidate.piece < 0:
        return {}
    from radar_hooks.search.semantic import pieces

    lines = candidate.shown["lines"]
    starts = [start for start, _ in pieces.cut(candidate.shown["title"], lines)]
    if len(starts) <= max(1, candidate.piece):  # an earlier release may have cut more pieces
        return {}
    edges = [*starts, len(lines)]
    start = edges[candidate.piece]
    end = edges[candidate.piece + 1]
    factors = dict.fromkeys(range(start, end), _CLOSE_FACTOR)
    # Pieces are cut by length, so their edges may belong to another subject.
    factors[(start + end) // 2] = _CLOSEST_FACTOR
    return factors


def shorten(query: Query, line: str) -> str:
    """Cut a long line down to the stretch that holds most of the prompt."""
    width = _MAX_CHARS
    if text.size(line) > 2 * len(line):
        width //= 2  # a hook's room is counted in bytes, and these letters take three each
    if len(line) <= width:
        return line
    folded = fold_word(line)
    spots = [(folded.find(word.terms[-1]), word.weight) for word in query.words]
    spots = [(place, weight) for place, weight in spots if place >= 0]

    def weight_from(start: int) -> float:
        end = start + width - _MARGIN
        return sum([weight for place, weight in spots if start <= place < end])

    starts = [0, *sorted(max(0, place - _MARGIN) for place, _ in spots)]
    start = min(max(starts, key=weight_from), len(line) - width)
    word_start = line.rfind(" ", 0, start) + 1
    if start - word_start <= _MARGIN:  # some scripts have no spaces
        start = word_start
    end = start + width
    snippet = line[start:end].strip()
    if start > 0:
        snippet = ELLIPSIS + snippet
    if end < len(line):
        snippet += ELLIPSIS
    return snippet


def matching_chunks(query: Query, snippet: str) -> list[str]:
    """List the snippet's runs of text that hold a word of the prompt."""
    found = set()
    for chunk in snippet.split():
        terms = analysis.note_terms(chunk)
        if signals.matches(query, " ".join(terms), set(terms)):
            found.add(chunk)
    return sorted(found)
