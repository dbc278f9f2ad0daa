"""One spelling for each word. The build imports this, so it must need no dependency."""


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
    return word.replace("ä", "ae").replace("ö", "oe").replace("ü", "ue")
