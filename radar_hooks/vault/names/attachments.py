"""Files that are no notes, found by name as Obsidian does. The index does not know them."""

import posixpath

from radar_hooks.core.folding import fold
from radar_hooks.vault.files import ignoring
from radar_hooks.vault.files.walk import Batch, Walk
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.names import links


def find(vault: Vault, note: str, target: str) -> str | None:
    """Return the file that a link in this note means."""
    # The rules are those for notes, so each file is given a note's ending.
    resolver = links.Resolver(f"{path}.md" for path in named(vault, posixpath.basename(target)))
    found = resolver.find(note, f"{target}.md")
    return found and found.removesuffix(".md")


def named(vault: Vault, name: str) -> list[str]:
    """Return all files of this name, in any letter case, outside hidden and ignored folders."""
    ignored = ignoring.rule(vault)
    wanted = fold(name)

    def examine(batch: Batch) -> tuple[list[str], list[str]]:
        files = []
        folders = []
        for entry in batch.entries:
            path = batch.folder + entry.name
            if entry.name.startswith("."):
                continue
            if entry.is_dir(follow_symlinks=False):
                folders.append(f"{path}/")
            elif fold(entry.name) == wanted:
                files.append(path)
        return files, [folder for folder in folders if not ignored(folder)]

    return [path for files in Walk(vault, examine).run() for path in files]
