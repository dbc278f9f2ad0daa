"""Where Codex keeps what its agent remembers. Its files span all projects."""

from collections.abc import Iterator
from pathlib import Path

from radar_hooks.hosts.past import MemoryFile, files_below

_FOLDERS = ("memories", "memories_v2")
# The material and the prompts from which Codex writes its memories.
_WORKING_FILES = ("raw_memories.md", "phase2_workspace_diff.md", "extensions/*/instructions.md")


def files(folder: Path) -> Iterator[MemoryFile]:
    for name in _FOLDERS:
        for path in files_below(folder / name, ".md"):
            if not any(map(path.match, _WORKING_FILES)):
                yield MemoryFile(path)
