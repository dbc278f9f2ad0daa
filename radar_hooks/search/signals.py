"""What speaks for a section, each as a number of about 0 to 1."""

from __future__ import annotations

from math import sqrt

from radar_hooks.base import fastjson
from radar_hooks.base.fastjson import Json
from radar_hooks.search.query import Query, Word

_PASSAGE = 32  # terms; about 40 words
_FIRST_WORDS = 8
_COMPOUND = 0.6  # what a match inside a compound is worth


class Candidate:
    """One section."""

    def __init__(self, stored: dict[str, list[str]], number: int = 0, gist: int = 0) -> None:
        self.id = number
        self.gist = gist
        self.path = stored["path"][0]
        self.terms = stored["terms"][0]
        self.title_terms = stored["title"][0].split()
        self.name_terms = stored["name"][0].split()
        self.shown: Json = fastjson.loads(bytes(stored["shown"][0]).decode())  # type: ignore[arg-type]
        self.term_list = self.terms.split()
        self.term_set = set(self.term_list)
        self.matched: dict[Word, float] = {}
        self.passage: list[Word] = []  # the prompt's words in the stretch that holds most of them
        self.in_title: list[Word] = []
        self.signals: dict[str, float] = {}
        self.score = 0.0
        self.piece = -1  # which piece of it is closest in meaning
        self.flagged = False
        self.reason = ""  # why it stands where it does, if not by its score


def matches(query: Query, terms: str, present: set[str]) -> dict[Word, float]:
    """The prompt's words among these terms, with a smaller share for a match in part of a compound."""
    found = {query.by_term[term]: 1.0 for term in query.by_term if term in present}
    for word in query.words:
        if word in found or word.technical:
            continue
        stem = word.terms[-1]
        if inside := [part for part in word.parts if part in present]:
            found[word] = _COMPOUND * min(1.0, 1.4 * sum(map(len, inside)) / len(stem))
        elif (
            len(stem) >= 4
            and stem in terms
            and any(query.compounds(term, stem) for term in present if stem in term)
        ):
            found[word] = _COMPOUND
    return found


def measure(query: Query, candidate: Candidate) -> None:
    """Adds the signals that the index cannot give."""
    by_term = query.by_term
    named = [term for term in candidate.name_terms if term in by_term]
    titled = candidate.title_terms + named
    places = [
        (place, by_term[term])
        for place, term in enumerate(named + candidate.term_list)
        if term in by_term
    ]
    candidate.matched = matched = matches(
        query, " ".join([candidate.terms, *named]), candidate.term_set.union(named)
    )
    candidate.in_title = in_title = list(
        dict.fromkeys([by_term[term] for term in titled if term in by_term])
    )
    candidate.passage = _best_passage(places)
    mass = sum([word.weight * share for word, share in matched.items()])
    candidate.signals.update(
        density=mass / sqrt(len(candidate.term_set) + 8),
        passage=sum([word.weight for word in candidate.passage]),
        pairs=_pairs(query, places),
        title=sum([word.weight for word in in_title]) / sqrt(len(titled) + 2),
        opening=sum(
            [word.idf * share for word, share in matched.items() if word.place < _FIRST_WORDS]
        ),
    )


def _best_passage(places: list[tuple[int, Word]]) -> list[Word]:
    inside: dict[Word, int] = {}
    best = mass = 0.0
    start, span = 0, (0, 0)
    for end, (place, word) in enumerate(places, 1):
        seen = inside.get(word, 0)
        inside[word] = seen + 1
        if not seen:
            mass += word.weight
        while places[start][0] <= place - _PASSAGE:
            old = places[start][1]
            start += 1
            inside[old] -= 1
            if not inside[old]:
                mass -= old.weight
        if mass > best + 1e-9:
            best, span = mass, (start, end)
    return list(dict.fromkeys([word for _, word in places[span[0] : span[1]]]))


def _pairs(query: Query, places: list[tuple[int, Word]]) -> float:
    """Words that are neighbours in the prompt and in the section."""
    found = {}
    for (here, first), (there, second) in zip(places, places[1:], strict=False):  # noqa: RUF007 - spares an import
        if there - here <= 2 and first is not second and (first, second) in query.pairs:
            found[first, second] = min(first.idf, second.idf)
    return sum(found.values())
