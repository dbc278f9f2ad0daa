"""What the helper answers. Hooks import this for the type checker only."""

from typing import TypedDict


class Answer(TypedDict, total=False):
    # The text hash, the similarity and the closest piece of each section, closest first.
    sections: list[tuple[int, float, int]]
    mean: float  # the similarity of an average section
    problem: str  # why there are no sections
    total: int  # sections in the index
    missing: int  # those that have no vectors yet
    busy: bool
