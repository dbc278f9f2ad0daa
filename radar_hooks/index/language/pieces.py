"""Cut a section into pieces that are short enough for a sentence encoder."""

from __future__ import annotations

_LENGTH = 430  # characters; with the title about 128 tokens
_MAX_PIECES = 8
_MAX_WORD = 40
_MAX_TITLE = 100
_LEEWAY = 0.15  # of a piece's length, in which the end of a sentence is looked for


def cut(title: str, lines: list[str]) -> list[tuple[int, str]]:
    """Return each piece with the title in front, and with the index of its first line."""
    words = []
    for place, line in enumerate(lines):
        if line.strip("# ") != title:
            words += [(place, word[:_MAX_WORD]) for word in line.split()]
    if not words:
        return [(0, title)]
    total = sum([len(word) + 1 for _, word in words])
    length = total / min(_MAX_PIECES, total // _LENGTH + 1)
    starts: list[int] = []
    pieces: list[list[str]] = []
    done = 0
    leeway = -_LEEWAY
    for place, word in words:
        is_full = done >= length * (len(pieces) + leeway)
        is_rest_short = total - done <= length / 3
        if not pieces or (is_full and not is_rest_short):
            starts.append(place)
            pieces.append([])
        pieces[-1].append(word)
        done += len(word) + 1
        leeway = _LEEWAY
        if word[-1] in ".!?":
            leeway = -_LEEWAY
    texts = [f"{title[:_MAX_TITLE]}. {' '.join(piece)}" for piece in pieces]
    return list(zip(starts, texts, strict=True))
