"""Mark, word by word, where two texts differ. The time it takes grows only with their length."""

import difflib
import itertools
import re
from collections import Counter
from typing import TypedDict

_PIECE = re.compile(r"\w+(?:[.,:/'’-]\w+)*|\s+|.")
# Aligning takes up to the number of pairs of equal words times the length of the shorter text.
_MOST_STEPS = 5_000_000
_MOST_COMPARED_CHARS = 60_000  # of the lines that only one text has
_MOST_SHOWN_CHARS = 50_000
_MOST_SHOWN_LINES = 2000
_SHORT_TEXT = 40  # lines; it is shown whole
_CONTEXT = 2  # lines around a difference
_ALIKE = 0.4  # the share of a line's words that the other text must have too


class Run(TypedDict):
    text: str
    differs: bool


class Line(TypedDict):
    runs: list[Run]
    alone: bool  # the other text has nothing like it
    skipped: int  # if not 0, it stands for that many lines that both texts have


class Marked(TypedDict):
    lines: list[Line]
    cut: bool


def compare(first: str, second: str, in_full: bool = False) -> tuple[Marked, Marked]:
    left = _Side(first, second)
    right = _Side(second, first)
    left_same, right_same = _common(left.words, right.words)
    return _pane(left.marked(left_same), in_full), _pane(right.marked(right_same), in_full)


def unmarked(text: str, in_full: bool = False) -> Marked:
    return _pane([_line(line) for line in text.split("\n")], in_full)


class _Side:
    def __init__(self, text: str, other: str) -> None:
        self._lines = text.split("\n")
        self._pieces: dict[int, list[str]] = {}  # of the lines that the other text lacks
        other_lines = other.split("\n")
        # Equal ends go first, so that of many equal lines the one that changed is marked.
        start = equal_lines(self._lines, other_lines)
        end = equal_lines(self._lines[start:][::-1], other_lines[start:][::-1])
        theirs = Counter(line.strip() for line in other_lines[start : len(other_lines) - end])
        self._seams = _seams(self._lines, other_lines)
        if text != other:
            self._seams.add(start)
        self._is_long = len(self._lines) > _SHORT_TEXT or len(text) > _MOST_SHOWN_CHARS
        room = _MOST_COMPARED_CHARS
        for number, line in enumerate(self._lines[start : len(self._lines) - end], start):
            theirs[line.strip()] -= 1
            if theirs[line.strip()] >= 0 or not line.strip():
                continue
            self._pieces[number] = _PIECE.findall(line[:room])
            if len(line) > room:
                self._pieces[number].append(line[room:])
            room -= len(line)
            if room <= 0:  # what is not compared must not be folded away as equal
                self._seams.update(range(number, len(self._lines) - end))
                break
        pieces = itertools.chain.from_iterable(self._pieces.values())
        self.words = [piece.casefold() for piece in pieces if not piece.isspace()]

    def marked(self, same: set[int]) -> list[Line]:
        position = itertools.count()
        places = self._seams.union(self._pieces)
        near = {n + step for n in places for step in range(-_CONTEXT, _CONTEXT + 1)}
        is_folded = bool(near) and self._is_long
        lines: list[Line] = []
        for number, line in enumerate(self._lines):
            if number in self._pieces:
                pieces = self._pieces[number]
                differs = [not one.isspace() and next(position) not in same for one in pieces]
                lines.append(_marked_line(pieces, differs))
            elif number in near or not is_folded:
                lines.append(_line(line))
            elif lines and lines[-1]["skipped"]:
                lines[-1]["skipped"] += 1
            else:
                lines.append({"runs": [], "alone": False, "skipped": 1})
        return lines


def equal_lines(one: list[str], other: list[str]) -> int:
    pairs = zip(one, other, strict=False)
    return sum(1 for _ in itertools.takewhile(lambda pair: pair[0] == pair[1], pairs))


def _seams(lines: list[str], others: list[str]) -> set[int]:
    """Return the places where the other text goes on differently: it adds or moves lines there."""
    known = set(itertools.pairwise(["", *filter(str.strip, others), ""]))
    filled = [(number, line) for number, line in enumerate(lines) if line.strip()]
    pairs = itertools.pairwise([(0, ""), *filled, (len(lines), "")])
    return {number for (_, above), (number, line) in pairs if (above, line) not in known}


def _common(left: list[str], right: list[str]) -> tuple[set[int], set[int]]:
    """Return the positions of the words that both texts have in the same order."""
    counts = Counter(right)
    pairs = sum(counts[word] for word in left)
    if (pairs + len(left)) * min(len(left), len(right)) > _MOST_STEPS:
        return _between_same_neighbours(left, right), _between_same_neighbours(right, left)
    left_same: set[int] = set()
    right_same: set[int] = set()
    for block in difflib.SequenceMatcher(None, left, right, autojunk=False).get_matching_blocks():
        left_same.update(range(block.a, block.a + block.size))
        right_same.update(range(block.b, block.b + block.size))
    return left_same, right_same


def _between_same_neighbours(words: list[str], others: list[str]) -> set[int]:
    """This quick way also marks the neighbours of a difference."""
    known = set(_with_neighbours(others))
    return {place for place, three in enumerate(_with_neighbours(words)) if three in known}


def _with_neighbours(words: list[str]) -> list[tuple[str, str, str]]:
    return list(zip(["", *words], words, [*words[1:], ""], strict=False))


def _marked_line(pieces: list[str], differs: list[bool]) -> Line:
    words = [flag for piece, flag in zip(pieces, differs, strict=True) if piece[0].isalnum()]
    shares_a_phrase = (False, False, False) in zip(words, words[1:], words[2:], strict=False)
    alone = words.count(False) < _ALIKE * len(words) and not shares_a_phrase
    runs: list[Run] = []
    for place, piece in enumerate(pieces):
        flag = differs[place] or alone
        if piece.isspace() and 0 < place < len(pieces) - 1:  # one mark runs over several words
            flag = flag or (differs[place - 1] and differs[place + 1])
        if runs and runs[-1]["differs"] == flag:
            runs[-1]["text"] += piece
        else:
            runs.append({"text": piece, "differs": flag})
    return {"runs": runs, "alone": alone, "skipped": 0}


def _line(text: str) -> Line:
    return {"runs": [{"text": text, "differs": False}], "alone": False, "skipped": 0}


def _pane(lines: list[Line], in_full: bool) -> Marked:
    if in_full:
        return {"lines": lines, "cut": False}
    room = _MOST_SHOWN_CHARS
    for number, line in enumerate(lines[:_MOST_SHOWN_LINES]):
        for place, run in enumerate(line["runs"]):
            if len(run["text"]) > room:
                run["text"] = run["text"][:room]
                del line["runs"][place + 1 :]
                return {"lines": lines[: number + 1], "cut": True}
            room -= len(run["text"])
    return {"lines": lines[:_MOST_SHOWN_LINES], "cut": len(lines) > _MOST_SHOWN_LINES}
