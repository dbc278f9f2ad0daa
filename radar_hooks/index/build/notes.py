"""Turn the bytes of notes into what the index holds. This touches no file, so any core may."""

import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from radar_hooks.core.errors import cause
from radar_hooks.index.build import documents, sections
from radar_hooks.index.records import CatalogueEntry, Facts
from radar_hooks.vault import linked
from radar_hooks.vault.files.listing import FileSignature
from radar_hooks.vault.markdown import drawings
from radar_hooks.vault.markdown.note import Note

FactsOf = Callable[[Note], Facts]

_BATCH_BYTES = 40_000
_BYTES_PER_CHILD = 400_000  # less is done before another interpreter has started
_MOST_CHILDREN = 2  # each takes about 50 MB
_KEPT_AHEAD = 8  # notes


class Source(NamedTuple):
    path: str
    data: bytes
    signature: FileSignature


class Prepared(NamedTuple):
    path: str
    entry: CatalogueEntry | None  # there is none if memory ran out
    sections: list[documents.Fields]
    unclosed_comment: int = 0


_ahead: dict[str, tuple[Source, Prepared]] = {}


def prepare(
    sources: Iterable[Source], sizes: list[int], facts_of: FactsOf | None
) -> Iterator[Prepared]:
    """Yield each note in order. `sizes` are those of the notes that are expected."""
    preparer = _Preparer(facts_of)
    worthwhile = min(sum(sizes) // _BYTES_PER_CHILD, len(sizes) - 1)
    if worthwhile <= 0:
        yield from map(preparer.one, sources)
        return
    from radar_hooks.runtime import spread  # a write need not import `pickle`

    children = min(worthwhile, spread.spare_cores(), _MOST_CHILDREN)
    for batch in spread.each(preparer.several, _batches(sources), children):
        yield from batch


def prepare_ahead(sources: list[Source], facts_of: FactsOf) -> dict[str, Prepared]:
    """A write announces its notes, and whatever indexes them next reuses this work.

    In the service that is not the same write, so the last few notes are kept.
    """
    for path in list(_ahead)[:-_KEPT_AHEAD]:
        _ahead.pop(path, None)
    found = {one.path: one for one in _Preparer(facts_of).several(sources)}
    _ahead.update({source.path: (source, found[source.path]) for source in sources})
    return found


def _batches(sources: Iterable[Source]) -> Iterator[list[Source]]:
    batch = []
    size = 0
    for source in sources:
        batch.append(source)
        size += len(source.path) + len(source.data)
        if size >= _BATCH_BYTES:
            yield batch
            batch = []
            size = 0
    if batch:
        yield batch


class _Drawing(Note):
    @cached_property
    def visible(self) -> list[str]:
        return drawings.without_data(self.lines, super().visible)


class _Preparer:
    def __init__(self, facts_of: FactsOf | None) -> None:
        self._facts_of = facts_of
        self._analyser = sections.Analyser()

    def several(self, sources: list[Source]) -> list[Prepared]:
        return list(map(self.one, sources))

    def one(self, source: Source) -> Prepared:
        path, data, signature = source
        earlier = _ahead.pop(path, None)
        if earlier and earlier[0] == source:
            return earlier[1]
        checksum = zlib.crc32(data)
        facts: Facts = {}
        try:
            note = Note(path, data)
            if note.generated:
                why = "a generated page"
                entry = CatalogueEntry(signature, checksum, [], facts, why, is_generated=True)
                return Prepared(path, entry, [])
            keys = linked.keys(note)
            if self._facts_of:
                facts = self._facts_of(note)
            if drawings.is_drawing(path, note.lines):
                note = _Drawing(path, data)
            built = list(documents.build(note, signature, facts, self._analyser))
        except MemoryError:
            self._analyser = sections.Analyser()
            return Prepared(path, None, [])
        except Exception as error:  # one bad file never stops the rest
            return Prepared(path, CatalogueEntry(signature, checksum, [], facts, cause(error)), [])
        entry = CatalogueEntry(signature, checksum, keys, facts, "")
        return Prepared(path, entry, built, note.unclosed_comment)
