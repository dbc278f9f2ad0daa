"""The decision to speak: a logistic model of whether the best notes answer the prompt, or match it by chance."""

from __future__ import annotations

from math import exp, log

from radar_hooks.search.query import Query, Word
from radar_hooks.search.signals import Candidate

# Fitted by benchmarks/fit.py.
WEIGHTS = {
    "bias": 1.4,
    "passage": 2.52,
    "title": 1.22,
    "share": 1.78,
    "known": 3.66,
    "size": -0.47,
    "length": -0.21,
}
THRESHOLDS = {"quiet": 0.7, "normal": 0.46, "eager": 0.15}
JUDGED = 3
_LARGEST = 12_000  # sections; the weights were fitted on no larger vault, and carried further they silence good notes


def features(query: Query, ranked: list[Candidate]) -> dict[str, float]:
    """Empty if there is nothing to judge."""
    best = ranked[:JUDGED]
    size = log(min(query.index.size, _LARGEST) + 2)
    words = [word for word in query.all_words if word.sections or word.coined or not word.technical]
    worth = {word: word.rarity * min(1, word.count) for word in words}
    total = sum(worth.values())
    if not best or not total:
        return {}

    def evidence(found: dict[Word, float]) -> float:
        """A word tells most when it is rare both in everyday language and in this vault."""
        return log(
            0.2
            + sum(
                [worth[word] * share * min(word.idf, size) / size for word, share in found.items()]
            )
        )

    def in_passage(candidate: Candidate) -> dict[Word, float]:
        return {
            word: share
            for word, share in candidate.matched.items()
            if share < 1 or word in candidate.passage
        }

    return {
        "bias": 1.0,
        "passage": max([evidence(in_passage(candidate)) for candidate in best]),
        "title": max([evidence(dict.fromkeys(candidate.in_title, 1)) for candidate in best]),
        # How much of the prompt one note holds, and how much of it the vault has heard of at all.
        "share": max(
            [sum([worth[word] * share for word, share in c.matched.items()]) for c in best]
        )
        / total,
        "known": sum([worth[w] for w in words if w.sections or any(w in c.matched for c in best)])
        / total,
        "size": size,
        "length": log(len(words) + 1),
    }


def chance(found: dict[str, float], weights: dict[str, float] = WEIGHTS) -> float:
    return (
        1 / (1 + exp(-sum([weight * found[name] for name, weight in weights.items()])))
        if found
        else 0.0
    )
