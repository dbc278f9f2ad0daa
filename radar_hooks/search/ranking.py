"""Tantivy proposes sections; a blend of signals orders them."""

from __future__ import annotations

from tantivy import Occur
from tantivy import Query as Clause

from radar_hooks.search import analysis, signals
from radar_hooks.search.query import Query, repeats
from radar_hooks.search.signals import Candidate
from radar_hooks.search.store import Index

# Fitted by benchmarks/fit.py.
WEIGHTS = {
    "words": 0.22,
    "letters": 0.21,
    "density": 0.15,
    "passage": 0.13,
    "pairs": 0.06,
    "title": 0.14,
    "opening": 0.09,
}
CANDIDATES = 24
_LETTERS_FIRST = 0.15  # the weight of letter groups while proposing; a word has about six
_TITLE_FIRST = 0.3
_CONTENTS_DISCOUNT = 0.6  # a list of links names every subject and answers none


def any_of(clauses: list[Clause]) -> Clause:
    return Clause.boolean_query([(Occur.Should, clause) for clause in clauses])


def within(clause: Clause, conditions: list[Clause]) -> Clause:
    """The clause's own scores, for the sections that meet all conditions."""
    required = [(Occur.Must, Clause.const_score_query(condition, 0.0)) for condition in conditions]
    return Clause.boolean_query([*required, (Occur.Must, clause)]) if conditions else clause


def outside(index: Index, folder: str) -> Clause:
    inside = index.term("labels", analysis.fold(f"path:{folder.strip('/')}"))
    return Clause.boolean_query([(Occur.Must, Clause.all_query()), (Occur.MustNot, inside)])


def rank(query: Query, wanted: int = 5, conditions: list[Clause] | None = None) -> list[Candidate]:
    """The best section of each note, best first."""
    return order(measured(query, wanted, conditions or []))


def measured(query: Query, wanted: int, conditions: list[Clause]) -> list[Candidate]:
    """Sections with their signals, each scaled so that the best has 1."""
    candidates = propose(query, wanted, conditions)
    for candidate in candidates:
        signals.measure(query, candidate)
    query.tops = {
        name: max([candidate.signals[name] for candidate in candidates], default=0)
        for name in WEIGHTS
    }
    return _scaled(query, candidates)


def by_gist(query: Query, gists: list[int], most: int, conditions: list[Clause]) -> list[Candidate]:
    """The first of these sections that meet the conditions, measured like those of `measured`."""
    index, searcher = query.index, query.index.searcher
    words, letters = _clauses(query)
    among = Clause.term_set_query(index.schema, "gist", gists if conditions else gists[:most])
    everything = any_of([Clause.const_score_query(Clause.all_query(), 0.0), *words, *letters])
    hits = searcher.search(
        within(everything, [among, *conditions]), 4 * len(gists) + 1, count=False
    ).hits
    ids, found = (
        searcher.fast_field_values(field, [address for _, address in hits])
        for field in ("id", "gist")
    )
    firsts = {
        gist: (hit, int(number or 0)) for hit, number, gist in zip(hits, ids, found, strict=True)
    }
    chosen = {}
    for gist in [gist for gist in gists if gist in firsts][:most]:
        (score, address), number = firsts[gist]
        chosen[number] = Candidate(searcher.doc(address).to_dict(), number, gist)
        chosen[number].signals.update(words=0.0, letters=score)
        signals.measure(query, chosen[number])
    return _scaled(query, _with_word_scores(index, chosen, words))


def _scaled(query: Query, candidates: list[Candidate]) -> list[Candidate]:
    for candidate in candidates:
        for name, top in query.tops.items():
            candidate.signals[name] = min(1.0, candidate.signals[name] / (top or 1))
    return candidates


