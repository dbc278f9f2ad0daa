"""A digested capture takes no line of a hook. The notes that were made from it do."""

from __future__ import annotations

from radar_hooks.index.rank import ranking
from radar_hooks.index.rank.query import Query
from radar_hooks.index.rank.signals import Candidate

_MAX_CARDS = 3  # for one capture


def for_captures(query: Query, chosen: list[Candidate], ranked: list[Candidate]) -> list[Candidate]:
    """Put a capture's best card in its place, and further ones after all other notes.

    A capture just leaves if one of its cards was chosen for its own words.
    """
    own = {candidate.path for candidate in chosen}
    first = []
    further = []
    for candidate in chosen:
        paths = query.index.relations.get(candidate.path, {}).get("cards")
        if paths is None:
            first.append(candidate)
        elif own.isdisjoint(paths):
            cards = _best_cards(query, candidate, paths, ranked)
            first += cards[:1]
            further += cards[1:]
    return first + further


def _best_cards(
    query: Query, capture: Candidate, paths: list[str], ranked: list[Candidate]
) -> list[Candidate]:
    """Those that match the prompt come first."""
    matching = {one.path: one for one in ranked if one.path in paths}
    cards = []
    for path in dict.fromkeys([*matching, *paths]):
        card = matching.get(path) or ranking.best_section(query, path)
        if card:
            card.reason = f"stands in for {capture.path}"
            cards.append(card)
        if len(cards) == _MAX_CARDS:
            break
    return cards
