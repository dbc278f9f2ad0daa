"""Which lines earn their place, once the gate has found that the vault knows the subject.

In a vault about one project nearly every prompt passes the gate. So a second logistic model rates
each line, and the more crowded the vault is, the higher the bar that a line has to clear.
"""

from __future__ import annotations

from math import log

from radar_hooks.search import gate
from radar_hooks.search.query import Query
from radar_hooks.search.signals import Candidate


class Model:
    def __init__(self, weights: dict[str, float], first: float, further: float) -> None:
        self.weights = weights
        self.first = first  # the bar for the best new line, in a crowded vault at `normal`
        self.further = further  # the bar for the lines after it


# Fitted by benchmarks/fit_conversations.py.
PLAIN = Model(
    {"bias": -4.29, "place": -0.77, "score": 2.13, "gate": 2.01, "start": 0.93, "context": 0.31},
    first=0.13,
    further=0.07,
)
STRICTNESS = {"quiet": 1.4, "normal": 1.0, "eager": 0.0}
_AFTER_KNOWN = 0.6  # what is left of a line's chance for each better note that the agent has
_LEAST_EVIDENCE = 0.2  # keeps the logarithm finite


def features(query: Query, ranked: list[Candidate], place: int, chance: float) -> dict[str, float]:
    """Describe one of the ranked notes. `chance` is the gate's, for the prompt alone."""
    candidate = ranked[place]
    size = gate.size_of(query)
    in_context = [
        word.rarity * share * min(word.idf, size) / size
        for word, share in candidate.matched.items()
        if word in query.context
    ]
    return {
        "bias": 1.0,
        "place": log(1 + place),
        "score": candidate.score / (ranked[0].score or 1),
        "gate": chance,
        "start": float(not query.context_words),  # the agent knows nothing yet
        "context": log(_LEAST_EVIDENCE + sum(in_context)),
        "meaning": candidate.signals.get("meaning", 0.0),
    }


def chance(found: dict[str, float], model: Model, known_above: int) -> float:
    """Estimate whether the line will help."""
    return gate.chance(found, model.weights) * _AFTER_KNOWN**known_above
