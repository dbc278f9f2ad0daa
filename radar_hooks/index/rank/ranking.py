"""Tantivy proposes sections, and a blend of signals orders them."""

from __future__ import annotations

from tantivy import Occur
from tantivy import Query as Clause

from radar_hooks.index.language import genres
from radar_hooks.index.language.spelling import fold_word
from radar_hooks.index.rank import signals
from radar_hooks.index.rank.query import Query, rarest_first, repeats
from radar_hooks.index.rank.signals import Candidate
from radar_hooks.index.store import SECTION_BITS, TEXT_HASH, Index

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

# Fitted by benchmarks/fit.py.
WEIGHTS = {
    "words": 0.22,  # BM25 of the prompt's terms
    "letters": 0.21,  # BM25 of its letter groups
    "density": 0.15,  # how much of the prompt a section holds, for its length
    "passage": 0.13,  # how much of it stands close together
    "pairs": 0.06,  # words that are neighbours in both
    "title": 0.14,
    "opening": 0.09,  # the prompt's first words
}
CANDIDATES = 24
_SPARE = 4  # times as many sections are fetched as are wanted, since many are passed over
_SECTIONS_PER_NOTE = 2
_MAX_IDENTIFIERS = 5
_FIRST_FEW = 3
_LETTERS_FIRST = 0.15  # the weight of letter groups while proposing; a word has about six
_TITLE_FIRST = 0.3
_CONTENTS_DISCOUNT = 0.6  # a list of links names every subject and answers none
_BY_GENRE = {genres.LESSON: 1.25, genres.OTHER: 1.0, genres.RECORD: 0.7}


def any_of(clauses: list[Clause]) -> Clause:
    return Clause.boolean_query([(Occur.Should, clause) for clause in clauses])


def within(clause: Clause, conditions: list[Clause]) -> Clause:
    """Keep the clause's own scores, for the sections that meet all conditions."""
    if not conditions:
        return clause
    required = [(Occur.Must, Clause.const_score_query(condition, 0.0)) for condition in conditions]
    return Clause.boolean_query([*required, (Occur.Must, clause)])


def outside(index: Index, folder: str) -> Clause:
    inside = index.term("labels", fold_word(f"path:{folder.strip('/')}"))
    return Clause.boolean_query([(Occur.Must, Clause.all_query()), (Occur.MustNot, inside)])


def rank(query: Query, wanted: int = 5, conditions: list[Clause] | None = None) -> list[Candidate]:
    """Return the best section of each note, best first."""
    return order(measured(query, wanted, conditions or []))


def measured(query: Query, wanted: int, conditions: list[Clause]) -> list[Candidate]:
    return measure(query, propose(query, wanted, conditions))


def measure(query: Query, candidates: list[Candidate]) -> list[Candidate]:
    """Return the sections with their signals, each signal scaled so that its best value is 1."""
    for candidate in candidates:
        signals.measure(query, candidate)
    for name in WEIGHTS:
        query.tops[name] = max([candidate.signals[name] for candidate in candidates], default=0)
    _scale(query, candidates)
    return candidates


def by_text_hash(
    query: Query, hashes: list[int], most: int, conditions: list[Clause]
) -> list[Candidate]:
    """Return the first of these sections that meet the conditions, measured like the others."""
    index = query.index
    words = _word_clauses(query)
    everything = any_of(
        [Clause.const_score_query(Clause.all_query(), 0.0), *words, *_letter_clauses(query)]
    )
    considered = hashes
    if not conditions:
        considered = hashes[:most]
    among = Clause.term_set_query(index.schema, TEXT_HASH, considered)
    matches = index.find(within(everything, [among, *conditions]), _SPARE * len(hashes) + 1)
    ids = index.numbers("id", matches)
    places = {text_hash: place for place, text_hash in enumerate(index.numbers(TEXT_HASH, matches))}
    present = [text_hash for text_hash in hashes if text_hash in places]
    chosen = {}
    for text_hash in present[:most]:
        place = places[text_hash]
        score, address = matches[place]
        candidate = Candidate(index, address, ids[place], text_hash)
        candidate.signals.update(words=0.0, letters=score)
        signals.measure(query, candidate)
        chosen[candidate.id] = candidate
    _split_scores(index, chosen, words)
    candidates = list(chosen.values())
    _scale(query, candidates)
    return candidates


def order(candidates: list[Candidate], weights: dict[str, float] = WEIGHTS) -> list[Candidate]:
    """Score the sections, and return the best one of each note, best first."""
    for candidate in candidates:
        blend = sum([weight * candidate.signals[name] for name, weight in weights.items()])
        candidate.score = round(blend * (1 - _CONTENTS_DISCOUNT * candidate.shown["links"]), 4)
    best: dict[str, Candidate] = {}
    for candidate in sorted(candidates, key=lambda one: (-one.score, one.path, one.id)):
        if candidate.matched or ("meaning" in weights and candidate.score):
            best.setdefault(candidate.path, candidate)
    return list(best.values())


