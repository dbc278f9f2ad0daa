"""How close in meaning each section is to a text."""

from typing import NamedTuple

import numpy as np

from radar_hooks.index.meaning.model import Vector
from radar_hooks.index.meaning.records import Answer

_BEST = 0.5  # what a section's closest piece counts, beside all its pieces together
_MIN_LENGTH = 1e-6


class Similarities(NamedTuple):
    by_section: Vector  # 0 for unrelated and 1 for the same
    by_piece: Vector


class Space:
    """It never changes once it is made, so that any thread may ask it."""

    def __init__(self, hashes: list[int], counts: list[int], matrix: Vector, floor: float) -> None:
        """The matrix has a row for each piece, and `counts` says how many each section has."""
        self.places = {text_hash: place for place, text_hash in enumerate(hashes)}
        self._hashes = hashes
        self._matrix = matrix
        self._floor = floor
        self._starts = np.cumsum([0, *counts])
        self._lengths = np.ones(0)
        if hashes:
            sums = np.add.reduceat(matrix, self._starts[:-1])
            self._lengths = np.maximum(np.linalg.norm(sums, axis=1), _MIN_LENGTH)

    def similarities(self, vector: Vector) -> Similarities:
        by_piece = self._matrix @ vector
        if not self._hashes:
            return Similarities(by_piece, by_piece)
        whole = np.add.reduceat(by_piece, self._starts[:-1]) / self._lengths
        best = np.maximum.reduceat(by_piece, self._starts[:-1])
        blend = _BEST * best + (1 - _BEST) * whole
        by_section = (blend - self._floor) / (1 - self._floor)
        return Similarities(by_section.astype(np.float32), by_piece)

    def answer(self, similarities: Similarities, hashes: list[int], most: int) -> Answer:
        """Rate the sections that were asked for, and the `most` closest ones."""
        by_section, by_piece = similarities
        if most < len(by_section):
            places = set(map(int, np.argpartition(-by_section, most)[:most]))
        else:
            places = set(range(len(by_section)))
        places.update(self.places[text_hash] for text_hash in hashes if text_hash in self.places)
        if not places:
            return {"sections": [], "mean": 0.0}
        rows = []
        for place in sorted(places, key=lambda place: (-by_section[place], place)):
            pieces = by_piece[self._starts[place] : self._starts[place + 1]]
            similarity = round(float(by_section[place]), 4)
            rows.append((self._hashes[place], similarity, int(pieces.argmax())))
        return {"sections": rows, "mean": float(by_section.mean())}
