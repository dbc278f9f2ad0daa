"""Where Claude Code keeps what its agent remembers."""

import os
from collections.abc import Iterator
from pathlib import Path

from radar_hooks.hosts import project_folders
from radar_hooks.hosts.past import MemoryFile, files_below
from radar_hooks.hosts.transcript import parse, text_field


def files(folder: Path) -> Iterator[MemoryFile]:
    yield from project_folders.memory_files(folder, "*.jsonl")
    moved = _moved_folder(folder)
    if moved:
        yield from (MemoryFile(path) for path in files_below(moved, ".md"))


def _moved_folder(folder: Path) -> Path | None:
    try:
        settings = parse((folder / "settings.json").read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return None
    moved = Path(os.path.expanduser(text_field(settings, "autoMemoryDirectory")))
    if not moved.is_absolute():
        return None
    return moved
