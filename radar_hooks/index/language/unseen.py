"""Take out of a text what its reader does not see. Hooks run this, so it does without `re`."""

from __future__ import annotations

from radar_hooks.core.text import ESCAPE, uncoloured

_ESCAPABLE = frozenset("!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~")
# The soft hyphen, the zero-width space, the word joiner and the byte order mark. The zero-width
# joiners are not among them, since they shape emoji and Persian or Bengali letters.
_BREAK_HINTS = "\u00ad\u200b\u2060\ufeff"
_ENTITIES = {"&nbsp;": " ", "&#160;": " ", "&shy;": "", "&zwj;": "", "&zwnj;": "", "&#8203;": ""}
# Marks that writers put or leave out at will: accents for stress, the vowel points of Hebrew and
# Arabic, and Arabic's stretching line. Then fillers and variation selectors.
_OPTIONAL = (
    range(0x0300, 0x0370),
    range(0x0591, 0x05BE),
    range(0x05C1, 0x05C3),
    range(0x0640, 0x0641),
    range(0x064B, 0x0653),
    range(0x3164, 0x3165),
    range(0xFE00, 0xFE10),
    range(0xE0100, 0xE01F0),
)
_HYPHENS = "\u2010\u2011"
_WIDTH_FORMS = range(0xFF00, 0xFFF0)


def is_plain(text: str) -> bool:
    """Say whether the text is ASCII that hides nothing."""
    return text.isascii() and ESCAPE not in text and "&" not in text and "\\" not in text


def for_showing(text: str) -> str:
    """Drop what would only garble a line. Backslashes stay, since code needs them."""
    text = uncoloured(text)
    if not text.isascii():
        for hint in _BREAK_HINTS:
            text = text.replace(hint, "")
    return text


def for_matching(text: str) -> str:
    """Spell the text as it reads, with one form for each letter and digit."""
    if is_plain(text):
        return text
    text = for_showing(text)
    if "&" in text:
        for entity, meaning in _ENTITIES.items():
            text = text.replace(entity, meaning)
    if "\\" in text:
        text = " ".join(map(_unescaped, text.split()))
    if text.isascii():
        return text
    import unicodedata

    # The second pass joins half-width kana with their voicing marks.
    composed = unicodedata.normalize("NFC", text)
    return unicodedata.normalize("NFC", composed.translate(_PLAIN_FORMS))


def _unescaped(chunk: str) -> str:
    """Undo Markdown's escapes. One backslash that escapes nothing marks a Windows path."""
    if "\\" not in chunk:
        return chunk
    kept = []
    for part in chunk.split("\\\\"):
        first, *escaped = part.split("\\")
        if any(rest and rest[0] not in _ESCAPABLE for rest in escaped):
            return chunk
        kept.append(first + "".join(escaped))
    return "\\".join(kept)


class _PlainForms(dict[int, str]):
    """A table for `str.translate` that works out each character when it first occurs."""

    def __missing__(self, code: int) -> str:
        self[code] = _plain_form(code)
        return self[code]


def _plain_form(code: int) -> str:
    import unicodedata

    character = chr(code)
    if unicodedata.category(character) == "Cf" or any(code in marks for marks in _OPTIONAL):
        return ""
    if character in _HYPHENS:
        return "-"
    if character.isdecimal():
        return str(int(character))
    # Symbols keep their form, or the sign in Docker™ would become part of the word.
    if character.isalpha() or code in _WIDTH_FORMS:
        return unicodedata.normalize("NFKC", character)
    return character


_PLAIN_FORMS = _PlainForms()
