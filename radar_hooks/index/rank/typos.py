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
        in_names = _words_in_names(query.index, word)
        known = sorted(in_names | _words_in_text(query.index, word))
        nearby = [one for one in known if abs(len(one) - len(word.text)) <= _MAX_LENGTH_DIFFERENCE]
        # Letter groups find the rest of an unfinished word in a text, but a file's name has none.
        finished = [one for one in known if one in in_names and one.startswith(word.text)]
        closest = difflib.get_close_matches(word.text, nearby, 1, _SIMILAR) or finished
        if closest:
            found[word.text] = closest[0]
    return found


def _may_be_mistyped(word: Word) -> bool:
    """Only words that neither the vault nor everyday language knows are doubted."""
    if word.sections or word.technical or analysis.is_whole(word.text):
        return False
    return len(word.text) >= _MIN_LETTERS and word.zipf < _KNOWN_ZIPF


def _words_in_names(index: Index, word: Word) -> set[str]:
    """Collect the words of the file names that start like it, or nearly hold it."""
    found: set[str] = set()
    for slips, is_start in ((0, True), (1, False), (2, False)):
        clauses = [
            tantivy.Query.fuzzy_term_query(index.schema, "name", term, slips, prefix=is_start)
            for term in word.terms
        ]
        for _, address in index.find(ranking.any_of(clauses), _SECTIONS_READ):
            found |= _words(Candidate(index, address).path.rpartition("/")[2].rpartition(".")[0])
    return found


def _words_in_text(index: Index, word: Word) -> set[str]:
    """Collect the words of the sections that hold something like it."""
    by_letters = [index.term("grams", gram) for gram in analysis.grams(word.text)]
    by_edits = [tantivy.Query.fuzzy_term_query(index.schema, "terms", term) for term in word.terms]
    found: set[str] = set()
    for clauses in (by_letters, by_edits):
        for _, address in index.find(ranking.any_of(clauses), _SECTIONS_READ):
            shown = Candidate(index, address).shown
            found |= _words(" ".join([shown["title"], *shown["lines"]]))
    return found


def _words(text: str) -> set[str]:
    return {word for chunk in set(analysis.chunks(text)) for word in analysis.split(chunk)[0]}
