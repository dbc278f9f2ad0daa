"""The words of the vault that a word may become while a person is still typing it."""

from radar_hooks.index.language import stemming
from radar_hooks.index.language.spelling import fold_word, normalize
from radar_hooks.index.store import Index

_MIN_LETTERS = 2
_MOST = 5  # of each field
_FIELDS = ("terms", "name")


def of_last_word(index: Index, asked: str) -> list[str]:
    """Return nothing if a space has ended the word, or if a note holds it as it is."""
    last = normalize(asked).rpartition(" ")[2]
    if len(last) < _MIN_LETTERS or not last.isalnum():
        return []
    word = fold_word(last)
    if any(index.frequency(field, stem) for field in _FIELDS for stem in stemming.stems(word)):
        return []
    found = []
    for field in _FIELDS:
        found += [term for term, _ in index.searcher.terms_with_prefix(field, word, limit=_MOST)]
    return list(dict.fromkeys(found))
