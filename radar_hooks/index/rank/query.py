"""The words of a prompt that carry its subject, and how rare each is in the vault."""

from __future__ import annotations

from math import log

from tantivy import Occur
from tantivy import Query as Clause

from radar_hooks.index.language import analysis, languages, scripts, stemming
from radar_hooks.index.language.identifiers import folders, is_coined
from radar_hooks.index.language.lexicon import RARE, Lexicon
from radar_hooks.index.language.once import Once
from radar_hooks.index.language.prompt import OWN
from radar_hooks.index.language.stopwords import CHAT_WORDS
from radar_hooks.index.store import SECTION_BITS, Index

MAX_WORDS = 48
_MAX_COINED = 8  # these are searched for however long the prompt is
_MAX_LOOKUPS = 400
_MAX_GRAMS = 64
_MIN_PART = 4  # letters in a part of a compound
_LONG_STEM = 7  # letters; such a stem does not occur inside another word by chance
_MAX_COUNTED = 100  # a word in more sections than this is not rare, however few notes they make

_CONTEXT_WEIGHT = 0.3  # of a word that was said before, beside one in the prompt
_CONTEXT_LOOKUPS = 60
_CONTEXT_WORDS = 24

# An identifier is rare if at most this many notes hold it.
_FEW_NOTES = 5
_FEW_NOTES_IF_SMALL = 3
_SMALL_VAULT = 200  # sections

# Zipf frequencies.
_EVERYDAY = 5.8  # such a word tells next to nothing
_NOT_SPLIT = 4  # such a word is not taken for a compound
_REAL_WORD = 3.6

_UNRATED = 0.6  # the rarity of a word in a language that the lexicon lacks: a middling one
_FOREIGN = 0.1  # small, so that only a long text in another language weighs much

_Name = tuple[str, bool, bool]  # a word or identifier, whether it is technical, and whether coined


class Word:
    """A word or an identifier of the prompt."""

    def __init__(self, text: str, technical: bool, place: int) -> None:
        self.text = text
        self.technical = technical
        self.place = place
        self.is_cyrillic = stemming.is_cyrillic(text)
        self.count = 0.0  # how often it occurs, weighted by where
        self.coined = False  # written as only a name, path, version or code is
        self.foreign = False  # only its language keeps it from the best note
        self.terms: tuple[str, ...] = (text,)
        self.parts: list[str] = []  # stems of the words it is compounded from
        self.zipf = RARE
        self.sections = 0  # how many hold it
        self.in_names = 0  # how many have it in their file name
        self.idf = 0.0
        self.weight = 0.0

    @property
    def rarity(self) -> float:
        """Say how much the word would tell in any text, from 0 to 1."""
        if self.foreign:
            return _FOREIGN
        if self.technical and self.coined:
            return 1.0
        if self.technical:
            return 0.3  # small numbers and the like tell little
        if scripts.is_grouped(self.text):
            return scripts.worth(self.text)
        if self.is_cyrillic:
            return _UNRATED
        by_frequency = max(0.03, (_EVERYDAY - self.zipf) / (_EVERYDAY - RARE))
        by_length = len(self.text) / 4
        return min(1.0, by_frequency, by_length)


