"""The index plus other machines' last writes, for one prompt.

The indexer takes longer to import than a prompt may wait, and a commit waits for the disk. So the
sections that the writer has prepared go into a second index in memory, and both are searched.
"""

from __future__ import annotations

from math import log

import tantivy
from tantivy import DocAddress, Occur
from tantivy import Query as Clause

from radar_hooks.core import fastjson
from radar_hooks.index.store import Index, Without

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from radar_hooks.core.fastjson import Json
    from radar_hooks.index.store import Match

_WRITER_HEAP = 15_000_000  # the least that Tantivy accepts
_RECENT = "recent"  # the label of each section in memory
_IN_MEMORY = 1_000_000  # added to the segment number in the address of such a section
_SAMPLE = 16  # sections, by which the usual length is judged
# Tantivy's BM25.
_K1 = 1.2
_B = 0.75


class Overlay(Index):
    def __init__(self, whole: Index, sections_by_path: dict[str, str]) -> None:
        vars(self).update(vars(whole))
        replaced = []
        sections: list[Json] = []
        for path, line in sections_by_path.items():
            prepared = fastjson.loads(line)
            sections += [{**fields, "path": [path]} for fields in prepared["sections"]]
            if prepared["whole"]:
                replaced.append(whole.term("path", path))
        ids = [fields["id"][0] for fields in sections]
        replaced.append(Clause.term_set_query(self.schema, "id", ids))
        self._recent = _in_memory(self.schema, sections)
        self._length_boost = _length_boost(whole, sections)
        both: Any = _Both(whole.searcher, self._recent, replaced)
        self.searcher = both
        self.size = both.search(Clause.all_query(), 1).count

    def _without(self, labels: list[str]) -> Index:
        return _OverlayWithout(self, labels)

    def term(self, field: str, value: str, weight: float = 1.0) -> Clause:
        """Score a section in memory about as the whole index would.

        Among a few sections every word looks common, and every length usual.
        """
        usual = super().term(field, value, weight)
        holders = self._recent.doc_freq(field, value)
        if not holders:
            return usual
        in_all = min(self.size, self.searcher.doc_freq(field, value))
        boost = _idf(in_all, self.size) / _idf(holders, self._recent.num_docs)
        if field in ("terms", "grams"):
            boost *= self._length_boost
        is_recent = Clause.const_score_query(super().term("labels", _RECENT), 0.0)
        boosted = Clause.boost_query(usual, boost)
        on_disk = Clause.boolean_query([(Occur.Must, usual), (Occur.MustNot, is_recent)])
        in_memory = Clause.boolean_query([(Occur.Must, boosted), (Occur.Must, is_recent)])
        return Clause.boolean_query([(Occur.Should, on_disk), (Occur.Should, in_memory)])


class _OverlayWithout(Without, Overlay):
    pass


class _Found:
    def __init__(self, hits: list[Match], count: int) -> None:
        self.hits = hits
        self.count = count


class _Both:
    """Stands in for Tantivy's searcher, and leaves out the sections on disk that are replaced."""

    def __init__(
        self, on_disk: tantivy.Searcher, recent: tantivy.Searcher, replaced: list[Clause]
    ) -> None:
        self._on_disk = on_disk
        self._recent = recent
        self._not_replaced = [(Occur.MustNot, clause) for clause in replaced]

    def search(self, clause: Clause, most: int, count: bool = True) -> _Found:
        current = Clause.boolean_query([(Occur.Must, clause), *self._not_replaced])
        old: Any = self._on_disk.search(current, most, count=count)
        new: Any = self._recent.search(clause, most, count=count)
        hits = [(score, DocAddress(at.segment_ord + _IN_MEMORY, at.doc)) for score, at in new.hits]
        hits = sorted(hits + old.hits, key=lambda match: -match[0])
        return _Found(hits[:most], (old.count or 0) + (new.count or 0))

    def doc_freq(self, field: str, value: str) -> int:
        return self._on_disk.doc_freq(field, value) + self._recent.doc_freq(field, value)

    def terms_with_prefix(self, field: str, prefix: str) -> list[tuple[str, int]]:
        on_disk = self._on_disk.terms_with_prefix(field, prefix)
        return on_disk + self._recent.terms_with_prefix(field, prefix)

    def doc(self, address: DocAddress) -> tantivy.Document:
        if address.segment_ord < _IN_MEMORY:
            return self._on_disk.doc(address)
        return self._recent.doc(_own_address(address))

    def fast_field_values(self, field: str, addresses: list[DocAddress]) -> list[object]:
        old = [at for at in addresses if at.segment_ord < _IN_MEMORY]
        new = [_own_address(at) for at in addresses if at.segment_ord >= _IN_MEMORY]
        old_values = iter(self._on_disk.fast_field_values(field, old))
        new_values = iter(self._recent.fast_field_values(field, new))
        values: list[object] = []
        for address in addresses:
            if address.segment_ord < _IN_MEMORY:
                values.append(next(old_values))
            else:
                values.append(next(new_values))
        return values


def _own_address(address: DocAddress) -> DocAddress:
    return DocAddress(address.segment_ord - _IN_MEMORY, address.doc)


def _in_memory(schema: tantivy.Schema, sections: list[Json]) -> tantivy.Searcher:
    index = tantivy.Index(schema)
    writer = index.writer(_WRITER_HEAP, num_threads=1)
    for fields in sections:
        document = tantivy.Document(labels=_RECENT)
        for name, values in fields.items():
            if name == "shown":
                document.add_bytes(name, values.encode())
                continue
            for value in values:
                if isinstance(value, int):
                    document.add_integer(name, value)
                else:
                    document.add_text(name, value)
        writer.add_document(document)
    writer.commit()
    index.reload()
    return index.searcher()


def _idf(holders: int, size: int) -> float:
    return log(1 + (size - holders + 0.5) / (holders + 0.5))


def _length_boost(whole: Index, sections: list[Json]) -> float:
    """Return what BM25 makes of one match in a section of their length, among the vault's."""
    sample = whole.find(Clause.all_query(), _SAMPLE)
    usual = _mean_length([whole.searcher.doc(address).to_dict() for _, address in sample])
    if not usual:
        return 1.0
    return (1 + _K1) / (1 + _K1 * (1 - _B + _B * _mean_length(sections) / usual))


def _mean_length(sections: list[Json]) -> float:
    return sum([len(fields["terms"][0].split()) for fields in sections]) / max(1, len(sections))
