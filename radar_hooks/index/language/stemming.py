"""A word's stems. Its alphabet chooses the stemmers, and no language is guessed."""

from __future__ import annotations

from tantivy import Filter, TextAnalyzer, TextAnalyzerBuilder, Tokenizer

from radar_hooks.index.language import scripts

_GREEK = "\u0370"
_CYRILLIC = "\u0400"
_AFTER_CYRILLIC = "\u0530"
_RUSSIAN_VOWELS = "аеиоуыэюя"
_MIN_RUSSIAN_STEM = 3
_MIN_ROOT = 4  # letters
_MAX_SUFFIX = 2


def _analyzer(*filters: Filter) -> TextAnalyzer:
    builder = TextAnalyzerBuilder(Tokenizer.raw())
    for one in filters:
        builder = builder.filter(one)
    return builder.build()


_english = _analyzer(Filter.stemmer("english"), Filter.ascii_fold()).analyze
_german = _analyzer(Filter.stemmer("german"), Filter.ascii_fold()).analyze
_greek = _analyzer(Filter.stemmer("greek")).analyze
_russian = _analyzer(Filter.stemmer("russian")).analyze


def stems(word: str) -> tuple[str, ...]:
    """Return a folded word's stems. In Latin letters they are the English and the German one."""
    if word >= _GREEK and scripts.is_grouped(word):
        return (word,)
    if word < _GREEK or word >= _AFTER_CYRILLIC:
        first = _english(word)[0]
        second = _german(word)[0]
    elif word < _CYRILLIC:
        return (_greek(word)[0] or word,)
    else:
        first = _russian(word)[0] or word
        second = _russian_base(word)
    if first == second:
        return (first,)
    return (first, second)


def is_cyrillic(word: str) -> bool:
    return _CYRILLIC <= word < _AFTER_CYRILLIC


def has_other_form(stem: str, terms: set[str]) -> bool:
    """Look for a Russian stem that differs only at its end, as those of создать and создан do."""
    root = stem[: max(_MIN_ROOT, len(stem) - _MAX_SUFFIX)]
    if len(root) < _MIN_ROOT:
        return False
    return any(term.startswith(root) and len(term) <= len(stem) + _MAX_SUFFIX for term in terms)


def _russian_base(word: str) -> str:
    """Join the forms that the stemmer parts: запись and записи, or ошибок and ошибка."""
    base = word.rstrip(_RUSSIAN_VOWELS + "ьй")
    if len(base) < _MIN_RUSSIAN_STEM:
        return word
    if len(word) > 4 and word.endswith(("ок", "ек", "ец")):  # the other forms lack this vowel
        if word[-3] in _RUSSIAN_VOWELS:
            return f"{word[:-2]}й{word[-1]}"
        return word[:-2] + word[-1]
    return base
