"""The load-bearing words of a prompt, and how rare each is in the vault."""

from __future__ import annotations

from math import log

from radar_hooks.search import analysis
from radar_hooks.search.identifiers import folders, is_coined
from radar_hooks.search.lexicon import RARE, Lexicon
from radar_hooks.search.stopwords import CHAT_WORDS
from radar_hooks.search.store import Index

MAX_WORDS = 48
_MAX_LOOKUPS = 400
_MAX_GRAMS = 64
_MIN_PART = 4
_MAX_COUNTED = 100  # a word in more sections than this is not rare, however few notes they make


class Word:
    """A word or an identifier of the prompt."""

    def __init__(self, text: str, technical: bool, place: int) -> None:
        self.text = text
        self.technical = technical
        self.place = place
        self.count = 0.0  # how often it occurs, weighted by where
        self.coined = False  # written as only a name, path, version or code is
        self.terms: tuple[str, ...] = (text,)
        self.parts: list[str] = []  # stems of the words it is compounded from
        self.zipf = RARE
        self.sections = 0  # how many hold it
        self.in_names = 0  # how many have it in their file name
        self.idf = 0.0
        self.weight = 0.0

    @property
    def rarity(self) -> float:
        """How much the word would tell in any text, from 0 to 1. Small numbers and the like tell little."""
        if self.technical:
            return 1.0 if self.coined else 0.3
        return min(1.0, max(0.03, (5.8 - self.zipf) / (5.8 - RARE)), len(self.text) / 4)


class Query:
    def __init__(self, index: Index, passages: list[tuple[str, float]], chat: bool) -> None:
        """`chat` drops the words by which people steer an agent."""
        self.index = index
        self.pairs: set[tuple[Word, Word]] = set()
        self.tops: dict[str, float] = {}  # each signal's best value among the proposed sections
        self._lexicon = Lexicon()
        self.all_words = self._collect(passages, chat)
        for word in self.all_words:
            self._measure(word)
        known = [word for word in self.all_words if word.sections or not word.technical]
        best = set(sorted(known, key=lambda word: (not word.sections, -word.weight))[:MAX_WORDS])
        best.update(
            sorted(
                [word for word in known if word.coined and word.sections], key=lambda w: w.sections
            )[:8]
        )
        self.words = [word for word in known if word in best]
        for word in self.words:
            if len(word.text) >= 2 * _MIN_PART and word.zipf < 4 and not word.technical:
                word.parts = self._parts(word.text)
        self.by_term = {term: word for word in reversed(self.words) for term in word.terms}
        self.identifiers = self._rare(
            [word for word in self.words if word.coined and word.sections]
        )

    def _rare(self, coined: list[Word]) -> list[Word]:
        few = 3 if self.index.size < 200 else 5
        # One long note may hold a word in many sections. Telling takes a search, so only the likeliest get one.
        doubtful = sorted(
            [word for word in coined if few < word.sections <= _MAX_COUNTED],
            key=lambda w: w.sections,
        )
        return [
            word
            for word in coined
            if word.sections <= few or (word in doubtful[:8] and self._notes(word) <= few)
        ]

    def _notes(self, word: Word) -> int:
        index, searcher = self.index, self.index.searcher
        clauses = [index.term(field, term) for term in word.terms for field in ("terms", "name")]
        addresses = [
            hit[1]
            for clause in clauses
            for hit in searcher.search(clause, _MAX_COUNTED, count=False).hits
        ]
        return len(
            {int(number or 0) >> 16 for number in searcher.fast_field_values("id", addresses)}
        )

    def _collect(self, passages: list[tuple[str, float]], chat: bool) -> list[Word]:
        words: dict[str, Word] = {}
        for text, weight in passages:
            previous = None
            chunks = analysis.chunks(text)
            # However often a log repeats a word, it counts once.
            for chunk in chunks if weight == 1 else dict.fromkeys(chunks):
                plain, identifiers = analysis.split(chunk)
                folder = self._known_folder(chunk, identifiers[0]) if identifiers else []
                unusual = identifiers or not chunk[:-1].isalpha() or chunk.isupper()
                for name in plain + identifiers + folder:
                    technical = name not in plain
                    if chat and name in CHAT_WORDS:
                        continue
                    coined = bool(unusual) and (
                        name in folder or is_coined(self._lexicon, name, technical, chunk)
                    )
                    if name not in words:
                        if len(words) >= _MAX_LOOKUPS and not coined:
                            continue
                        words[name] = Word(name, technical, len(words))
                    words[name].count = (
                        words[name].count + 1 if weight == 1 else max(words[name].count, weight)
                    )
                    words[name].coined |= coined
                    if not technical:
                        if previous:
                            self.pairs.add((previous, words[name]))
                        previous = words[name]
        return list(words.values())

    def _known_folder(self, chunk: str, path: str) -> list[str]:
        """For a path that no note has, the nearest folder above it that one has."""
        if chunk.count("/") + chunk.count("\\") < 3 or (
            "/" in path and self.index.frequency("terms", path)
        ):
            return []
        return next(
            ([folder] for folder in folders(chunk) if self.index.frequency("terms", folder)), []
        )

    def _measure(self, word: Word) -> None:
        if not word.technical:
            word.terms = analysis.stems(word.text)
        word.zipf = self._lexicon.zipf(word.text)
        word.sections = max([self.index.frequency("terms", term) for term in word.terms])
        word.in_names = max([self.index.frequency("name", term) for term in word.terms])
        word.sections = word.sections or word.in_names
        word.idf = self.idf(word.sections)
        word.weight = word.idf * repeats(word.count)

    def idf(self, sections: int) -> float:
        return log(1 + (self.index.size - sections + 0.5) / (sections + 0.5))

    def _parts(self, compound: str) -> list[str]:
        """The longest start and the longest end that the vault knows as words: Netz and Laufwerk."""
        cuts = range(_MIN_PART - 1, len(compound) - _MIN_PART + 1)
        parts = []
        for pieces in (
            [compound[cut:] for cut in cuts],
            [compound[:cut] for cut in reversed(cuts)],
        ):
            stems = (analysis.stems(piece)[-1] for piece in pieces)
            parts += next(
                ([s] for s in stems if len(s) >= _MIN_PART and self.index.frequency("terms", s)), []
            )
        return parts

    def compounds(self, term: str, stem: str) -> bool:
        """Whether the term is the stem joined to another word. A short stem occurs by chance, so it needs proof."""
        rest = term.removesuffix(stem) if term.endswith(stem) else term.removeprefix(stem)
        if len(rest) - rest.endswith(("ae", "oe", "ue")) < 3 or rest == term:
            return False
        return (
            len(stem) > 6
            or max(self._lexicon.zipf(rest), self._lexicon.zipf(rest.strip("s"))) > 3.6
        )

    def grams(self) -> list[tuple[str, float]]:
        """The most telling letter groups, each with its weight."""
        counts: dict[str, float] = {}
        for word in self.words:
            for gram in () if word.technical else analysis.grams(word.text):
                counts[gram] = counts.get(gram, 0) + word.count
        rated = [
            (self.index.frequency("grams", gram), gram, repeats(count))
            for gram, count in counts.items()
        ]
        best = sorted(
            (-self.idf(sections) * weight, gram, weight)
            for sections, gram, weight in rated
            if sections
        )
        return [(gram, weight) for _, gram, weight in best[:_MAX_GRAMS]]


def repeats(count: float) -> float:
    """A word said twice counts more, but not twice."""
    return count if count <= 1 else 1 + log(count)