class Query:
    def __init__(
        self,
        index: Index,
        passages: list[tuple[str, float]],
        chat: bool,
        context: str = "",
        once: Once | None = None,
    ) -> None:
        """`chat` drops the words by which people steer an agent. `context` was said before."""
        self.index = index
        self._once = once or Once()
        self.pairs: set[tuple[Word, Word]] = set()  # neighbours in the prompt
        self.tops: dict[str, float] = {}  # each signal's best value among the proposed sections
        self._lexicon = Lexicon()
        self._own_text = " ".join([text for text, weight in passages if weight == OWN])
        self._context_text = context
        by_text: dict[str, Word] = {}
        for text, weight in passages:
            self._collect(by_text, text, weight, chat)
        self.all_words = list(by_text.values())
        for word in self.all_words:
            self._measure(word)
        self.words = _worth_searching(self.all_words)
        for word in self.words:
            if len(word.text) >= 2 * _MIN_PART and word.zipf < _NOT_SPLIT and not word.technical:
                word.parts = self._parts(word.text)
        self.identifiers = self._rare_identifiers()
        self.context_words: list[Word] = []  # those that stand there and not in the prompt
        self.context: set[Word] = set()  # those of them that are searched for
        if context:
            self._add_context(context)
        self.by_term = {term: word for word in reversed(self.words) for term in word.terms}
        # The words that may match in another form or in part, each with its last stem.
        self.loose = [(word, word.terms[-1]) for word in self.words if _may_match_loosely(word)]

    def excuse_foreign_words(self, language: str, matched: dict[Word, float]) -> None:
        """Given the best note's language and matches, mark the words that it cannot have."""
        said = [(self._own_text, self.all_words), (self._context_text, self.context_words)]
        for text, words in said:
            if not language or self._once(languages.of, text) in ("", language):
                continue
            for word in words:
                is_ordinary = not word.technical and not word.coined
                if is_ordinary and word not in matched:
                    word.foreign = not self._is_used_in(language, word)

    def _is_used_in(self, language: str, word: Word) -> bool:
        if not word.sections:
            return False
        holders = [(Occur.Should, clause) for clause in self.index.holding(word.terms)]
        notes = self.index.term("labels", languages.label(language))
        both = [(Occur.Must, Clause.boolean_query(holders)), (Occur.Must, notes)]
        return bool(self.index.find(Clause.boolean_query(both), 1))

    def _add_context(self, context: str) -> None:
        """Search for the most telling words of what was said before as well, at a lower weight."""
        found: dict[str, Word] = {}
        self._collect(found, context, OWN, chat=True)
        taken = {term for word in self.all_words for term in word.terms}
        for word in found.values():
            word.zipf = self._lexicon.zipf(word.text)
        likeliest = sorted(found.values(), key=lambda word: -word.rarity * repeats(word.count))
        for word in likeliest[:_CONTEXT_LOOKUPS]:
            self._measure(word)
            if taken.isdisjoint(word.terms):
                taken.update(word.terms)
                self.context_words.append(word)
        known = [word for word in self.context_words if word.sections]
        known.sort(key=lambda word: -word.weight * word.rarity)
        for word in known[:_CONTEXT_WORDS]:
            word.count = _CONTEXT_WEIGHT
            word.weight = word.idf * _CONTEXT_WEIGHT
            word.place = _MAX_LOOKUPS  # none of them opens the prompt
            self.words.append(word)
            self.context.add(word)

    def _collect(self, words: dict[str, Word], text: str, weight: float, chat: bool) -> None:
        """Add one passage's words to `words`."""
        chunks = self._once(analysis.chunks, text)
        if weight != OWN:
            chunks = list(dict.fromkeys(chunks))
        previous = None
        for chunk in chunks:
            for name, technical, coined in self._names(chunk):
                if chat and name in CHAT_WORDS:
                    continue
                if name not in words:
                    if len(words) >= _MAX_LOOKUPS and not coined:
                        continue
                    words[name] = Word(name, technical, len(words))
                word = words[name]
                if weight == OWN:
                    word.count += 1
                else:  # however often a log repeats a word, it counts once
                    word.count = max(word.count, weight)
                if coined:
                    word.coined = True
                if not technical:
                    if previous:
                        self.pairs.add((previous, word))
                    previous = word

    def _names(self, chunk: str) -> list[_Name]:
        """Only the folder of a deep path depends on the vault."""
        if chunk.count("/") + chunk.count("\\") < 3:
            return self._once(_names_in, chunk)
        _, identifiers = self._once(analysis.split, chunk)
        return _names_in(chunk, self._known_folder(chunk, identifiers[0]) if identifiers else [])

    def _known_folder(self, chunk: str, path: str) -> list[str]:
        """For a deep path that no note has, find the nearest folder above it that one has."""
        if "/" in path and self.index.frequency("terms", path):
            return []
        for folder in folders(chunk):
            if self.index.frequency("terms", folder):
                return [folder]
        return []

    def _measure(self, word: Word) -> None:
        if not word.technical:
            word.terms = self._once(analysis.stems, word.text)
        word.zipf = self._lexicon.zipf(word.text)
        in_text = 0
        for term in word.terms:
            in_text = max(in_text, self.index.frequency("terms", term))
            word.in_names = max(word.in_names, self.index.frequency("name", term))
        word.sections = in_text or word.in_names
        word.idf = self._idf(word.sections)
        word.weight = word.idf * repeats(word.count)

    def _idf(self, sections: int) -> float:
        return log(1 + (self.index.size - sections + 0.5) / (sections + 0.5))

    def _parts(self, compound: str) -> list[str]:
        """Find the longest end and start that the vault knows as words: Laufwerk and Netz."""
        cuts = range(_MIN_PART - 1, len(compound) - _MIN_PART + 1)
        ends = [compound[cut:] for cut in cuts]
        starts = [compound[:cut] for cut in reversed(cuts)]
        parts = []
        for pieces in (ends, starts):
            for piece in pieces:
                stem = self._once(analysis.stems, piece)[-1]
                if len(stem) >= _MIN_PART and self.index.frequency("terms", stem):
                    parts.append(stem)
                    break
        return parts

    def _rare_identifiers(self) -> list[Word]:
        few = _FEW_NOTES
        if self.index.size < _SMALL_VAULT:
            few = _FEW_NOTES_IF_SMALL
        coined = [word for word in self.words if word.coined and word.sections]
        # One long note may hold a word in many sections. Telling takes a search, so only the
        # likeliest words get one.
        doubtful = rarest_first([word for word in coined if few < word.sections <= _MAX_COUNTED])
        in_few_notes = [word for word in doubtful[:_MAX_COINED] if self._count_notes(word) <= few]
        return [word for word in coined if word.sections <= few or word in in_few_notes]

    def _count_notes(self, word: Word) -> int:
        hits = []
        for clause in self.index.holding(word.terms):
            hits += self.index.find(clause, _MAX_COUNTED)
        return len({section >> SECTION_BITS for section in self.index.numbers("id", hits)})

    def is_compound(self, term: str, stem: str) -> bool:
        """Say whether the term is the stem joined to another word."""
        if term.endswith(stem):
            rest = term.removesuffix(stem)
        elif term.startswith(stem):
            rest = term.removeprefix(stem)
        else:
            return False
        letters = len(rest)
        if rest.endswith(("ae", "oe", "ue")):
            letters -= 1  # it was one umlaut
        if letters < 3:
            return False
        if len(stem) >= _LONG_STEM:
            return True
        return max(self._lexicon.zipf(rest), self._lexicon.zipf(rest.strip("s"))) > _REAL_WORD

    def grams(self) -> list[tuple[str, float]]:
        """Return the most telling letter groups, each with its weight."""
        counts: dict[str, float] = {}
        for word in self.words:
            if not word.technical and word not in self.context:
                for gram in self._once(analysis.grams, word.text):
                    counts[gram] = counts.get(gram, 0) + word.count
        rated = []
        for gram, count in counts.items():
            sections = self.index.frequency("grams", gram)
            if sections:
                weight = repeats(count)
                rated.append((-self._idf(sections) * weight, gram, weight))
        return [(gram, weight) for _, gram, weight in sorted(rated)[:_MAX_GRAMS]]


