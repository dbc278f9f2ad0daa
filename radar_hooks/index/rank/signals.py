"""What speaks for a section, each as a number that `ranking` scales to between 0 and 1."""

from __future__ import annotations

from itertools import compress, pairwise
from math import sqrt

from radar_hooks.core import fastjson
from radar_hooks.index.language import stemming
from radar_hooks.index.rank.query import Query, Word, may_be_part
from radar_hooks.index.store import Index

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from tantivy import DocAddress

    from radar_hooks.index.records import Shown

_PASSAGE = 32  # terms; about 40 words
_FIRST_WORDS = 8
_NEIGHBOURS = 2  # terms apart, since a word may have two stems
_COMPOUND = 0.6  # what a match inside a compound is worth
_OTHER_FORM = 0.4  # what a Russian stem with another end is worth
_PARTS_BOOST = 1.4  # parts that make up most of a compound count as all of it
# Added to the number of terms, so that a very short text or title does not win by that alone.
_TEXT_PADDING = 8
_TITLE_PADDING = 2
_ROUNDING_ERROR = 1e-9


class Candidate:
    """A section that may be shown, with all that ranking learns about it."""

    def __init__(self, index: Index, address: DocAddress, id: int = 0, text_hash: int = 0) -> None:
        stored = index.searcher.doc(address).to_dict()
        self.id = id
        self.text_hash = text_hash
        self.path: str = stored["path"][0]
        self.terms: str = stored["terms"][0]
        self.title_terms: list[str] = stored["title"][0].split()
        self.name_terms: list[str] = stored["name"][0].split()
        self.shown: Shown = fastjson.loads(bytes(stored["shown"][0]).decode())
        self.genre = self.shown["genre"]
        self.term_list = self.terms.split()
        self.term_set = set(self.term_list)
        self.matched: dict[Word, float] = {}
        self.passage: list[Word] = []  # the prompt's words in the stretch that holds most of them
        self.in_title: list[Word] = []
        self.signals: dict[str, float] = {}
        self.score = 0.0
        self.piece = -1  # which piece of it is closest in meaning
        self.quoted: set[int] = set()  # the places of the lines that hold a quoted phrase
        self.flagged = False
        self.distance = 0.0  # up to 1 for a note of another project; see `elsewhere`
        self.version = ""  # changes with the note, and with what other notes say about it
        self.reason = ""  # why it stands where it does, if not by its score

    def holds(self, word: Word) -> bool:
        """Say whether it has the word itself, and not only as part of a compound."""
        return self.matched.get(word) == 1


def matches(query: Query, terms: str, present: set[str]) -> dict[Word, float]:
    """Find the prompt's words among these terms. A match in part of a compound counts less."""
    found = {word: 1.0 for term, word in query.by_term.items() if term in present}
    others = [(word, stem) for word, stem in query.loose if word not in found]
    return found | _loose_matches(query, others, terms, present)


def matches_by_line(query: Query, candidate: Candidate) -> list[dict[Word, float]]:
    """What the section lacks is not looked for in each line."""
    exact = [(term, word) for term, word in query.by_term.items() if term in candidate.term_set]
    in_section = _loose_matches(query, query.loose, candidate.terms, candidate.term_set)
    loose = [(word, stem) for word, stem in query.loose if word in in_section]
    by_line = []
    for terms in candidate.terms.split("\n"):
        present = set(terms.split())
        found = {word: 1.0 for term, word in exact if term in present}
        if loose:
            others = [(word, stem) for word, stem in loose if word not in found]
            found |= _loose_matches(query, others, terms, present)
        by_line.append(found)
    return by_line


def _loose_matches(
    query: Query, loose: list[tuple[Word, str]], terms: str, present: set[str]
) -> dict[Word, float]:
    found = {}
    for word, stem in loose:
        letters_in_parts = 0
        for part in word.parts:
            if part in present:
                letters_in_parts += len(part)
        if letters_in_parts:
            found[word] = _COMPOUND * min(1.0, _PARTS_BOOST * letters_in_parts / len(stem))
        elif stem in terms and _is_in_compound(query, stem, present):
            found[word] = _COMPOUND
        elif word.is_cyrillic and stemming.has_other_form(word.terms[0], present):
            found[word] = _OTHER_FORM
    return found


def _is_in_compound(query: Query, stem: str, present: set[str]) -> bool:
    if not may_be_part(stem):
        return False
    holders = [term for term in present if stem in term]
    return any(query.is_compound(term, stem) for term in holders)


def total_weight(shares: dict[Word, float]) -> float:
    return sum([word.weight * share for word, share in shares.items()])


def measure(query: Query, candidate: Candidate) -> None:
    """Add the signals that the index cannot give."""
    by_term = query.by_term
    in_name = [term for term in candidate.name_terms if term in by_term]
    title_terms = candidate.title_terms + in_name
    words: list[Any] = list(map(by_term.get, in_name + candidate.term_list))
    places = list(compress(enumerate(words), words))
    present = candidate.term_set.union(in_name) if in_name else candidate.term_set
    matched = matches(query, " ".join([candidate.terms, *in_name]), present)
    in_title = list(dict.fromkeys([by_term[term] for term in title_terms if term in by_term]))
    candidate.matched = matched
    candidate.in_title = in_title
    candidate.passage = _best_passage(places)
    opening = [word.idf * share for word, share in matched.items() if word.place < _FIRST_WORDS]
    candidate.signals.update(
        density=total_weight(matched) / sqrt(len(candidate.term_set) + _TEXT_PADDING),
        passage=sum([word.weight for word in candidate.passage]),
        pairs=_pairs(query, places),
        title=sum([word.weight for word in in_title]) / sqrt(len(title_terms) + _TITLE_PADDING),
        opening=sum(opening),
    )


def _best_passage(places: list[tuple[int, Word]]) -> list[Word]:
    """Slide a window over the section, and return the words of the weightiest one."""
    inside: dict[Word, int] = {}  # the last place of each word in the window
    weight = 0.0
    to_beat = _ROUNDING_ERROR
    best_start = best_end = start = 0
    for end, (place, word) in enumerate(places, 1):
        if word not in inside:
            weight += word.weight
        inside[word] = place
        while places[start][0] <= place - _PASSAGE:
            its_place, leaving = places[start]
            start += 1
            if inside[leaving] == its_place:
                del inside[leaving]
                weight -= leaving.weight
        if weight > to_beat:
            to_beat = weight + _ROUNDING_ERROR
            best_start, best_end = start, end
    return list({word: None for _, word in places[best_start:best_end]})


def _pairs(query: Query, places: list[tuple[int, Word]]) -> float:
    """Weigh the words that are neighbours both in the prompt and in the section."""
    found = {}
    for (here, first), (there, second) in pairwise(places):
        if there - here <= _NEIGHBOURS and first is not second and (first, second) in query.pairs:
            found[first, second] = min(first.idf, second.idf)
    return sum(found.values())
