"""Where a vault's index lives, and how it is opened for reading."""

from __future__ import annotations

import os
import time

import tantivy
from tantivy.tantivy import __version__ as tantivy_version

from radar_hooks.core import fastjson
from radar_hooks.core.errors import BadIndex
from radar_hooks.core.store import cache, kinds, local
from radar_hooks.index import flags
from radar_hooks.vault import scope
from radar_hooks.vault.marker import Vault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from radar_hooks.core.store.kind import Kind
    from radar_hooks.index.records import Facts, IndexState, Relations

    Match = tuple[float, tantivy.DocAddress]  # a section's score, and where it is stored

# Raise this when the schema, the analysis or what is stored changes. Old indexes are then rebuilt.
VERSION = 14
SECTION_BITS = 16  # the lower bits of an id count the sections, and the upper ones name the note
TEXT_HASH = "gist"  # the field with a hash of a section's text, under which its vectors are kept
MIN_PAUSE = 15  # seconds between two refreshes
MAX_DUTY = 0.05  # the share of time that refreshes may take
EXCLUDED = "excluded"  # the label of each section of a note that the editor hides
_WHOSE = "whose:"  # starts the label that holds all that `scope` asks about a note
_SCOPED = _WHOSE + "!"
FIX = "Run `radar-hooks index`."


def stamp() -> str:
    return f"{VERSION} {tantivy_version}"


def state(root: str) -> IndexState:
    """Return the index's state, which is empty if there is no index of this release."""
    stored: Any = local.read_json(kinds.INDEX_STATE.path(root))
    if stored.get("stamp") != stamp():
        return {}
    if not isinstance(stored.get("generation"), str):
        return {}
    current: IndexState = stored
    return current


def version_of(root: str, kind: Kind) -> str:
    """Return a text that changes whenever this file of the index is written."""
    file = kind.path(root, state(root).get("generation", ""))
    try:
        status = os.stat(file)
    except FileNotFoundError:
        raise BadIndex(f"there is no current index of {root}", FIX) from None
    return f"{file} {cache.stamp(status)}"


def editor_filters(root: str) -> dict[str, list[str]]:
    """Return the editor's filters as the last refresh read them. They outlast a rebuild."""
    return local.read_json(kinds.EDITOR_FILTERS.path(root))


def refresh_due(root: str, now: float) -> bool:
    last = local.read_json(kinds.LAST_REFRESH.path(root))
    pause: float = max(MIN_PAUSE, last.get("seconds", 0) / MAX_DUTY)
    return not 0 <= now - last.get("at", 0) < pause


def note_refresh(root: str, now: float, seconds: float = 0) -> None:
    local.write_json(kinds.LAST_REFRESH.path(root), {"at": now, "seconds": seconds})


def is_damage(error: BaseException) -> bool:
    """Say whether this may be damage, which Tantivy reports as a ValueError or as a panic.

    Bad arguments and bugs can look the same, so `integrity.is_intact` is asked before a rebuild.
    """
    return isinstance(error, BadIndex | ValueError) or type(error).__name__ == "PanicException"


def check_follows_ignore(state: IndexState, vault: Vault) -> None:
    """Refuse an index that may hold notes which are now to stay out."""
    if not follows_ignore(state, vault):
        raise BadIndex("`ignore` has changed since the vault was indexed", FIX)


def follows_ignore(state: IndexState, vault: Vault) -> bool:
    """Say whether the index was made under the `ignore` patterns that hold now."""
    return state.get("ignore") == vault.settings["ignore"]


def whose_label(path: str, facts: Facts) -> str:
    """Notes of one folder and project share it, so there are few to judge."""
    start = _SCOPED if "scoped" in facts else _WHOSE
    folder = path[: path.rfind("/") + 1]
    return start + fastjson.dumps([folder, scope.only_whose(facts)])