def lessons_first(ranked: list[Candidate]) -> list[Candidate]:
    """A record of past work shares many words with new work, and seldom helps with it."""
    for candidate in ranked:
        candidate.score = round(candidate.score * _BY_GENRE[candidate.genre], 4)
    return sorted(ranked, key=lambda one: -one.score)


def best_section(query: Query, path: str) -> Candidate | None:
    """Return a note's best section, even if it does not match. None means it is not indexed."""
    index = query.index
    words = [index.term("terms", term) for term in query.by_term]
    in_note = within(any_of([Clause.all_query(), *words]), [index.term("path", path)])
    matches = index.find(in_note, 1)
    if not matches:
        return None
    _, address = matches[0]
    return Candidate(index, address, text_hash=index.numbers(TEXT_HASH, matches)[0])


def propose(
    query: Query,
    wanted: int,
    conditions: list[Clause],
    are_hopeless: Callable[[list[Candidate]], bool] | None = None,
) -> list[Candidate]:
    """If the first few are hopeless, the rest is not read and none is returned."""
    index = query.index
    words = _word_clauses(query)
    letters = _letter_clauses(query)
    if not words and not letters:
        return []
    limit = max(CANDIDATES, 2 * wanted)
    everything = any_of(words + letters)
    matches = index.find(within(everything, conditions), _SPARE * limit)
    # A rare identifier is heard, whatever else the prompt says.
    for word in rarest_first(query.identifiers)[:_MAX_IDENTIFIERS]:
        holders = any_of(index.holding(word.terms))
        extra = index.find(within(everything, [holders, *conditions]), 1)
        matches = extra + matches
        limit += len(extra)
    ids = index.numbers("id", matches)
    likenesses = index.numbers("likeness", matches)
    hashes = index.numbers(TEXT_HASH, matches)
    places: dict[int, int] = {}  # among the matches, by id
    # Neither one long note nor many copies of one may crowd out the rest.
    per_note: dict[int, int] = {}
    per_likeness: dict[int, int] = {}
    for place, (id, likeness) in enumerate(zip(ids, likenesses, strict=True)):
        if len(places) == limit:
            break
        note = id >> SECTION_BITS
        of_this_note = per_note.get(note, 0)
        alike = per_likeness.get(likeness, 0)
        if id in places or of_this_note == _SECTIONS_PER_NOTE or alike > wanted:
            continue
        per_note[note] = of_this_note + 1
        per_likeness[likeness] = alike + 1
        places[id] = place

    def read(most: int) -> list[Candidate]:
        chosen = {}
        for id, place in list(places.items())[:most]:
            score, address = matches[place]
            chosen[id] = Candidate(index, address, id, hashes[place])
            chosen[id].signals.update(words=0.0, letters=score)
        _split_scores(index, chosen, words)
        return list(chosen.values())

    if are_hopeless and len(places) > _FIRST_FEW and are_hopeless(read(_FIRST_FEW)):
        return []
    return read(limit)


def _word_clauses(query: Query) -> list[Clause]:
    index = query.index
    in_text = []
    in_title = []
    in_name = []
    for word in query.words:
        if not word.sections:
            continue
        weight = repeats(word.count) / len(word.terms)
        for term in word.terms:
            in_text.append(index.term("terms", term, weight))
            in_title.append(index.term("title", term, weight * _TITLE_FIRST))
            if word.in_names:
                in_name.append(index.term("name", term, 1 / len(word.terms)))
    return in_text + in_title + in_name


def _letter_clauses(query: Query) -> list[Clause]:
    index = query.index
    return [index.term("grams", gram, weight * _LETTERS_FIRST) for gram, weight in query.grams()]


def _split_scores(index: Index, chosen: dict[int, Candidate], words: list[Clause]) -> None:
    """Move the part of each score that the words earned from `letters` to `words`."""
    if not chosen or not words:
        return
    among = index.one_of("id", list(chosen))
    matches = index.find(within(any_of(words), [among]), len(chosen))
    for (score, _), id in zip(matches, index.numbers("id", matches), strict=True):
        found = chosen[id].signals
        found["words"] = score
        found["letters"] = max(0.0, round(found["letters"] - score, 3))


def _scale(query: Query, candidates: list[Candidate]) -> None:
    for name, top in query.tops.items():
        top = top or 1
        for candidate in candidates:
            value = candidate.signals[name]
            candidate.signals[name] = value / top if value < top else 1.0
