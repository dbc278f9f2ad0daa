"""Where Kilo keeps what its agent remembers: in `memory/PROJECT-HASH` beside its sessions."""

from collections.abc import Iterator
from pathlib import Path

from radar_hooks.hosts.opencode import places
from radar_hooks.hosts.past import MemoryFile, children

# The rest of the folder is an index of these, and summaries of sessions.
_NAMES = ("project.md", "environment.md", "corrections.md")


def files(folder: Path) -> Iterator[MemoryFile]:
    for project in children(Path(places.data_folder(folder.name), "memory")):
        name = project.name.rpartition("-")[0]
        for path in children(project):
            if path.name in _NAMES:
                yield MemoryFile(path, name, title=f"Kilo's memory of {name}: {path.stem}")
