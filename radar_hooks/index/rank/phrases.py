"""Words in quotes, which must stand together. The index knows no word order, so text is read."""

import json

import tantivy

from radar_hooks.core import lazy_re
from radar_hooks.index.language import analysis, scripts
from radar_hooks.index.language.spelling import fold_word
from radar_hooks.index.rank.signals import Candidate
from radar_hooks.index.records import Shown
from radar_hooks.index.store import TEXT_HASH, Index

_QUOTED = lazy_re.compile(r'["“„]([^"“”„]+)["“”]')
_WORD = lazy_re.compile(r"[^\W_]+(?:\+\+|(?<=\b[a-z])#)?")


def quoted(asked: str) -> list[str]:
    return [phrase for phrase in _QUOTED.findall(asked) if _bare_words(phrase).strip()]


def required_words(index: Index, phrases: list[str]) -> list[tantivy.Query]:
    clauses = []
    for chunk in analysis.chunks(" ".join(phrases)):
        terms = analysis.terms(chunk)
        if terms:
            clauses.append(index.term("terms", terms[0]))
    return clauses


def holders(candidates: list[Candidate], phrases: list[str]) -> list[Candidate]:
    """Keep the sections that hold all phrases, and note the lines in which one stands."""
    if not phrases:
        return candidates
    wanted = [_bare_words(phrase) for phrase in phrases]
    kept = [candidate for candidate in candidates if _holds(candidate.shown, wanted)]
    for candidate in kept:
        for place, line in enumerate(map(_bare_words, candidate.shown["lines"])):
            if any(phrase in line for phrase in wanted):
                candidate.quoted.add(place)
    return kept


def scan(
    index: Index, phrases: list[str], conditions: list[tantivy.Query], most: int
) -> list[Candidate]:
    """Find phrases of words that are too common to be indexed, in up to `most` notes."""
    wanted = [_bare_words(phrase) for phrase in phrases]
    if not all(phrase.strip() for phrase in wanted):
        return []
    clauses = [(tantivy.Occur.Must, one) for one in [tantivy.Query.all_query(), *conditions]]
    matches = index.find(tantivy.Query.boolean_query(clauses), index.size + 1)
    rows = zip(
        matches, index.numbers("id", matches), index.numbers(TEXT_HASH, matches), strict=True
    )
    by_path: dict[str, Candidate] = {}
    for (_, address), id, text_hash in rows:
        if len(by_path) == most:
            break
        shown = json.loads(bytes(index.searcher.doc(address).to_dict()["shown"][0]))
        if _holds(shown, wanted):
            candidate = Candidate(index, address, id, text_hash)
            candidate.score = 1.0
            by_path.setdefault(candidate.path, candidate)
    return holders([by_path[path] for path in sorted(by_path)], phrases)


def _holds(shown: Shown, wanted: list[str]) -> bool:
    words = _bare_words(" ".join([shown["title"], *shown["lines"]]))
    return all(phrase in words for phrase in wanted)


def _bare_words(text: str) -> str:
    """Put spaces around each word, and around each letter of a script that is cut into groups."""
    if text.isascii():
        words = _WORD.findall(" ".join(analysis.chunks(text)).lower())
    else:
        words = []
        for chunk in analysis.chunks(text):
            if scripts.is_grouped(chunk):
                words += chunk
            else:
                words += _WORD.findall(fold_word(chunk))
    return f" {' '.join(words)} "
