"""Where Qwen Code keeps what its agent remembers."""

from collections.abc import Iterator
from pathlib import Path

from radar_hooks.hosts import project_folders
from radar_hooks.hosts.past import MemoryFile, files_below
from radar_hooks.hosts.qwen import folders


def files(folder: Path) -> Iterator[MemoryFile]:
    base = folders.memory(folder)
    yield from project_folders.memory_files(base, "chats/*.jsonl")
    yield from (MemoryFile(path) for path in files_below(base / "memories", ".md"))
    # Older clients add their memories to the person's own instructions.
    instructions = folder / "QWEN.md"
    if instructions.is_file():
        yield MemoryFile(instructions, section="Qwen Added Memories")
