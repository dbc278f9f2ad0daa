"""What the declaration of a stored file says, and the paths that follow from it.

Every hook imports this, so it imports nearly nothing.
"""

from __future__ import annotations

import os

from radar_hooks import folders
from radar_hooks.core.store import local

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from radar_hooks.core.fastjson import Json

# How much of the notes a file may hold. This decides what `redact` does with it.
NOTHING = "nothing"  # it is left alone
PATHS = "paths"  # it is masked by the machine that is told the secret
ONLY_COPY = "the only copy"  # likewise, since a record that is nowhere else must not be dropped
MIRRORED = "a copy"  # likewise; elsewhere the write service brings the masked text
TEXT = "text"  # it is dropped on every machine, or cut down to its `remainder`


class Place:
    """`top` gives one of this machine's folders. A place without it is in the vault."""

    def __init__(self, top: Callable[[], str] | None, prefix: str = "") -> None:
        self.top = top
        self.prefix = prefix

    def folder(self) -> str:
        """Return which of this machine's three folders the place is in."""
        if self.top is None:
            raise TypeError("this place is in the vault")
        return self.top()

    def pattern(self, name: str, version: int) -> str:
        if version == 1:
            return self.prefix + name
        return f"{self.prefix}v{version}-{name}"


CONFIG = Place(folders.config)
STATE = Place(folders.state)
CACHE = Place(folders.cache)
INDEX = Place(folders.cache, "index-{vault}/")
GENERATION = Place(folders.cache, "index-{vault}/{generation}/")  # a rebuild replaces it all
RADAR = Place(None, ".radar/")
REPORTS = Place(None, "reports/")
ANY_FOLDER = Place(None)  # of the vault


class Kind:
    """One kind of stored file.

    name       Each {part} is filled by an argument of `path`, and {vault} with the key of that
               root. A name that ends in / covers all that is below it. Any name also covers
               itself with a further ending, such as .lock or .tmp.
    holds      NOTHING, PATHS, ONLY_COPY or TEXT.
    what       A sentence for docs/files.md.
    days       It is removed once it has not changed for so long.
    kept       It outlasts `uninstall`, since it cannot be made again.
    version    Raising it gives the file a new name. The old one is removed unless it is `kept`,
               in which case it needs a migration.
    remainder  What stays of this machine's JSON record with TEXT after a redaction.
    """

    def __init__(
        self,
        place: Place,
        name: str,
        holds: str,
        what: str,
        days: int = 0,
        kept: bool = False,
        version: int = 1,
        remainder: Callable[[Json], Json] | None = None,
    ) -> None:
        self.place = place
        self.name = name
        self.holds = holds
        self.what = what
        self.days = days
        self.kept = kept
        self.version = version
        self.remainder = remainder
        self.pattern = place.pattern(name, version)

    @property
    def scope(self) -> str:
        if "{conversation}" in self.pattern:
            return "conversation"
        if "{vault}" in self.pattern or not self.place.top:
            return "vault"
        return "machine"

    def path(self, *parts: str) -> str:
        """Return the path: absolute on this machine, and from the vault's top in the vault."""
        filled = self._filled(parts)
        if len(parts) != self.pattern.count("{"):
            raise TypeError(f"{self.pattern} cannot be made from {len(parts)} parts")
        return self._placed(filled.removesuffix("/"))

    def folder(self, *parts: str) -> str:
        """Return the deepest folder that these first parts determine."""
        return self._placed(self._filled(parts).rpartition("/")[0])

    def inside(self, folder: str) -> str:
        """Return the path for a caller who has the folder of this kind's place."""
        return os.path.join(folder, self.pattern.removeprefix(self.place.prefix).removesuffix("/"))

    def files(self, *parts: str) -> list[str]:
        """List this machine's files that begin with these parts. The rest is in the last name."""
        start = self._filled(parts).rpartition("/")[2]
        end = self.pattern.removesuffix("/").rpartition("}")[2]
        folder = self.folder(*parts)
        names = [name for name in local.names(folder) if name.startswith(start)]
        return [os.path.join(folder, name) for name in names if name.endswith(end)]

    def _filled(self, parts: tuple[str, ...]) -> str:
        """Return the name up to the first part that is not given."""
        filled, *pieces = self.pattern.split("{")
        for piece, part in zip(pieces, parts, strict=False):
            label, _, after = piece.partition("}")
            if label == "vault":
                part = local.key(part)
            filled += part + after
        return filled

    def _placed(self, name: str) -> str:
        if not self.place.top:
            return name
        return os.path.join(self.place.top(), *filter(None, name.split("/")))
