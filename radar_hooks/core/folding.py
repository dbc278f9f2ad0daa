"""Compare names as people and case-blind drives do."""


def compose(text: str) -> str:
    """Return the text with umlauts and accents as single characters, which macOS splits."""
    if text.isascii():
        return text
    import unicodedata  # only here, since hooks pay for every import

    return unicodedata.normalize("NFC", text)


def fold(name: str) -> str:
    """Return the form in which two spellings of a name are equal.

    Locks, versions and other shared files are named by it, so it must stay as it is.
    """
    if name.isascii():
        return name.lower()  # the same, and quicker for the paths of a whole vault
    return compose(name).casefold()
