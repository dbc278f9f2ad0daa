"""Blend closeness in meaning into the ranking and into the decision to speak."""

from __future__ import annotations

from tantivy import Query as Clause

from radar_hooks.base.fastjson import Json
from radar_hooks.search import prompt, ranking
from radar_hooks.search.query import Query
from radar_hooks.search.signals import Candidate

CANDIDATES = 12
_MAX_CHARS = 1000  # the model reads no more


def subject(asked: str) -> str:
    """What of a prompt is embedded: the person's own sentences first."""
    return " ".join(" ".join([text[: 4 * _MAX_CHARS] for text, _ in prompt.passages(asked)]).split())[:_MAX_CHARS]


def widened(query: Query, candidates: list[Candidate], answer: Json, conditions: list[Clause]) -> list[Candidate]:
    """With the closest sections added, and each one's similarity."""
    rows = {gist: (similarity, piece) for gist, similarity, piece in answer["sections"]}
    present = {candidate.gist for candidate in candidates}
    closest = list(rows) if conditions else list(rows)[:CANDIDATES]
    both = candidates + ranking.by_gist(query, [g for g in closest if g not in present], CANDIDATES, conditions)
    for candidate in both:
        candidate.similarity, candidate.piece = rows.get(candidate.gist, (answer["mean"], -1))
    return both
