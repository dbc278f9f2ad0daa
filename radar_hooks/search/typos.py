"""The word in the vault that a mistyped one was meant to be."""

import difflib

import tantivy

from radar_hooks.search import analysis, ranking
from radar_hooks.search.query import Query, Word
from radar_hooks.search.signals import Candidate

_MAX_WORDS = 6
_SIMILAR = 0.79  # one slip in five letters


def corrections(query: Query) -> dict[str, str]:
    """Only words that neither the vault nor everyday language knows are doubted. Identifiers never are."""
    doubted = [
        w
        for w in query.words
        if not w.sections and not w.technical and len(w.text) > 4 and w.zipf < 3
    ]
    found = {word.text: _nearest(query, word) for word in doubted[:_MAX_WORDS]}
    return {typed: meant for typed, meant in found.items() if meant}


def _nearest(query: Query, word: Word) -> str:
    index = query.index
    by_letters = ranking.any_of([index.term("grams", gram) for gram in analysis.grams(word.text)])
    by_edits = ranking.any_of(
        [tantivy.Query.fuzzy_term_query(index.schema, "terms", term) for term in word.terms]
    )
    chunks: set[str] = set()
    for clause in (by_letters, by_edits):
        for _, address in index.searcher.search(clause, 4, count=False).hits:
            shown = Candidate(index.searcher.doc(address).to_dict()).shown
            chunks.update(" ".join([shown["title"], *shown["lines"]]).split())
    words = {
        known
        for chunk in chunks
        for known in analysis.split(chunk)[0]
        if abs(len(known) - len(word.text)) < 3
    }
    return "".join(difflib.get_close_matches(word.text, sorted(words), 1, _SIMILAR))
