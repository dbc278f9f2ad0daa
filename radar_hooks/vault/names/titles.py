"""When what someone typed is a note's title. A slug loses too much to decide that."""

import re

from radar_hooks.core import lazy_re
from radar_hooks.core.folding import compose, fold

UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_EMOJI_STYLE = "\ufe0f"  # it cannot be seen, and keyboards differ in adding it
# Only punctuation that parts words. Any other sign may be the very thing that a title is about.
_BETWEEN_WORDS = lazy_re.compile(
    r"(?<=[^\W\d])-(?=\w)|(?<=\d)-(?=[^\W\d])|(?<=\w)[,:;](?= )| [-\u2013\u2014] |(?<=\w)\.$"
)


def _plain(text: str) -> str:
    return " ".join(compose(text).replace(_EMOJI_STYLE, "").split())


def is_exact(typed: str, title: str) -> bool:
    """Letter case and spacing do not count. Case folding would take "Masse" for "Maße"."""
    typed = _plain(typed)
    title = _plain(title)
    return typed.lower() == title.lower() or typed == title.upper()


def is_respelled(typed: str, title: str) -> bool:
    """Tell whether the two differ only in punctuation between words, or in spelled-out umlauts."""
    typed = _plain(_BETWEEN_WORDS.sub(" ", _plain(typed))).lower()
    title = _plain(_BETWEEN_WORDS.sub(" ", _plain(title))).lower()
    if typed.translate(UMLAUTS) == title.translate(UMLAUTS):
        return True
    # Whoever spells out the umlauts has no ß on the keyboard either.
    has_umlauts = title.translate(UMLAUTS) != title
    return has_umlauts and typed == fold(title).translate(UMLAUTS)


def may_stand_in(typed: str, text: str) -> bool:
    """This is a quick test that spares parsing most notes."""
    longest_word = max(re.findall(r"\w+", compose(typed)), key=len, default="")
    return fold(longest_word) in fold(text)
