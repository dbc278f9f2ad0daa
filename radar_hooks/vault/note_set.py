"""The indexed notes with their facts, and how to find one again that was filed elsewhere."""

import posixpath
from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from radar_hooks.core.folding import fold
from radar_hooks.vault import scope
from radar_hooks.vault.files.listing import FileSignature
from radar_hooks.vault.markdown.links import unwrapped
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.names import links, names


def handles(path: str, note_id: str = "") -> list[str]:
    """Return the file name and the id, one of which is in every reference to a note."""
    name = posixpath.basename(posixpath.normpath(fold(names.with_suffix(path))))
    return [name, note_id] if note_id else [name]


class NoteSet:
    def __init__(
        self,
        vault: Vault,
        facts: Mapping[str, Any],
        signatures: Mapping[str, FileSignature],
        cache: str,
    ) -> None:
        self.vault = vault
        # Only the notes that have facts are here. Their shape is the catalog's to define.
        self.facts = facts
        self.signatures = signatures
        self.cache = cache  # a folder that goes with the index
        # A note can change what `find` has answered only if one of its `handles` is here.
        self.referred: set[str] = set()

    @cached_property
    def resolver(self) -> links.Resolver:
        return links.Resolver(self.signatures)

    @cached_property
    def _by_id(self) -> dict[str, str]:
        """An id that several notes have, as copies do, names none of them."""
        ids = {path: facts["_id"] for path, facts in self.facts.items() if "_id" in facts}
        uses = Counter(ids.values())
        return {note_id: path for path, note_id in ids.items() if uses[note_id] == 1}

    def hides(self, *paths: str) -> bool:
        """Say whether one of these notes stays in a project in which the caller does not work."""
        return any(scope.hides(self.vault, path, self.facts.get(path, {})) for path in paths)

    def find(self, target: str, note_id: str = "", beside: str = "") -> str | None:
        """Find a note by its path, then by the id in its header, then by its file name."""
        target = unwrapped(target).partition("|")[0]
        found = self._find(target, note_id, beside)
        self.referred.update(handles(target, note_id))
        if found and found != target:
            self.referred.update(handles(found))
        return found

    def _find(self, target: str, note_id: str, beside: str) -> str | None:
        is_from_root = target.startswith("/") or not beside
        if is_from_root and target.lstrip("/") in self.signatures:
            return target.lstrip("/")
        found = self.resolver.find(beside, target) or self._by_id.get(note_id)
        if found or note_id:
            return found
        return self.resolver.find("", target.rpartition("/")[2])

    def successors(self, path: str) -> list[str]:
        """Return the chain of notes that replaced this one, as far as it leads somewhere new."""
        chain = [path]
        while True:
            target = self.facts.get(chain[-1], {}).get("_successor")
            if not target:
                break
            following = self.find(target, beside=chain[-1])
            if not following or following in chain:
                break
            chain.append(following)
        return chain[1:]
