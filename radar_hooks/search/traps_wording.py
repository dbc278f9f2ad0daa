"""What stays the same when an error comes again: its words, without paths, ids and times."""

from __future__ import annotations

from radar_hooks.search import unseen
from radar_hooks.search.spelling import fold_word, normalize

Words = tuple[str, ...]

# Programs report an error first or last, so the middle of a long output is passed over.
_EDGE_CHARS = 20_000
_EDGE_LINES = 60
_MAX_LINE = 600  # characters
_CODE_LETTERS = 5  # TS2304 and E0502 are codes, while a longer mix of letters and digits is an id
_HEX = "0123456789abcdef"
_SIGNS = "!\"#$%&'()*+,:;<=>?@[]^`{|}~‘’‚“”„«»…"
_SPACES = str.maketrans(_SIGNS + "\\", " " * len(_SIGNS) + "/")
_JOINERS = str.maketrans(".-", "  ")


def lines_of(output: str) -> dict[Words, str]:
    """Return the lines at both ends of an output by their words. Repeated ones count once."""
    if len(output) > 2 * _EDGE_CHARS:
        output = f"{output[:_EDGE_CHARS]}\n{output[-_EDGE_CHARS:]}"
    lines = _without_colours(output).splitlines()
    found: dict[Words, str] = {}
    for edge in (reversed(lines), lines):
        most = len(found) + _EDGE_LINES
        for line in edge:
            if len(found) == most:
                break
            if len(line) > _MAX_LINE:
                line = f"{line[: _MAX_LINE // 2]} {line[-_MAX_LINE // 2 :]}"
            said = words(line)
            if len(said) > 1:
                found.setdefault(said, line)
    return found


def words(line: str) -> Words:
    """Keep the last name of a path, and drop numbers and ids."""
    if not line.isascii():
        line = normalize(unseen.for_matching(line))
    found = []
    for chunk in fold_word(line).translate(_SPACES).split():
        name = chunk.rstrip("/.").rpartition("/")[2]
        for word in name.translate(_JOINERS).split():
            if word.isalpha() or _is_name(word):
                found.append(word)
    return tuple(found)


def _is_name(word: str) -> bool:
    if not word[0].isalpha() and not word.startswith("_"):
        return False
    digits = sum(map(str.isdigit, word))
    if digits < 2:
        return True
    stem = word.rstrip("0123456789")
    is_hash = len(word) > _CODE_LETTERS and not word.strip(_HEX)
    return stem.isalpha() and len(stem) <= _CODE_LETTERS and not is_hash


def _without_colours(output: str) -> str:
    """Remove a terminal's control sequences, which end with their first letter."""
    first, *others = output.split("\x1b[")
    return "".join([first, *(rest.lstrip("0123456789;?")[1:] for rest in others)])
