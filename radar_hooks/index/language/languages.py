"""The language of a text, told by its function words."""

from __future__ import annotations

from radar_hooks.index.language import stopwords
from radar_hooks.index.language.analysis import PUNCTUATION
from radar_hooks.index.language.spelling import fold_word

_MAX_CHARS = 4000
# English texts have these too, as words, commands or names.
_DOUBTFUL = frozenset("bin des dir du es hat im man mit war".split())
_GERMAN_CHAT = frozenset("bitte danke ja mach mal nein".split())
_MARKERS = {
    "en": stopwords.ENGLISH - stopwords.GERMAN,
    "de": (stopwords.GERMAN - stopwords.ENGLISH - _DOUBTFUL) | _GERMAN_CHAT,
    "ru": stopwords.RUSSIAN,
}
_TELLING = _DOUBTFUL.union(*_MARKERS.values())


def of(text: str) -> str:
    """Return the language's code, or nothing if the text does not show it."""
    words = [word.strip(PUNCTUATION) for word in fold_word(text[:_MAX_CHARS]).split()]
    words = list(filter(_TELLING.__contains__, words))
    counts = {code: sum(map(known.__contains__, words)) for code, known in _MARKERS.items()}
    if not counts["en"]:
        counts["de"] += sum([word in _DOUBTFUL for word in words]) // 2
    most = max(counts.values())
    leading = [code for code, count in counts.items() if count == most]
    if len(leading) > 1:
        return ""
    return leading[0]


def label(code: str) -> str:
    """Return the label that the index gives each section of a note in this language."""
    return f"language:{code}"
