"""Which lines earn their place, once the gate has found that the vault knows the subject.

In a vault about one project nearly every prompt passes the gate. So a second logistic model rates
each line, and the more crowded the vault is, the higher the bar that a line has to clear.
"""

from __future__ import annotations

from math import log

from radar_hooks.index.rank import gate
from radar_hooks.index.rank.query import Query, Word
from radar_hooks.index.rank.signals import Candidate


class Model:
    def __init__(self, weights: dict[str, float], first: float, further: float) -> None:
        self.weights = weights
        self.first = first  # the bar for the best new line, in a crowded vault at `normal`
        self.further = further  # the bar for the lines after it


# Fitted by benchmarks/fit_conversations.py.
PLAIN = Model(
    {
        "bias": -6.1,
        "place": -0.67,  # in the ranking
        "score": 1.41,  # as a share of the best one
        "gate": 1.36,
        "start": 0.69,  # there is no previous turn, so the agent knows nothing yet
        "context": 0.12,  # how much of the previous turn the section holds
        "words": 1.2,  # its BM25
        "rarity": -1.21,  # a prompt full of rare words reaches a high BM25 by chance
        "length": 0.98,
    },
    first=0.17,
    further=0.07,
)
STRICTNESS = {"quiet": 1.4, "normal": 1.0, "eager": 0.0}
_AFTER_KNOWN = 0.6  # what is left of a line's chance for each better note that the agent has
_LEAST_EVIDENCE = 0.2  # this and the next keep a logarithm finite
_LEAST_BM25 = 0.1
_SPREAD = 4  # makes closeness vary as much as the other features


def features(query: Query, ranked: list[Candidate], place: int, chance: float) -> dict[str, float]:
    """Describe one of the ranked notes. `chance` is the gate's, for the prompt alone."""
    candidate = ranked[place]
    size = gate.size_of(query)

    def telling(word: Word) -> float:
        return word.rarity * min(word.idf, size) / size

    matched = candidate.matched
    in_context = [telling(word) * matched[word] for word in matched if word in query.context]
    in_prompt = [telling(word) * min(1, word.count) for word in query.all_words]
    bm25 = candidate.signals["words"] * query.tops["words"]
    return {
        "bias": 1.0,
        "place": log(1 + place),
        "score": candidate.score / (ranked[0].score or 1),
        "gate": chance,
        "start": float(not query.context_words),
        "context": log(_LEAST_EVIDENCE + sum(in_context)),
        "words": log(_LEAST_BM25 + bm25 / size),
        "rarity": log(_LEAST_EVIDENCE + sum(in_prompt)),
        "length": log(1 + len(in_prompt)),
        "meaning": _SPREAD * candidate.signals.get("meaning", 0.0),
    }


def chance(found: dict[str, float], model: Model, known_above: int) -> float:
    """Estimate whether the line will help."""
    return gate.chance(found, model.weights) * _AFTER_KNOWN**known_above