def order(candidates: list[Candidate], weights: dict[str, float] = WEIGHTS) -> list[Candidate]:
    for candidate in candidates:
        blend = sum([weight * candidate.signals[name] for name, weight in weights.items()])
        candidate.score = round(blend * (1 - _CONTENTS_DISCOUNT * candidate.shown["links"]), 4)
    best: dict[str, Candidate] = {}
    for candidate in sorted(
        candidates, key=lambda candidate: (-candidate.score, candidate.path, candidate.id)
    ):
        if candidate.matched or ("meaning" in weights and candidate.score):
            best.setdefault(candidate.path, candidate)
    return list(best.values())


def _clauses(query: Query) -> tuple[list[Clause], list[Clause]]:
    """For the prompt's words, and for its letter groups."""
    index = query.index
    weighted = [
        (term, repeats(w.count) / len(w.terms))
        for w in query.words
        if w.sections
        for term in w.terms
    ]
    words = [index.term("terms", term, weight) for term, weight in weighted]
    words += [index.term("title", term, weight * _TITLE_FIRST) for term, weight in weighted]
    words += [
        index.term("name", term, 1 / len(w.terms))
        for w in query.words
        if w.in_names
        for term in w.terms
    ]
    return words, [
        index.term("grams", gram, weight * _LETTERS_FIRST) for gram, weight in query.grams()
    ]


def propose(query: Query, wanted: int, conditions: list[Clause]) -> list[Candidate]:
    index, searcher = query.index, query.index.searcher
    words, letters = _clauses(query)
    if not words and not letters:
        return []
    limit = max(CANDIDATES, 2 * wanted)
    everything = any_of(words + letters)
    hits = searcher.search(within(everything, conditions), 4 * limit, count=False).hits
    for word in sorted(query.identifiers, key=lambda word: word.sections)[
        :5
    ]:  # heard, whatever else the prompt says
        holders = any_of(
            [index.term(field, term) for term in word.terms for field in ("terms", "name")]
        )
        extra = searcher.search(within(everything, [holders, *conditions]), 1, count=False).hits
        hits, limit = extra + hits, limit + len(extra)
    addresses = [address for _, address in hits]
    ids, alike, gists = (
        searcher.fast_field_values(field, addresses) for field in ("id", "likeness", "gist")
    )
    chosen: dict[int, Candidate] = {}
    taken: dict[tuple[str, object], int] = {}
    for (score, address), number, likeness, gist in zip(hits, ids, alike, gists, strict=True):
        # Neither one long note nor many copies of one may crowd out the rest.
        assert isinstance(number, int)
        groups = {("note", number >> 16): 2, ("alike", likeness): wanted + 1}
        if (
            len(chosen) < limit
            and number not in chosen
            and all(taken.get(group, 0) < most for group, most in groups.items())
        ):
            taken.update({group: taken.get(group, 0) + 1 for group in groups})
            chosen[number] = Candidate(searcher.doc(address).to_dict(), number, int(gist or 0))
            chosen[number].signals.update(words=0.0, letters=score)
    return _with_word_scores(index, chosen, words)


def _with_word_scores(
    index: Index, chosen: dict[int, Candidate], words: list[Clause]
) -> list[Candidate]:
    """Split each one's score into the part that its words earned and the rest."""
    searcher = index.searcher
    if chosen and words:
        among = Clause.term_set_query(index.schema, "id", list(chosen))
        hits = searcher.search(within(any_of(words), [among]), len(chosen), count=False).hits
        for (score, _), number in zip(
            hits, searcher.fast_field_values("id", [a for _, a in hits]), strict=True
        ):
            found = chosen[int(number or 0)].signals
            found.update(words=score, letters=max(0.0, round(found["letters"] - score, 3)))
    return list(chosen.values())


def best_section(query: Query, path: str) -> list[Candidate]:
    """Of one note, whether it matches or not. Empty if the index lacks it."""
    index = query.index
    words = any_of([Clause.all_query(), *(index.term("terms", term) for term in query.by_term)])
    hits = index.searcher.search(within(words, [index.term("path", path)]), 1, count=False).hits
    return [Candidate(index.searcher.doc(address).to_dict()) for _, address in hits]
