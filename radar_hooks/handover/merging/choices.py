"""Choose among two sides' values, given what both started from."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import TypeVar

from radar_hooks.core import lazy_re

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")

_STAMP = lazy_re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d)?)?")


class Conflict(Exception):
    """Both sides changed one thing, and only a person can say what is right."""


def pick(base: V, one: V, other: V) -> V:
    """Take the side that changed. If both did, take the first."""
    return other if one == base else one


def clash(base: V, one: V, other: V) -> bool:
    return base != one != other != base


def latest_stamp(text: str) -> str:
    return max(_STAMP.findall(text), default="")


def numbered(keys: Iterable[K]) -> list[tuple[K, int]]:
    """Tell equal keys apart by how many came before."""
    seen: Counter[K] = Counter()
    found = []
    for key in keys:
        found.append((key, seen[key]))
        seen[key] += 1
    return found


def woven(one: Sequence[K], other: Sequence[K]) -> list[K]:
    """Return the keys of both. What only `other` has stays in front of what followed it there."""
    known = set(one)
    before: dict[K, list[K]] = {}
    waiting: list[K] = []
    for key in other:
        if key in known:
            before[key], waiting = waiting, []
        else:
            waiting.append(key)
    return [each for key in one for each in [*before.get(key, []), key]] + waiting


def members(base: Sequence[K], one: Sequence[K], other: Sequence[K]) -> list[K]:
    """Keep what either side added, and leave out what either removed."""
    removed = set(base) - (set(one) & set(other))
    return [key for key in woven(one, other) if key not in removed]


def by_key(
    base: Mapping[K, V],
    one: Mapping[K, V],
    other: Mapping[K, V],
    settle: Callable[[K, V | None, V, V], V],
) -> dict[K, V]:
    """`settle` decides where both changed a value. A change outlives a removal."""
    merged = {}
    for key in woven(list(one), list(other)):
        if key in one and key in other:
            if clash(base.get(key), one[key], other[key]):
                merged[key] = settle(key, base.get(key), one[key], other[key])
            else:
                merged[key] = other[key] if one[key] == base.get(key) else one[key]
        else:
            value = one[key] if key in one else other[key]
            if key not in base or value != base[key]:
                merged[key] = value
    return merged
