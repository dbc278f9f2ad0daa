"""Cut a section into pieces that are short enough for a sentence encoder."""

from __future__ import annotations

_LENGTH = 430  # characters; with the title about 128 tokens
_MOST = 8


def cut(title: str, lines: list[str]) -> list[tuple[int, str]]:
    """Each with the index of the line on which it starts, and with the title in front."""
    words = [
        (place, word[:40])
        for place, line in enumerate(lines)
        if line.strip("# ") != title
        for word in line.split()
    ]
    total = sum([len(word) + 1 for _, word in words])
    length = total / min(_MOST, total // _LENGTH + 1)
    pieces: list[tuple[int, list[str]]] = []
    done, ended = 0, True
    for place, word in words:
        # About evenly, and at the end of a sentence if one is near.
        if not pieces or (
            done >= length * (len(pieces) + (-0.15 if ended else 0.15))
            and total - done > length / 3
        ):
            pieces.append((place, []))
        pieces[-1][1].append(word)
        done, ended = done + len(word) + 1, word[-1] in ".!?"
    return [(place, f"{title[:100]}. {' '.join(text)}") for place, text in pieces] or [(0, title)]
