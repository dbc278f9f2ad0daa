"""Find where a note repeats a run of an error's words, and weigh how much that tells."""

from __future__ import annotations

from itertools import pairwise
from math import log

from radar_hooks.index.language import analysis
from radar_hooks.index.language.lexicon import RARE, Lexicon
from radar_hooks.index.rank.signals import Candidate
from radar_hooks.index.store import Index
from radar_hooks.index.traps import wording
from radar_hooks.index.traps.wording import Words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.index.records import Answer

_MAX_COMMAND = 2000  # characters
_LINES_COMPARED = 3
_MIN_SHARED = 3  # words
_TYPED_DISCOUNT = 0.5
_WITHOUT_TROUBLE = 0.35
_WITHOUT_ANSWER = 0.7
_QUOTATION_MARKS = str.maketrans("„“”«»", '"' * 5)
_COMMONEST = 7.0  # the Zipf frequency of a word that tells nothing
_MIN_SECTIONS = 200  # a smaller vault cannot say how rare a word is


class Quote:
    """A stretch of a note's line that has words of a line of the output, in their order."""

    def __init__(self, section: Candidate, place: int, words: Words) -> None:
        self.section = section
        self.place = place  # among the section's lines
        self.words = words  # those that both have
        self.score = 0.0

    def answer(self) -> Answer | None:
        """Return what the indexer took for the answer to this line."""
        shown = self.section.shown
        for answer in shown["answers"]:
            if answer["first"] <= shown["numbers"][self.place] <= answer["last"]:
                return answer
        return None


class Failure:
    def __init__(self, index: Index, command: str, output: str) -> None:
        self.lines = list(wording.lines_of(output))
        self._index = index
        self._command = set(wording.words(command[:_MAX_COMMAND]))
        self._lexicon = Lexicon()
        self._weights: dict[str, float] = {}
        self._terms: dict[str, list[str]] = {}
        self._by_pair: dict[Words, list[int]] = {}
        for place, line in enumerate(self.lines):
            for pair in set(_pairs(line)):
                self._by_pair.setdefault(pair, []).append(place)

    def terms(self, word: str) -> list[str]:
        if word not in self._terms:
            self._terms[word] = analysis.terms(word)
        return self._terms[word]

    def quotes_in(self, section: Candidate) -> list[Quote]:
        found = []
        for place, line in enumerate(section.shown["lines"]):
            for stretch in _stretches(line):
                written = wording.words(stretch)
                for printed in self._lines_like(written):
                    shared = _shared(written, printed)
                    if len(shared) >= _MIN_SHARED:
                        quote = Quote(section, place, shared)
                        quote.score = self._score(quote, written)
                        found.append(quote)
        return found

    def _lines_like(self, written: Words) -> list[Words]:
        """Return the lines of the output that share the most pairs of words with this text."""
        votes: dict[int, int] = {}
        for pair in _pairs(written):
            for place in self._by_pair.get(pair, ()):
                votes[place] = votes.get(place, 0) + 1
        closest = sorted(votes, key=lambda place: -votes[place])[:_LINES_COMPARED]
        return [self.lines[place] for place in closest]

    def _score(self, quote: Quote, written: Words) -> float:
        shared = self._total(quote.words)
        # A stock phrase leaves the telling words of the note's error unmatched. Paths may differ.
        score = shared * shared / self._total(quote.words + wording.without_paths(written))
        # Output also repeats the command, source code and names, and so do notes.
        typed = tuple([word for word in quote.words if word in self._command])
        score *= 1 - _TYPED_DISCOUNT * self._total(typed) / shared
        if not wording.tells_of_trouble(written):
            score *= _WITHOUT_TROUBLE
        if not quote.answer():
            score *= _WITHOUT_ANSWER
        return score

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


def _stretches(line: str) -> list[str]:
    """Backticks say where a quote starts and ends. Quotation marks may also be part of one."""
    found = line.split("`")
    for prose in found[::2]:
        found += prose.translate(_QUOTATION_MARKS).split('"')[1::2]
    return found


def _pairs(words: Words) -> list[Words]:
    return list(pairwise(wording.without_paths(words)))


def _shared(written: Words, printed: Words) -> Words:
    """Return the written words that stand beside the same word in the printed line."""
    printed_pairs = set(_pairs(printed))
    places: set[int] = set()
    for place, pair in enumerate(_pairs(written)):
        if pair in printed_pairs:
            places.update((place, place + 1))
    plain = wording.without_paths(written)
    paths = [word for word in written if wording.is_path(word) and word in printed]
    return (*[plain[place] for place in sorted(places)], *paths)
