"""Make users' text safe to show on one line."""

MONTHS = {
    "en": (
        "January February March April May June July August September October November December"
    ).split(),
    "de": (
        "Januar Februar März April Mai Juni Juli August September Oktober November Dezember"
    ).split(),
}
# Control characters, line separators, and the marks that turn the direction of writing.
_CONTROLS = dict.fromkeys(
    [*range(32), *range(127, 160), *range(0x2028, 0x202F), *range(0x2066, 0x206A)], " "
)
# What Unicode lets a display leave out (Default_Ignorable_Code_Point), though a model reads it.
_UNSEEN = dict.fromkeys(
    [
        *(0xAD, 0x34F, 0x61C, 0x115F, 0x1160, 0x17B4, 0x17B5, 0x3164, 0xFEFF, 0xFFA0),
        *range(0x180B, 0x1810),
        *(0x200B, 0x200E, 0x200F),
        *range(0x202A, 0x202F),
        *range(0x2060, 0x2070),
        *range(0xFE00, 0xFE0E),
        *range(0xFFF0, 0xFFFC),
        *range(0x1BCA0, 0x1BCA4),
        *range(0x1D173, 0x1D17B),
    ]
)
_TAGS = ("\U000e0000", "\U000e0fff")  # and more variation selectors; too many for the table
# These shape emoji and Persian or Indic letters, also in file names. A run of them can spell text.
_SHAPERS = "\u200c\u200d\ufe0e\ufe0f"
_MAY_BE_UNSEEN = frozenset([*map(chr, _UNSEEN), *_SHAPERS])
_EMOJI_THEN_JOINER = "\ufe0f\u200d"
_KEYCAP = "\u20e3"
# Hosts wrap injected text in these tags, so a note must not open or close one.
_HOST_TAGS = ("system", "hook_context", "task-notification", "untrusted_context")
ESCAPE = "\x1b"
_CODE_PARAMETERS = "0123456789:;<=>?"


def uncoloured(text: str) -> str:
    """Drop a terminal's control sequences: colours, moves of the cursor, links and titles."""
    first, *coded = text.replace("\x9b", ESCAPE + "[").split(ESCAPE)
    return first + "".join(map(_after_code, coded))


def _after_code(text: str) -> str:
    """Return what is left of the text after an escape character, once its code is gone."""
    if text.startswith("["):
        rest = text[1:].lstrip(_CODE_PARAMETERS)
        if rest.startswith((" q", "!p")):  # the cursor's shape, and a reset
            return rest[2:]
        if "@" <= rest[:1] <= "~":
            return rest[1:]
        return rest
    if text.startswith("]"):  # it goes up to a bell or the next escape
        line, newline, below = text.partition("\n")
        return line.partition("\a")[2] + newline + below
    return text.removeprefix("(B").removeprefix("(0").removeprefix("\\")


def visible(text: str) -> str:
    """Drop the characters that a person cannot see. Lines and indentation stay."""
    if text.isascii():
        return text
    characters = set(text)
    if max(characters) < _TAGS[0] and _MAY_BE_UNSEEN.isdisjoint(characters):
        return text
    text = text.translate(_UNSEEN)
    if max(text, default="") >= _TAGS[0]:
        text = "".join([one for one in text if not _TAGS[0] <= one <= _TAGS[1]])
    if not any(shaper in text for shaper in _SHAPERS):
        return text
    kept = [""]
    for place, one in enumerate(text):
        if one not in _SHAPERS or _shapes(kept[-1], one, text[place + 1 : place + 2]):
            kept.append(one)
    return "".join(kept)


def _shapes(before: str, shaper: str, after: str) -> bool:
    if before in _SHAPERS:
        return before + shaper == _EMOJI_THEN_JOINER
    return not before.isascii() or after == _KEYCAP


def printable(text: str) -> str:
    if not text.isprintable():
        text = text.translate(_CONTROLS)
    parts = visible(text).split("<")
    shown = [parts[0]]
    for part in parts[1:]:
        if part.lstrip("/ ").lower().startswith(_HOST_TAGS):
            shown.append("‹" + part)
        else:
            shown.append("<" + part)
    return "".join(shown)


def one_line(text: str, max_bytes: int = 100_000) -> str:
    text = " ".join(printable(text).split())
    data = text.encode(errors="replace")
    if len(data) <= max_bytes:
        return data.decode()
    return data[: max(0, max_bytes - size("…"))].decode(errors="ignore") + "…"


def size(text: str) -> int:
    return len(text.encode(errors="replace"))


def count(number: int, noun: str) -> str:
    if number == 1:
        return f"1 {noun}"
    return f"{number:,} {noun}s"


def some(items: list[str], most: int, separator: str = ", ") -> str:
    """Name the first few, and count the rest."""
    named = separator.join(items[:most])
    if len(items) > most:
        return f"{named} and {len(items) - most} more"
    return named
