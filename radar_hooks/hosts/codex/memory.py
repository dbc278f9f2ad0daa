"""Where Codex keeps what its agent remembers. Its files span all projects."""

from collections.abc import Iterator
from pathlib import Path

from radar_hooks.hosts.past import MemoryFile, markdown_below


def files(folder: Path) -> Iterator[MemoryFile]:
    for path in markdown_below(folder / "memories"):
        if path.name != "raw_memories.md":  # the material from which Codex writes the others
            yield MemoryFile(path)
