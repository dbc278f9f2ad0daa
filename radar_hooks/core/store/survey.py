"""Tell which declaration a file belongs to, and list all that this machine has stored."""

import functools
import os
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from radar_hooks.core.store import kind, kinds
from radar_hooks.core.store.kind import Kind

Top = Callable[[], str] | None  # one of this machine's folders, or None for the vault


class Stored(NamedTuple):
    path: str
    place: kind.Place  # CONFIG, STATE or CACHE
    kind: Kind | None  # None if nothing declares it
    is_outdated: bool  # an earlier version of its kind wrote it


def on_machine() -> Iterator[Stored]:
    for place in (kind.CONFIG, kind.STATE, kind.CACHE):
        top = place.folder()
        for folder, _, names in os.walk(top):
            for name in names:
                path = os.path.join(folder, name)
                relative = path[len(top) + 1 :].replace(os.sep, "/")
                yield Stored(path, place, *_identify(place.top, relative))


def in_vault(path: str) -> Kind | None:
    found, _ = _identify(None, path)
    if found is None:  # some kinds lie in any folder
        found, _ = _identify(None, path.rpartition("/")[2])
    return found


def _identify(top: Top, name: str) -> tuple[Kind | None, bool]:
    """Return the kind, and whether the name is that of an earlier version."""
    candidates = [one for one in kinds.every() if one.place.top is top]
    for one in candidates:
        if _matcher(one.pattern).fullmatch(name):
            return one, False
    for one in candidates:
        for version in range(1, one.version):
            # Within a folder of its own, an earlier version may have named its files in any way.
            first, slash, _ = one.name.partition("/")
            if _matcher(one.place.pattern(first + slash, version)).fullmatch(name):
                return one, True
    return None, False


@functools.cache
def _matcher(pattern: str) -> re.Pattern[str]:
    expression = ""
    for piece in re.split(r"(\{\w+\})", pattern):
        if piece == "{vault}":
            expression += "[0-9a-f]{16}"
        elif piece.startswith("{"):
            expression += "[^/]*"
        else:
            expression += re.escape(piece)
    if pattern.endswith("/"):
        return re.compile(expression + ".+", re.DOTALL)
    return re.compile(expression + r"(?:\.[^/]*)?")
