"""How close in meaning each section is to a text."""

from typing import Any

import numpy as np

from radar_hooks.search.semantic.model import Vector

_BEST = 0.5  # what a section's closest piece counts, beside all its pieces together


class Space:
    """Never changed once made, so that any thread may ask it."""

    def __init__(self, gists: list[int], counts: list[int], matrix: Vector, floor: float) -> None:
        self._gists, self._matrix, self._floor = gists, matrix, floor
        self.places = {gist: place for place, gist in enumerate(gists)}
        self._starts = np.cumsum([0, *counts])
        lengths = (
            np.linalg.norm(np.add.reduceat(matrix, self._starts[:-1]), axis=1)
            if gists
            else np.ones(0)
        )
        self._lengths = np.maximum(lengths, 1e-6)

    def similarities(self, vector: Vector) -> tuple[Vector, Vector]:
        """Of the sections and of their pieces: 0 for unrelated and 1 for the same."""
        by_piece = self._matrix @ vector
        if not self._gists:
            return by_piece, by_piece
        whole = np.add.reduceat(by_piece, self._starts[:-1]) / self._lengths
        blend = _BEST * np.maximum.reduceat(by_piece, self._starts[:-1]) + (1 - _BEST) * whole
        return ((blend - self._floor) / (1 - self._floor)).astype(np.float32), by_piece

    def answer(
        self, similarities: tuple[Vector, Vector], gists: list[int], most: int
    ) -> dict[str, Any]:
        """Gist, similarity and closest piece of the sections asked for and of the closest ones, closest first."""
        by_section, by_piece = similarities
        best = (
            np.argpartition(-by_section, most)[:most]
            if most < len(by_section)
            else range(len(by_section))
        )
        places = {*map(int, best), *(self.places[gist] for gist in gists if gist in self.places)}
        rows = [
            [
                self._gists[p],
                round(float(by_section[p]), 4),
                int(by_piece[slice(*self._starts[p : p + 2])].argmax()),
            ]
            for p in sorted(places, key=lambda place: (-by_section[place], place))
        ]
        return {"sections": rows, "mean": float(by_section.mean()) if rows else 0.0}
