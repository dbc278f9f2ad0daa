"""Which of the ranked notes make the list."""

from __future__ import annotations

from radar_hooks.index.rank import ranking
from radar_hooks.index.rank.query import Query
from radar_hooks.index.rank.signals import Candidate

LINES = 5
_ALIKE = 0.75  # the share of terms that near-identical sections have in common
_MAX_ALIKE = 2  # a second version is worth seeing: it may differ in the one number that matters
_IDENTIFIER_LINES = 2  # how many good notes may have to make room for rare identifiers


def for_search(ranked: list[Candidate], limit: int) -> list[Candidate]:
    """Return all of them, with surplus near-identical ones last."""
    first, surplus = _sort_out_copies(ranked, limit)
    rest = ranked[len(first) + len(surplus) :]
    return first + rest + surplus


def without_copies(ranked: list[Candidate], limit: int) -> list[Candidate]:
    kept, _ = _sort_out_copies(ranked, limit)
    return kept


def with_identifiers(
    query: Query, ranked: list[Candidate], shown: list[Candidate]
) -> list[Candidate]:
    """Add one of the ranked notes for each rare identifier that no shown note holds."""
    room = max(_IDENTIFIER_LINES, LINES - len(shown))
    added: list[Candidate] = []
    # Those that the person typed come before those in pasted text.
    for word in sorted(query.identifiers, key=lambda word: (-min(1, word.count), word.sections)):
        holders = [candidate for candidate in ranked if candidate.holds(word)]
        is_covered = any(holder in shown[: LINES - 1] or holder in added for holder in holders)
        if holders and not is_covered and len(added) < room:
            added.append(holders[0])
    others = [candidate for candidate in shown if candidate not in added]
    return others[: LINES - len(added)] + added


def with_successors(query: Query, chosen: list[Candidate], limit: int) -> list[Candidate]:
    """Put the end of its chain before each superseded note, even if that does not match."""
    by_path = {candidate.path: candidate for candidate in chosen}
    ordered: dict[str, Candidate] = {}
    for candidate in chosen[:limit]:
        path = query.index.relations.get(candidate.path, {}).get("successor")
        if path and path not in ordered:
            successor = by_path.get(path) or ranking.best_section(query, path)
            if successor:
                successor.reason = f"supersedes {candidate.path}"
                ordered[path] = successor
        ordered.setdefault(candidate.path, candidate)
    for candidate in chosen[limit:]:
        ordered.setdefault(candidate.path, candidate)
    return list(ordered.values())


def _sort_out_copies(
    ranked: list[Candidate], limit: int
) -> tuple[list[Candidate], list[Candidate]]:
    """Return up to `limit` sections, and the near-identical ones that were passed over."""
    kept: list[Candidate] = []
    surplus = []
    for candidate in ranked:
        if len(kept) >= limit:
            break
        copies = [other for other in kept if _are_alike(candidate, other)]
        if len(copies) < _MAX_ALIKE:
            kept.append(candidate)
        else:
            surplus.append(candidate)
    return kept, surplus


def _are_alike(one: Candidate, other: Candidate) -> bool:
    smaller, larger = sorted([one.term_set, other.term_set], key=len)
    needed = _ALIKE * len(larger)
    return len(smaller) >= needed and len(smaller & larger) >= needed
