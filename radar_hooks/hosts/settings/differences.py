"""The keys in which two states of a settings file differ."""

from collections.abc import Iterator
from typing import Any, NamedTuple

ABSENT = object()


class Difference(NamedTuple):
    keys: tuple[str, ...]
    old: Any
    new: Any

    def fits(self, values: Any) -> bool:
        """Whether the values still hold what this replaces, or already what it brings."""
        for key in self.keys:
            if not isinstance(values, dict):
                return False
            values = values.get(key, ABSENT)
        return values in (self.old, self.new)

    def make(self, values: Any) -> None:
        for key in self.keys[:-1]:
            values = values.setdefault(key, {})
        if self.new is not ABSENT:
            values[self.keys[-1]] = self.new
        elif self.keys[-1] in values:
            del values[self.keys[-1]]


def between(old: Any, new: Any, keys: tuple[str, ...] = ()) -> Iterator[Difference]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in {**old, **new}:
            yield from between(old.get(key, ABSENT), new.get(key, ABSENT), (*keys, key))
    elif old != new:
        yield Difference(keys, old, new)


def are_same(found: Any, wanted: Any) -> bool:
    """Empty tables do not count: in TOML, one without a header vanishes with its last key."""
    return bool(_without_empty(found) == _without_empty(wanted))


def _without_empty(values: Any) -> Any:
    if not isinstance(values, dict):
        return values
    pruned = {key: _without_empty(value) for key, value in values.items()}
    return {key: value for key, value in pruned.items() if value != {}}
