"""What a host has kept on this machine: its agent's memory files, and old transcripts.

A host's `memory.py` defines `files(folder)`, and its `history.py` defines `transcripts(folder)`
and `steps(path)`. A host without such a module has none.
"""

import importlib
import importlib.util
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from radar_hooks.hosts.spec import HostSpec


@dataclass(frozen=True)
class MemoryFile:
    path: Path
    project: str = ""  # its name, or empty for what holds everywhere
    section: str = ""  # the heading of the agent's part, in a file that is otherwise the person's
    title: str = ""  # for a file whose name and headings are the same in every project


@dataclass(frozen=True)
class Ran:
    """A shell command that came to its end."""

    id: str
    command: str
    output: str
    failed: bool
    at: str  # ISO 8601, or empty


@dataclass(frozen=True)
class Edited:
    file: str


@dataclass(frozen=True)
class Said:
    text: str


Step = Ran | Edited | Said


def memory_files(host: HostSpec) -> list[MemoryFile]:
    module = _module(host, "memory")
    if module is None:
        return []
    return list(module.files(host.folder))


def transcripts(host: HostSpec) -> list[Path]:
    module = _module(host, "history")
    if module is None:
        return []
    return sorted(module.transcripts(host.folder))


def steps(host: HostSpec, transcript: Path) -> list[Step]:
    """Return what the agent did and said in one conversation, oldest first."""
    module = _module(host, "history")
    if module is None:
        return []
    return list(module.steps(str(transcript)))


def _module(host: HostSpec, part: str) -> ModuleType | None:
    name = f"radar_hooks.hosts.{host.name}.{part}"
    if importlib.util.find_spec(name) is None:
        return None
    return importlib.import_module(name)


def children(folder: Path) -> list[Path]:
    """A missing folder has none. Unlike `glob`, this does not hide that one cannot be read."""
    try:
        return [folder / name for name in sorted(os.listdir(folder)) if not name.startswith(".")]
    except (FileNotFoundError, NotADirectoryError):
        return []


def markdown_below(folder: Path) -> Iterator[Path]:
    for path in children(folder):
        if path.is_dir() and not path.is_symlink():
            yield from markdown_below(path)
        elif path.suffix.lower() == ".md" and path.is_file():
            yield path


def folder_name(path: str) -> str:
    """Return the last part of a path of any system."""
    return path.strip().replace("\\", "/").rstrip("/").rpartition("/")[2]
