"""The decision to speak: a logistic model of whether the best notes really answer the prompt."""

from __future__ import annotations

from math import exp, log

from radar_hooks.index.language import scripts
from radar_hooks.index.rank.query import Query, Word
from radar_hooks.index.rank.signals import Candidate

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
JUDGED = 3  # of the best notes
# The weights were fitted on no larger vault, and carried further they silence good notes.
_MAX_SECTIONS = 12_000
_LEAST_EVIDENCE = 0.2  # keeps the logarithm finite


def features(query: Query, ranked: list[Candidate]) -> dict[str, float]:
    """Return a value for each weight, or nothing if there is nothing to judge."""
    worth = {word: word.rarity * min(1, word.count) for word in _telling(query.all_words)}
    return _features(query, ranked, worth)


def context_features(query: Query, ranked: list[Candidate]) -> dict[str, float]:
    """Judge the previous turn as if it were the prompt."""
    return _features(query, ranked, {word: word.rarity for word in _telling(query.context_words)})


def size_of(query: Query) -> float:
    """Return about the largest IDF that a word can have in this vault."""
    return log(min(query.index.size, _MAX_SECTIONS) + 2)


def _telling(words: list[Word]) -> list[Word]:
    return [word for word in words if word.sections or word.coined or not word.technical]


def _features(query: Query, ranked: list[Candidate], worth: dict[Word, float]) -> dict[str, float]:
    best = ranked[:JUDGED]
    size = size_of(query)
    words = list(worth)
    total = sum(worth.values())
    if not best or not total or all(scripts.is_grammar(word.text) for word in words):
        return {}

    def evidence(shares: dict[Word, float]) -> float:
        """A word tells most when it is rare both in everyday language and in this vault."""
        parts = [
            worth.get(word, 0) * share * min(word.idf, size) / size
            for word, share in shares.items()
        ]
        return log(_LEAST_EVIDENCE + sum(parts))

    def held_by(candidate: Candidate) -> float:
        return sum([worth.get(word, 0) * share for word, share in candidate.matched.items()])

    def is_known(word: Word) -> bool:
        return word.sections > 0 or any(word in candidate.matched for candidate in best)

    return {
        "bias": 1.0,
        "passage": max([evidence(_in_passage(candidate)) for candidate in best]),
        "title": max([evidence(dict.fromkeys(candidate.in_title, 1)) for candidate in best]),
        # How much of the prompt one note holds, and how much of it the vault has heard of at all.
        "share": max(map(held_by, best)) / total,
        "known": sum([worth[word] for word in words if is_known(word)]) / total,
        "size": size,
        "length": log(len(words) + 1),
    }


def _in_passage(candidate: Candidate) -> dict[Word, float]:
    """A match inside a compound has no place in the text, so it always counts."""
    matched = candidate.matched
    return {
        word: share for word, share in matched.items() if share < 1 or word in candidate.passage
    }


def chance(found: dict[str, float], weights: dict[str, float] = WEIGHTS) -> float:
    if not found:
        return 0.0
    log_odds = sum([weight * found[name] for name, weight in weights.items()])
    return 1 / (1 + exp(-log_odds))
