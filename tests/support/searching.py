"""Index, search and recall in this process, for tests whose subject is not the command."""

from radar_hooks.index import recall, search, store
from radar_hooks.index.rank import ties
from radar_hooks.knowledge.catalog import index
from radar_hooks.vault import marker
from support.machine import write_notes


class Searcher:
    def __init__(self, folder):
        self.folder = write_notes(folder, {".radar/vault.toml": "format = 1\n"})
        self.add({})

    def add(self, notes):
        write_notes(self.folder, notes)
        self.vault = marker.reach(str(self.folder))
        index.refresh(self.vault)

    def hits(self, asked, **options):
        return search.search(self.vault, asked, **options)["hits"]

    def search(self, asked, **options):
        return [hit["path"] for hit in self.hits(asked, **options)]

    def ask(self, asked, cwd=""):
        """Return the text that the hook would inject."""
        opened = store.Index(self.vault.root)
        found = recall.Recall(self.vault, opened, asked, project=ties.project_name(cwd)).hits
        if not found:
            return ""
        return recall.render(self.vault, found)[0]
