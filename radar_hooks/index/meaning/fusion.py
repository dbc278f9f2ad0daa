"""Give sections their closeness in meaning, and blend it into the order of `search`."""

from __future__ import annotations

from tantivy import Query as Clause

from radar_hooks.index.language import prompt
from radar_hooks.index.rank import ranking, selection
from radar_hooks.index.rank.query import Query
from radar_hooks.index.rank.signals import Candidate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.index.meaning.records import Answer

SHARE = 0.4  # of a section's score, and more the less the words speak for it
CANDIDATES = 12
_DOUBTED = 0.2  # how much of their weight the plain signals keep if no note holds the query's words
_JUDGED = 3  # of the best notes by words
_MAX_CHARS = 1000  # the model reads no more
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


def order(query: Query, plain: list[Candidate], candidates: list[Candidate]) -> list[Candidate]:
    """Rank by words and meaning together. `plain` is the ranking by words alone."""
    # The plain signals give their best section full marks, even if it shares one word by chance.
    held = max([_share_held(query, candidate) for candidate in plain[:_JUDGED]], default=0.0)
    by_words = (1 - SHARE) * (_DOUBTED + (1 - _DOUBTED) * held)
    weights = {name: weight * by_words for name, weight in ranking.WEIGHTS.items()}
    weights["meaning"] = SHARE
    ranked = ranking.order(candidates, weights)
    # A model knows nothing of names and codes, so a note with a rare one keeps its plain place.
    for place, holder in enumerate(plain[: selection.LINES]):
        names = [word.text for word in query.identifiers if holder.holds(word)]
        if names and holder not in ranked[: place + 1]:
            ranked = [candidate for candidate in ranked if candidate.path != holder.path]
            scores = [candidate.score for candidate in [holder, *ranked[place:]]]
            holder.score = max(scores) + _SCORE_STEP
            holder.reason = f"holds {', '.join(names)}"
            ranked.insert(place, holder)
    return ranked


def _share_held(query: Query, candidate: Candidate) -> float:
    """Return how much of the query the section holds. Rare words count more."""
    words = query.all_words
    held = sum([word.rarity * candidate.matched.get(word, 0) for word in words])
    return held / (sum([word.rarity for word in words]) or 1)
