"""Files that are no notes, found by name as Obsidian does. The index does not know them."""

from functools import cached_property

from radar_hooks.vault.files import ignoring, listing
from radar_hooks.vault.files.walk import Batch, Walk
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.names import links


class Attachments:
    """The vault is listed once, at the first question. Hidden and ignored folders are not."""

    def __init__(self, vault: Vault) -> None:
        self._vault = vault

    def find(self, note: str, target: str) -> str | None:
        """Return the file that a link in this note means."""
        found = self._resolver.find(note, f"{target}.md")
        return found and found.removesuffix(".md")

    @cached_property
    def _resolver(self) -> links.Resolver:
        """The rules are those for notes, so each file is given a note's ending."""
        ignored = ignoring.rule(self._vault)

        def examine(batch: Batch) -> tuple[list[str], list[str]]:
            files = []
            folders = []
            for entry in batch.entries:
                path = batch.folder + entry.name
                if entry.name.startswith(".") or listing.is_note(path):
                    continue
                if not entry.is_dir(follow_symlinks=False):
                    files.append(f"{path}.md")
                elif not ignored(f"{path}/"):
                    folders.append(f"{path}/")
            return files, folders

        return links.Resolver(path for files in Walk(self._vault, examine).run() for path in files)
