"""The word in the vault that a mistyped one was meant to be."""

import difflib

import tantivy

from radar_hooks.index.language import analysis
from radar_hooks.index.rank import ranking
from radar_hooks.index.rank.query import Query, Word
from radar_hooks.index.rank.signals import Candidate
from radar_hooks.index.store import Index

_MAX_WORDS = 6
_MIN_LETTERS = 5
_MAX_LENGTH_DIFFERENCE = 2
_KNOWN_ZIPF = 3
_SECTIONS_READ = 4
_SIMILAR = 0.79  # one slip in five letters


def corrections(query: Query) -> dict[str, str]:
    """Return what was probably meant, by the word that was typed."""
    doubted = [word for word in query.words if _may_be_mistyped(word)]
    found = {}
    for word in doubted[:_MAX_WORDS]:
        nearby = sorted(_nearby_words(query.index, word))
        closest = difflib.get_close_matches(word.text, nearby, 1, _SIMILAR)
        if closest:
            found[word.text] = closest[0]
    return found


def _may_be_mistyped(word: Word) -> bool:
    """Only words that neither the vault nor everyday language knows are doubted."""
    if word.sections or word.technical or analysis.is_whole(word.text):
        return False
    return len(word.text) >= _MIN_LETTERS and word.zipf < _KNOWN_ZIPF


def _nearby_words(index: Index, word: Word) -> set[str]:
    """Collect words of about this length from the sections that hold something like it."""
    by_letters = [index.term("grams", gram) for gram in analysis.grams(word.text)]
    by_edits = [tantivy.Query.fuzzy_term_query(index.schema, "terms", term) for term in word.terms]
    chunks: set[str] = set()
    for clauses in (by_letters, by_edits):
        for _, address in index.find(ranking.any_of(clauses), _SECTIONS_READ):
            shown = Candidate(index, address).shown
            chunks.update(analysis.chunks(" ".join([shown["title"], *shown["lines"]])))
    nearby = set()
    for chunk in chunks:
        words, _ = analysis.split(chunk)
        for known in words:
            if abs(len(known) - len(word.text)) <= _MAX_LENGTH_DIFFERENCE:
                nearby.add(known)
    return nearby
