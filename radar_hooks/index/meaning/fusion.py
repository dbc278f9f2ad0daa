"""Blend closeness in meaning into the ranking and into the decision to speak."""

from __future__ import annotations

from tantivy import Query as Clause

from radar_hooks.index.language import prompt
from radar_hooks.index.rank import gate, ranking, selection, usefulness
from radar_hooks.index.rank.query import Query
from radar_hooks.index.rank.signals import Candidate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.index.meaning.records import Answer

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
# Fitted by benchmarks/fit_conversations.py.
USEFULNESS = usefulness.Model(
    {
        "bias": -5.9,
        "place": -0.45,
        "score": 1.0,
        "gate": 0.59,
        "start": 0.96,
        "context": 0.26,
        "words": 1.31,
        "rarity": -0.84,
        "length": 0.46,
        "meaning": 0.63,
    },
    first=0.11,
    further=0.06,
)
CANDIDATES = 12
_DOUBTED = 0.2  # how much of their weight the plain signals keep when the plain gate sees no chance
_WITH_CONTEXT = 0.75  # how much of its share meaning keeps after the first turn
_MAX_CHARS = 1000  # the model reads no more
_SPREAD = 4  # makes closeness vary as much as the other features, since the fit damps large weights
_SCORE_STEP = 0.0001


def subject(asked: str) -> str:
    """Return what of a prompt is embedded, with the person's own sentences first."""
    words = []
    for text, _ in prompt.passages(asked):
        words += text[: 4 * _MAX_CHARS].split()
    return " ".join(words)[:_MAX_CHARS]


def widened(
    query: Query, candidates: list[Candidate], answer: Answer, conditions: list[Clause], most: int
) -> list[Candidate]:
    """Add the closest sections to the candidates, and give each its similarity."""
    rows = {text_hash: (similarity, piece) for text_hash, similarity, piece in answer["sections"]}
    closest = list(rows)
    if not conditions:
        closest = closest[:most]
    present = {candidate.text_hash for candidate in candidates}
    absent = [text_hash for text_hash in closest if text_hash not in present]
    both = list(candidates)
    for candidate in ranking.by_text_hash(query, absent, most, conditions):
        # A bare heading is close to any vague prompt.
        if not all(line.startswith("#") for line in candidate.shown["lines"]):
            both.append(candidate)
    for candidate in both:
        similarity, piece = rows.get(candidate.text_hash, (answer["mean"], -1))
        candidate.piece = piece
        candidate.signals["meaning"] = max(0.0, similarity)
    return both


def order(
    query: Query, plain: list[Candidate], candidates: list[Candidate], share: float = SHARE
) -> list[Candidate]:
    """Rank by words and meaning together. `plain` is the ranking by words alone."""
    # The plain signals give their best section full marks, even if it shares one word by chance.
    plain_chance = gate.chance(gate.features(query, plain))
    if query.context:
        # Only the prompt is embedded, so the words alone know what the conversation is about.
        share *= _WITH_CONTEXT
        plain_chance = max(plain_chance, gate.chance(gate.context_features(query, plain)))
    by_words = (1 - share) * (_DOUBTED + (1 - _DOUBTED) * plain_chance)
    weights = {name: weight * by_words for name, weight in ranking.WEIGHTS.items()}
    weights["meaning"] = share
    ranked = ranking.order(candidates, weights)
    for candidate in ranked:
        candidate.reason = ""
    # A model knows nothing of names and codes, so a note with a rare one keeps its plain place.
    for place, holder in enumerate(plain[: selection.LINES]):
        held = [word.text for word in query.identifiers if holder.holds(word)]
        if held and holder not in ranked[: place + 1]:
            ranked = [candidate for candidate in ranked if candidate.path != holder.path]
            scores = [candidate.score for candidate in [holder, *ranked[place:]]]
            holder.score = max(scores) + _SCORE_STEP
            holder.reason = f"holds {', '.join(held)}"
            ranked.insert(place, holder)
    return ranked


def features(query: Query, ranked: list[Candidate]) -> dict[str, float]:
    found = gate.features(query, ranked)
    if found:
        closest = max([candidate.signals["meaning"] for candidate in ranked[: gate.JUDGED]])
        found["meaning"] = _SPREAD * closest
    return found
