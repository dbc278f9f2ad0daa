"""One spelling for each word. The build imports this, so it must need no dependency."""

_SPELLINGS = (
    ("ä", "ae"),
    ("ö", "oe"),
    ("ü", "ue"),
    ("ё", "е"),  # Russians mostly leave the dots out
    # Turkish has an i with a dot and one without, each in both cases. All four become one.
    ("i\u0307", "i"),
    ("ı", "i"),
)


def normalize(text: str) -> str:
    if text.isascii():
        return text
    import unicodedata

    return unicodedata.normalize("NFC", text)


def fold_word(word: str) -> str:
    """Spell a word as the index does: in lower case, and with ae, oe and ue for the umlauts."""
    word = word.casefold()
    if word.isascii():
        return word
    for letter, spelling in _SPELLINGS:
        word = word.replace(letter, spelling)
    return word