def _names_in(chunk: str, folder: list[str] | None = None) -> list[_Name]:
    plain, identifiers = analysis.split(chunk)
    folder = folder or []
    is_word = not identifiers and chunk[:-1].isalpha() and not chunk.isupper()
    is_ordinary = is_word or scripts.is_grouped(chunk)
    found = []
    for name in plain + identifiers + folder:
        technical = name not in plain
        coined = False
        if not is_ordinary:
            coined = name in folder or is_coined(Lexicon(), name, technical, chunk)
        found.append((name, technical, coined))
    return found


def _may_match_loosely(word: Word) -> bool:
    if word.technical:
        return False
    return bool(word.parts) or word.is_cyrillic or may_be_part(word.terms[-1])


def may_be_part(stem: str) -> bool:
    """Say whether the stem is looked for inside compounds."""
    return len(stem) >= _MIN_PART and not analysis.is_whole(stem)


def _worth_searching(words: list[Word]) -> list[Word]:
    """Keep the weightiest words and the rarest coined ones, in the prompt's order."""
    usable = [word for word in words if word.sections or not word.technical]
    coined = [word for word in usable if word.coined and word.sections]
    best = {*weightiest_first(usable)[:MAX_WORDS], *rarest_first(coined)[:_MAX_COINED]}
    return [word for word in usable if word in best]


def weightiest_first(words: list[Word]) -> list[Word]:
    """Words that no note holds come last."""
    return sorted(words, key=lambda word: (not word.sections, -word.weight))


def rarest_first(words: list[Word]) -> list[Word]:
    return sorted(words, key=lambda word: word.sections)


def repeats(count: float) -> float:
    """A word said twice counts more, but not twice as much."""
    if count <= 1:
        return count
    return 1 + log(count)
