"""Blend closeness in meaning into the ranking and into the decision to speak."""

from __future__ import annotations

from tantivy import Query as Clause

from radar_hooks.base.fastjson import Json
from radar_hooks.search import gate, prompt, ranking, selection
from radar_hooks.search.query import Query
from radar_hooks.search.signals import Candidate

# Fitted by benchmarks/fit_meaning.py.
SHARE = 0.4  # of a section's score, and more the less the words speak for it
GATE = {
    "bias": 0.22,
    "passage": 1.25,
    "title": 0.85,
    "known": 1.44,
    "size": -0.68,
    "length": -1.27,
    "meaning": 3.99,
}
THRESHOLDS = {"quiet": 0.7, "normal": 0.42, "eager": 0.12}
CANDIDATES = 12
_DOUBTED = 0.2  # how much of their weight the plain signals keep when the plain gate sees no chance
_MAX_CHARS = 1000  # the model reads no more


def subject(asked: str) -> str:
    """What of a prompt is embedded: the person's own sentences first."""
    return " ".join(
        " ".join([text[: 4 * _MAX_CHARS] for text, _ in prompt.passages(asked)]).split()
    )[:_MAX_CHARS]


def widened(
    query: Query, candidates: list[Candidate], answer: Json, conditions: list[Clause], most: int
) -> list[Candidate]:
    """With the closest sections added, and each one's similarity."""
    rows = {gist: (similarity, piece) for gist, similarity, piece in answer["sections"]}
    present = {candidate.gist for candidate in candidates}
    closest = list(rows) if conditions else list(rows)[:most]
    added = ranking.by_gist(query, [g for g in closest if g not in present], most, conditions)
    # A bare heading is close to any vague prompt.
    both = candidates + [
        one for one in added if not all(line.startswith("#") for line in one.shown["lines"])
    ]
    for candidate in both:
        similarity, candidate.piece = rows.get(candidate.gist, (answer["mean"], -1))
        candidate.signals["meaning"] = max(0.0, similarity)
    return both


def order(
    query: Query, plain: list[Candidate], candidates: list[Candidate], share: float = SHARE
) -> list[Candidate]:
    """A model knows nothing of names and codes, so a note with a rare one of the prompt keeps its `plain` place."""
    # The plain signals give their best section full marks, even if it shares one word by chance.
    by_words = (1 - share) * (_DOUBTED + (1 - _DOUBTED) * gate.chance(gate.features(query, plain)))
    ranked = ranking.order(
        candidates, {**{k: w * by_words for k, w in ranking.WEIGHTS.items()}, "meaning": share}
    )
    for candidate in ranked:
        candidate.reason = ""
    for place, holder in enumerate(plain[: selection.LINES]):
        held = [word.text for word in query.identifiers if holder.matched.get(word) == 1]
        if held and holder not in ranked[: place + 1]:
            ranked = [candidate for candidate in ranked if candidate.path != holder.path]
            place = min(place, len(ranked))
            holder.score = (
                max([candidate.score for candidate in [holder, *ranked[place:]]]) + 0.0001
            )
            holder.reason = f"holds {', '.join(held)}"
            ranked.insert(place, holder)
    return ranked


def features(query: Query, ranked: list[Candidate]) -> dict[str, float]:
    found = gate.features(query, ranked)
    closest = max([candidate.signals["meaning"] for candidate in ranked[: gate.JUDGED]], default=0)
    return found and {
        **found,
        "meaning": 4 * closest,
    }  # spread like the others, since the fit damps large weights
