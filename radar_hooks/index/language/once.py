"""Analyse a prompt once, however many vaults are asked about it."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeVar

    R = TypeVar("R")


class Once:
    """It lasts for one prompt. Its results are shared, so nobody may change them."""

    def __init__(self) -> None:
        self._results: dict[tuple[object, str], Any] = {}

    def __call__(self, analyse: Callable[[str], R], text: str) -> R:
        result: R | None = self._results.get((analyse, text))
        if result is None:
            result = self._results[analyse, text] = analyse(text)
        return result
