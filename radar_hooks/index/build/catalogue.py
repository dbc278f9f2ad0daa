"""The list of what an index holds, against which a refresh compares the vault."""

import json
from dataclasses import dataclass, field

from radar_hooks.core.store import kinds, local
from radar_hooks.index import store
from radar_hooks.index.build import integrity
from radar_hooks.index.records import CatalogueEntry, IndexState
from radar_hooks.vault.files.listing import FileSignature


@dataclass
class Catalogue:
    state: IndexState
    notes: dict[str, CatalogueEntry] = field(default_factory=dict)
    files: integrity.Files = field(default_factory=dict)
    # By path, the line in which a comment starts that is never closed.
    unclosed_comments: dict[str, int] = field(default_factory=dict)
    excluded: set[str] = field(default_factory=set)  # the notes that are labelled so

    def save(self, folder: str) -> None:
        self.files = integrity.record(folder, self.files)
        stored = {
            "notes": self.notes,
            "files": self.files,
            "unclosed": self.unclosed_comments,
            "excluded": sorted(self.excluded),
        }
        local.write_bytes(kinds.CATALOGUE.inside(folder), json.dumps(stored).encode())


def load_catalogue(root: str) -> Catalogue | None:
    """Return None if the index is missing or outdated, or someone else has touched its files."""
    state = store.state(root)
    if not state:
        return None
    folder = kinds.CATALOGUE.folder(root, state["generation"])
    stored = local.read_json(kinds.CATALOGUE.inside(folder))
    if "notes" not in stored or not stored.get("files"):
        return None
    if not integrity.is_untouched(folder, stored["files"]):
        return None
    notes = {}
    for path, (signature, *others) in stored["notes"].items():
        notes[path] = CatalogueEntry(FileSignature(signature), *others)
    return Catalogue(state, notes, stored["files"], stored["unclosed"], set(stored["excluded"]))
