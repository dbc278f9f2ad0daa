"""Where a vault's index lives, and how it is opened for reading."""

from __future__ import annotations

import os
import time

import tantivy
from tantivy.tantivy import __version__ as tantivy_version

from radar_hooks.base import local
from radar_hooks.base.errors import BadIndex
from radar_hooks.base.fastjson import Json
from radar_hooks.search import flags
from radar_hooks.vault.marker import Vault

# Raise this when the schema, the analysis or what is stored changes. Old indexes are then rebuilt.
VERSION = 2
MIN_PAUSE = 15
MAX_DUTY = 0.05


def path(root: str, *names: str) -> str:
    return local.cache_path(f"index-{local.key(root)}", *names)


def stamp() -> str:
    return f"{VERSION} {tantivy_version}"


def state(root: str) -> Json:
    """Empty if there is no index that this release can read."""
    found = local.read_json(path(root, "state.json"))
    return (
        found if found.get("stamp") == stamp() and isinstance(found.get("generation"), str) else {}
    )


def refresh_due(root: str, now: float) -> bool:
    last = local.read_json(path(root, "refresh.json"))
    pause: float = max(MIN_PAUSE, last.get("seconds", 0) / MAX_DUTY)
    return not 0 <= now - last.get("at", 0) < pause


def note_refresh(root: str, now: float, seconds: float = 0) -> None:
    local.write_json(path(root, "refresh.json"), {"at": now, "seconds": seconds})


def is_damage(error: BaseException) -> bool:
    """Whether this may be damage, which Tantivy reports as a ValueError or as a panic.

    Bad arguments and bugs can look the same, so `integrity.is_intact` is asked before a rebuild.
    """
    return isinstance(error, BadIndex | ValueError) or type(error).__name__ == "PanicException"


def follows_ignore(state: Json, vault: Vault) -> bool:
    """Whether the index was made under the `ignore` patterns that hold now."""
    return bool(state.get("ignore") == vault.settings["ignore"])


class Index:
    def __init__(self, root: str) -> None:
        self.root = root
        self.state = state(root)
        if not self.state:
            raise BadIndex(f"there is no current index of {root}", "Run `radar-hooks index`.")
        self.folder = path(root, self.state["generation"])
        try:
            index = tantivy.Index.open(os.path.join(self.folder, "tantivy"))
        except ValueError as error:
            raise BadIndex(
                f"cannot open the index in {self.folder}: {error}", "Run `radar-hooks index`."
            ) from error
        self._index = index
        self.schema = index.schema
        self.searcher = index.searcher()
        self.size = self.searcher.num_docs
        self.relations = local.read_json(os.path.join(self.folder, "relations.json"))

    def sections(self) -> dict[int, tantivy.DocAddress]:
        """By gist. Identical sections share one."""
        addresses = [
            hit[1]
            for hit in self.searcher.search(
                tantivy.Query.all_query(), self.size + 1, count=False
            ).hits
        ]
        gists = self.searcher.fast_field_values("gist", addresses)
        return {int(gist or 0): address for gist, address in zip(gists, addresses, strict=True)}

    def labelled(self, label: str) -> tantivy.Query:
        """All sections of the notes that have this tag or topic."""
        hits = self.searcher.search(self.term("labels", label), self.size + 1, count=False).hits
        notes = self.searcher.fast_field_values("note", [address for _, address in hits])
        return tantivy.Query.term_set_query(self.schema, "note", notes)

    def doubts(self, vault: Vault, path: str, facts: Json) -> dict[str, str]:
        return flags.of(facts, self.relations.get(path, {}), vault.settings, time.time())

    def term(self, field: str, value: str, weight: float = 1.0) -> tantivy.Query:
        query = tantivy.Query.term_query(self.schema, field, value, "freq")
        return query if weight == 1 else tantivy.Query.boost_query(query, weight)

    def frequency(self, field: str, value: str) -> int:
        # Deleted sections count until a merge.
        return min(self.size, self.searcher.doc_freq(field, value))
