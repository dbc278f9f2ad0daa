"""The index plus other machines' last writes, for one prompt.

The indexer takes longer to import than a prompt may wait. So the hook adds the sections that the
writer has prepared to a throwaway copy of the index, which is made of hard links and takes no lock.
"""

from __future__ import annotations

import os
import zlib
from stat import S_ISREG

import tantivy

from radar_hooks.base import fastjson, local
from radar_hooks.search import recent_writes, store
from radar_hooks.search.recent_writes import Write
from radar_hooks.search.store import Index
from radar_hooks.vault import excluded
from radar_hooks.vault.marker import Vault

_WRITER_HEAP = 15_000_000  # the least that Tantivy accepts
_MAX_NOTE_BYTES = 5_000_000


class Overlay(Index):
    def __init__(self, whole: Index, index: tantivy.Index) -> None:
        vars(self).update(vars(whole))
        self._index = index
        self.searcher = index.searcher()
        self.size = self.searcher.num_docs


class Reader:
    """Finds the prepared sections of the writes that may be shown here."""

    def __init__(self, vault: Vault) -> None:
        self._vault = vault
        self._is_excluded = excluded.rule(store.editor_filters(vault.root))
        self._lists: dict[str, list[str]] = {}

    def sections(self, write: Write) -> str:
        """Return nothing unless they are whole, and the note here is the one they were made of."""
        if self._is_excluded(write.path) and not self._vault.settings["recall_excluded"]:
            return ""
        if write.file not in self._lists:
            self._lists[write.file] = recent_writes.sections_in(write.file)
        sections = recent_writes.sealed_sections(self._vault, write, self._lists[write.file])
        if not sections or not self._is_current(write):
            return ""
        return sections

    def _is_current(self, write: Write) -> bool:
        path = self._vault.path(write.path)
        if write.checksum == recent_writes.GONE:
            return not os.path.lexists(path)
        if not recent_writes.is_reached_directly(self._vault, write.path):
            return False
        try:
            stat = os.stat(path)
            if not S_ISREG(stat.st_mode) or stat.st_size > _MAX_NOTE_BYTES:
                return False
            data = local.read_bytes(path)
        except OSError:
            return False
        unix = data.replace(b"\r\n", b"\n")  # git may have changed the line ends on the way
        return write.checksum in map(zlib.crc32, (data, unix, unix.replace(b"\n", b"\r\n")))


def build(whole: Index, sections_by_path: dict[str, str]) -> Index:
    # If the hook is killed, the next refresh sweeps this folder away like an old generation.
    folder = store.path(whole.root, f"overlay-{os.urandom(6).hex()}")
    os.mkdir(folder)
    try:
        _link_files(os.path.join(whole.folder, "tantivy"), folder)
        index = tantivy.Index.open(folder)
        writer = index.writer(_WRITER_HEAP, num_threads=1)
        for path, sections in sections_by_path.items():
            _replace(writer, path, sections)
        writer.commit()
        index.reload()
        return Overlay(whole, index)
    finally:
        _remove(folder)


def _link_files(source: str, target: str) -> None:
    """Tantivy replaces files and never changes one, so the real index stays as it is."""
    for name in os.listdir(source):
        if not name.startswith("."):
            os.link(os.path.join(source, name), os.path.join(target, name))


def _replace(writer: tantivy.IndexWriter, path: str, sections: str) -> None:
    prepared = fastjson.loads(sections)
    if prepared["whole"]:
        writer.delete_documents_by_term("path", path)
    for fields in prepared["sections"]:
        if not prepared["whole"]:
            writer.delete_documents_by_term("id", fields["id"][0])
        document = tantivy.Document(path=path)
        document.add_bytes("shown", fields.pop("shown").encode())
        for name, values in fields.items():
            for value in values:
                if isinstance(value, int):
                    document.add_integer(name, value)
                else:
                    document.add_text(name, value)
        writer.add_document(document)


def _remove(folder: str) -> None:
    """Open files stay readable. Windows keeps them, until the next refresh."""
    try:
        for name in os.listdir(folder):
            local.remove(os.path.join(folder, name))
        os.rmdir(folder)
    except OSError:
        pass
