"""The indexed notes with their facts, and how to find one again that may have been filed elsewhere."""

from collections import Counter
from functools import cached_property
from typing import Any

from radar_hooks.vault import links
from radar_hooks.vault.marker import Vault

Json = dict[str, Any]


class Shelf:
    def __init__(
        self, vault: Vault, facts: dict[str, Json], signatures: dict[str, list[int]], cache: str
    ) -> None:
        self.vault = vault
        self.facts = facts  # only of the notes that have any
        self.signatures = signatures  # of all notes
        self.cache = cache  # a folder that goes with the index

    @cached_property
    def _resolver(self) -> links.Resolver:
        return links.Resolver(self.signatures)

    @cached_property
    def _by_id(self) -> dict[str, str]:
        """An id that several notes have, as copies do, names none of them."""
        ids = {path: facts["_id"] for path, facts in self.facts.items() if "_id" in facts}
        uses = Counter(ids.values())
        return {note_id: path for path, note_id in ids.items() if uses[note_id] == 1}

    def find(self, target: str, note_id: str = "", beside: str = "") -> str | None:
        """By path, then by the id in its header, then by file name."""
        target = target.strip("[]").partition("|")[0]
        if target.lstrip("/") in self.signatures and (target.startswith("/") or not beside):
            return target.lstrip("/")
        found = self._resolver.find(beside, target) or self._by_id.get(note_id)
        return found or (None if note_id else self._resolver.find("", target.rpartition("/")[2]))

    def successors(self, path: str) -> list[str]:
        """The chain of notes that replaced this one, as far as it leads somewhere new."""
        chain = [path]
        while target := self.facts.get(chain[-1], {}).get("_successor"):
            if not (following := self.find(target, beside=chain[-1])) or following in chain:
                break
            chain.append(following)
        return chain[1:]
