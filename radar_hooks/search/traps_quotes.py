"""Find where a note repeats a run of an error's words, and weigh how much that tells."""

from __future__ import annotations

from math import log

from radar_hooks.search import analysis, traps_wording
from radar_hooks.search.lexicon import RARE, Lexicon
from radar_hooks.search.signals import Candidate
from radar_hooks.search.store import Index
from radar_hooks.search.traps_wording import Words

_MAX_COMMAND = 2000  # characters
_MAX_LINES_PER_PAIR = 4
_MIN_RUN = 3  # words
_COMMONEST = 7.0  # the Zipf frequency of a word that tells nothing
_MIN_SECTIONS = 200  # a smaller vault cannot say how rare a word is


class Quote:
    """A stretch of a note's line that has words of a line of the output, in their order."""

    def __init__(self, section: Candidate, place: int, words: Words) -> None:
        self.section = section
        self.place = place  # among the section's lines
        self.words = words  # those that both have
        self.score = 0.0


class Failure:
    def __init__(self, index: Index, command: str, output: str) -> None:
        self.lines = list(traps_wording.lines_of(output))
        self._index = index
        self._command = traps_wording.words(command[:_MAX_COMMAND])
        self._lexicon = Lexicon()
        self._weights: dict[str, float] = {}
        self._terms: dict[str, list[str]] = {}
        self._by_pair: dict[Words, list[Words]] = {}
        for line in self.lines:
            for pair in set(_pairs(line)):
                self._by_pair.setdefault(pair, []).append(line)

    def terms(self, word: str) -> list[str]:
        if word not in self._terms:
            self._terms[word] = analysis.terms(word)
        return self._terms[word]

    def quotes_in(self, section: Candidate) -> list[Quote]:
        found = []
        for place, text in enumerate(section.shown["lines"]):
            # Backticks say where a quote starts and ends.
            for part in text.split("`"):
                written = traps_wording.words(part)
                for printed in self._lines_like(written):
                    shared = _shared(written, printed)
                    if len(shared) >= _MIN_RUN:
                        quote = Quote(section, place, shared)
                        quote.score = self._score(quote, written, printed)
                        found.append(quote)
        return found

    def _lines_like(self, written: Words) -> list[Words]:
        lines: list[Words] = []
        for pair in _pairs(written):
            lines += self._by_pair.get(pair, [])[:_MAX_LINES_PER_PAIR]
        return list(dict.fromkeys(lines))

    def _score(self, quote: Quote, written: Words, printed: Words) -> float:
        shared = self._total(quote.words)
        return shared * shared / self._total(written)

    def _total(self, words: Words) -> float:
        return sum(map(self._weight, set(words)))

    def _weight(self, word: str) -> float:
        """A word tells most if it is rare both in the language and in the vault."""
        if word not in self._weights:
            in_language = (_COMMONEST - self._lexicon.zipf(word)) / (_COMMONEST - RARE)
            in_vault = 0.0
            terms = self.terms(word)
            if terms:
                holders = min([self._index.frequency("terms", term) for term in terms])
                size = max(_MIN_SECTIONS, self._index.size)
                in_vault = log(size / max(1, holders)) / log(size)
            self._weights[word] = max(0.1, in_language) / 2 + in_vault / 2
        return self._weights[word]


def _pairs(words: Words) -> list[Words]:
    return list(zip(words, words[1:], strict=False))


def _shared(written: Words, printed: Words) -> Words:
    """Return the written words that stand beside the same word in the printed line."""
    printed_pairs = set(_pairs(printed))
    places = set()
    for place, pair in enumerate(_pairs(written)):
        if pair in printed_pairs:
            places.update((place, place + 1))
    return tuple([written[place] for place in sorted(places)])