class Index:
    def __init__(self, root: str) -> None:
        self.root = root
        self.state = state(root)
        if not self.state:
            raise BadIndex(f"there is no current index of {root}", FIX)
        self.folder = kinds.CATALOGUE.folder(root, self.state["generation"])
        try:
            self._index = tantivy.Index.open(kinds.SECTIONS.inside(self.folder))
        except ValueError as error:
            raise BadIndex(f"cannot open the index in {self.folder}: {error}", FIX) from error
        self.schema = self._index.schema
        self.searcher = self._index.searcher()
        self.size = self.searcher.num_docs
        relations_path = kinds.RELATIONS.inside(self.folder)
        self.relations: dict[str, Relations] = local.read_json(relations_path)

    def for_recall(self, vault: Vault) -> Index:
        """Return the index as the hook sees it."""
        labels = self._out_of_scope(vault)
        if self.state.get("excluded") and not vault.settings["recall_excluded"]:
            labels.append(EXCLUDED)
        return self._without(labels) if labels else self

    def for_search(self, vault: Vault) -> Index:
        """Return the index as the caller may search it. A person sees all."""
        labels = [] if vault.viewer.is_person else self._out_of_scope(vault)
        return self._without(labels) if labels else self

    def _without(self, labels: list[str]) -> Index:
        return Without(self, labels)

    def _out_of_scope(self, vault: Vault) -> list[str]:
        """Return the labels of the notes that stay in other projects."""
        start = _WHOSE if scope.is_set(vault.settings) else _SCOPED
        found = []
        for label, _ in self.searcher.terms_with_prefix("labels", start):
            folder, whose = fastjson.loads(label[label.index("[") :])
            if scope.keeps_out(vault, folder, whose):
                found.append(label)
        return found

    def narrowed(self, clause: tantivy.Query) -> tantivy.Query:
        """Limit the clause to the sections that this view of the index has."""
        return clause

    def find(self, clause: tantivy.Query, most: int) -> list[Match]:
        return self.searcher.search(self.narrowed(clause), most, count=False).hits

    def numbers(self, field: str, matches: list[Match]) -> list[int]:
        """Read an integer field of each match."""
        values = self.searcher.fast_field_values(field, [address for _, address in matches])
        return [int(value or 0) for value in values]

    def sections(self) -> dict[int, tantivy.DocAddress]:
        """Return all sections by their text hash. Identical sections share one."""
        matches = self.find(tantivy.Query.all_query(), self.size + 1)
        addresses = [address for _, address in matches]
        return dict(zip(self.numbers(TEXT_HASH, matches), addresses, strict=True))

    def labelled(self, label: str) -> tantivy.Query:
        """Match all sections of the notes that have this tag or topic."""
        first_sections = self.find(self.term("labels", label), self.size + 1)
        notes = self.numbers("note", first_sections)
        return tantivy.Query.term_set_query(self.schema, "note", notes)

    def holding(self, terms: tuple[str, ...]) -> list[tantivy.Query]:
        """Return clauses that match these terms in a section's text or in its file name."""
        return [self.term(field, term) for term in terms for field in ("terms", "name")]

    def one_of(self, field: str, values: list[str] | list[int]) -> tantivy.Query:
        """For a few values. Each search with a `term_set_query` first builds a large automaton."""
        terms = [tantivy.Query.term_query(self.schema, field, one, "basic") for one in values]
        return tantivy.Query.boolean_query([(tantivy.Occur.Should, term) for term in terms])

    def term(self, field: str, value: str, weight: float = 1.0) -> tantivy.Query:
        clause = tantivy.Query.term_query(self.schema, field, value, "freq")
        if weight == 1:
            return clause
        return tantivy.Query.boost_query(clause, weight)

    def frequency(self, field: str, value: str) -> int:
        # Deleted sections count until a merge.
        return min(self.size, self.searcher.doc_freq(field, value))

    def excluded_frequency(self, field: str, value: str) -> int:
        """Count the sections that hold the value, but are not in this view of the index."""
        return 0

    def doubts(self, vault: Vault, path: str, facts: Facts) -> dict[str, str]:
        relations = flags.in_scope(vault, self.relations.get(path, {}))
        return flags.for_note(facts, relations, vault.settings, time.time())


class Without(Index):
    """An open index without the notes that the editor hides, or that stay in other projects.

    They are not counted either, since backup copies would make a rare word look common.
    """

    def __init__(self, whole: Index, labels: list[str]) -> None:
        vars(self).update(vars(whole))
        self._labels = labels
        self._excluded = self.one_of("labels", labels)
        self.size = self._count(tantivy.Query.all_query())

    def narrowed(self, clause: tantivy.Query) -> tantivy.Query:
        parts = [(tantivy.Occur.Must, clause), (tantivy.Occur.MustNot, self._excluded)]
        return tantivy.Query.boolean_query(parts)

    def frequency(self, field: str, value: str) -> int:
        in_all = super().frequency(field, value)
        if not in_all or field == "grams":  # letter groups are many, and decide little
            return in_all
        return self._count(self.term(field, value))

    def excluded_frequency(self, field: str, value: str) -> int:
        if EXCLUDED not in self._labels:
            return 0
        both = (self.term(field, value), self.term("labels", EXCLUDED))
        parts = [(tantivy.Occur.Must, one) for one in both]
        found: Any = self.searcher.search(tantivy.Query.boolean_query(parts), 1, count=True)
        return int(found.count)

    def _count(self, clause: tantivy.Query) -> int:
        found: Any = self.searcher.search(self.narrowed(clause), 1, count=True)
        return int(found.count)  # Tantivy's type stubs lack `count`
