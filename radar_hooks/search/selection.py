"""Which of the ranked notes make the list."""

from __future__ import annotations

from radar_hooks.search import ranking
from radar_hooks.search.query import Query
from radar_hooks.search.signals import Candidate

LINES = 5
_GOOD = 0.5  # of the best score
_ALIKE = 0.75  # the share of terms that near-identical sections have in common
_TWINS = 2  # a second version is worth seeing, since it may differ in the one number that matters
_PINS = 2


def for_search(ranked: list[Candidate], limit: int) -> list[Candidate]:
    """All of them, with surplus near-identical ones last."""
    first, twins = _without_twins(ranked, limit)
    return (
        first
        + [candidate for candidate in ranked if candidate not in first and candidate not in twins]
        + twins
    )


def for_hook(query: Query, ranked: list[Candidate], speak: bool) -> list[Candidate]:
    """The good ones if the gate lets us speak, and in any case a note for each rare identifier of the prompt."""
    good = [
        candidate for candidate in ranked if speak and candidate.score >= _GOOD * ranked[0].score
    ]
    shown = _without_twins(good, LINES)[0]
    pins: list[Candidate] = []
    for word in sorted(query.identifiers, key=lambda word: (-min(1, word.count), word.sections)):
        holders = [candidate for candidate in ranked if candidate.matched.get(word) == 1]
        covered = any(holder in shown[: LINES - 1] or holder in pins for holder in holders)
        if holders and not covered and len(pins) < max(_PINS, LINES - len(shown)):
            pins.append(holders[0])
    return [candidate for candidate in shown if candidate not in pins][: LINES - len(pins)] + pins


def with_successors(query: Query, chosen: list[Candidate], limit: int) -> list[Candidate]:
    """Before each superseded note, the end of its chain, even if that does not match the prompt."""
    index = query.index
    ordered: dict[str, Candidate] = {}
    for candidate in chosen[:limit]:
        if (
            path := index.relations.get(candidate.path, {}).get("successor")
        ) and path not in ordered:
            for successor in [
                other for other in chosen if other.path == path
            ] or ranking.best_section(query, path):
                successor.reason = f"supersedes {candidate.path}"
                ordered[path] = successor
        ordered.setdefault(candidate.path, candidate)
    return [
        *ordered.values(),
        *(candidate for candidate in chosen[limit:] if candidate.path not in ordered),
    ]


def _without_twins(ranked: list[Candidate], limit: int) -> tuple[list[Candidate], list[Candidate]]:
    kept: list[Candidate] = []
    twins: list[Candidate] = []
    for candidate in ranked:
        if len(kept) < limit:
            surplus = sum([_alike(candidate, other) for other in kept]) >= _TWINS
            (twins if surplus else kept).append(candidate)
    return kept, twins


def _alike(one: Candidate, other: Candidate) -> bool:
    shared = len(one.term_set & other.term_set)
    return shared >= _ALIKE * max(len(one.term_set), len(other.term_set))
