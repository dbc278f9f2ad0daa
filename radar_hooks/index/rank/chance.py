"""The chance that a line helps: one logistic model, the same for every vault and prompt."""

from __future__ import annotations

from math import exp, log

from radar_hooks.index.language import genres, scripts
from radar_hooks.index.rank import selection
from radar_hooks.index.rank.query import Query, Word
from radar_hooks.index.rank.signals import Candidate

# Fitted by benchmarks/fit_lines.py.
WEIGHTS = {
    "bias": -3.13,
    "known": 1.27,  # how much of the prompt the vault has heard of
    "length": 0.45,  # how many words the prompt has
    "rarity": -0.81,  # a prompt full of rare words matches something by chance
    "size": -0.23,  # and so does a large vault
    "start": 0.94,  # there is no previous turn, so the agent knows nothing yet
    "passage": 1.44,  # the rare words that stand close together in the section
    "title": 0.69,  # those in its title
    "share": 1.72,  # how much of the prompt it holds
    "rarest": 0.81,  # its one most telling word, which many ordinary ones do not make up for
    "letters": 0.83,  # its BM25 over groups of letters
    "lead": 3.01,  # how far it is ahead of the sixth note
    "lesson": 1.21,
}
_ELSEWHERE = 3.0  # the log odds that a plain fact of another project loses; chosen, not fitted
_CONTEXT = 0.3  # what a word of the previous turn is worth, beside one of the prompt
# The weights were fitted on no larger vault, and carried further they silence good notes.
_MAX_SECTIONS = 12_000
_JUDGED = 3  # a word is also known if one of this many notes has it inside a compound
_USUALLY_BEHIND = 0.7  # how near the sixth note comes to one that matches by chance
_LEAST_EVIDENCE = 0.2  # this and the next keep a logarithm finite
_LEAST_BM25 = 0.1
_PER_VAULT = 0.75  # the odds that a first line needs grow with this power of the number of vaults


class Model:
    def __init__(self, first: float, further: float, weights: dict[str, float] = WEIGHTS) -> None:
        self.first = first  # the bar for the best new line
        self.further = further  # the bar for the lines after it
        self.weights = weights

    def among(self, vaults: int) -> Model:
        """Each vault is another occasion to match by chance, so each has a higher first bar."""
        if vaults == 1:
            return self
        odds = vaults**_PER_VAULT * self.first / (1 - self.first)
        return Model(odds / (1 + odds), self.further, self.weights)

    def parts(self, features: dict[str, float]) -> dict[str, float]:
        """Return what each feature adds to the log odds."""
        return {name: self.weights[name] * value for name, value in features.items()}

    def chance(self, features: dict[str, float], distance: float = 0.0) -> float:
        if not features:
            return 0.0
        return 1 / (1 + exp(_ELSEWHERE * distance - sum(self.parts(features).values())))


MODELS = {"quiet": Model(0.4, 0.25), "normal": Model(0.2, 0.14), "eager": Model(0.04, 0.04)}


class Evidence:
    """Measures the features of each of the ranked notes."""

    def __init__(self, query: Query, ranked: list[Candidate]) -> None:
        self._query = query
        self._ranked = ranked
        self._size = log(min(query.index.size, _MAX_SECTIONS) + 2)  # about the largest IDF
        own = {word: word.rarity * min(1, word.count) for word in _telling(query.all_words)}
        earlier = {word: _CONTEXT * word.rarity for word in _telling(query.context_words)}
        self._worth = own | earlier
        # As a part of the prompt, the whole previous turn weighs as much as one rare word at most.
        # So a short follow-up leans on it, and a new subject outweighs it.
        scale = max(1.0, sum(earlier.values()))
        self._parts = own | {word: worth / scale for word, worth in earlier.items()}
        known = {word: 1.0 for word in self._parts if word.sections}
        for candidate in ranked[:_JUDGED]:
            known.update(dict.fromkeys(candidate.matched, 1.0))
        self._of_prompt = {
            "bias": 1.0,
            "known": self._share(known),
            "length": log(1 + len([word for word in own if not word.foreign])),
            "rarity": self._rarity(dict.fromkeys(own, 1.0)),
            "size": self._size,
            "start": float(not query.context_words),
        }

    def of(self, candidate: Candidate) -> dict[str, float]:
        """Return a value for each weight, or nothing if the prompt is only grammar."""
        if all(scripts.is_grammar(word.text) for word in self._worth):
            return {}
        return self._of_prompt | {
            "passage": self._rarity(_in_passage(candidate)),
            "title": self._rarity(dict.fromkeys(candidate.in_title, 1.0)),
            "share": self._share(candidate.matched),
            "rarest": max(self._evidence(candidate.matched), default=0.0),
            "letters": self._letters(candidate),
            "lead": self._lead(candidate),
            "lesson": float(candidate.genre == genres.LESSON),
        }

    def _evidence(self, shares: dict[Word, float]) -> list[float]:
        """A word tells most when it is rare both in everyday language and in this vault."""
        return [
            self._worth.get(word, 0) * share * min(word.idf / self._size, 1)
            for word, share in shares.items()
        ]

    def _rarity(self, shares: dict[Word, float]) -> float:
        return log(_LEAST_EVIDENCE + sum(self._evidence(shares)))

    def _share(self, shares: dict[Word, float]) -> float:
        held = sum([self._parts.get(word, 0) * share for word, share in shares.items()])
        return held / (sum(self._parts.values()) or 1)

    def _letters(self, candidate: Candidate) -> float:
        unscaled = candidate.signals["letters"] * self._query.tops["letters"]
        return log(_LEAST_BM25 + unscaled / self._size)

    def _lead(self, candidate: Candidate) -> float:
        """Five good notes all lead, while of a dozen that are equally good none does."""
        return candidate.score / (self._ranked[0].score or 1) - self._behind(candidate)

    def _behind(self, candidate: Candidate) -> float:
        """Return the sixth note's score as a share of the best, and at least what is usual.

        Among a few notes the sixth matches next to nothing, so any note would seem to lead.
        """
        scores = [one.score for one in self._ranked]
        sixth = max(scores[selection.LINES :], default=0.0) / (scores[0] or 1)
        return max(sixth, _USUALLY_BEHIND * (1 - self._share(candidate.matched)))


def _telling(words: list[Word]) -> list[Word]:
    return [word for word in words if word.sections or word.coined or not word.technical]


def _in_passage(candidate: Candidate) -> dict[Word, float]:
    """A match inside a compound has no place in the text, so it always counts."""
    matched = candidate.matched
    return {
        word: share for word, share in matched.items() if share < 1 or word in candidate.passage
    }
