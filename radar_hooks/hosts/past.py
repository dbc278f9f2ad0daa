"""What a host has kept on this machine: its agent's memory files, and old transcripts.

A host's `memory.py` defines `files(folder)`. A host without that module has none.
"""

import importlib
import importlib.util
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from radar_hooks import hosts
from radar_hooks.hosts.reader import Call, Reader, Result
from radar_hooks.hosts.spec import HostSpec
from radar_hooks.hosts.transcript import text_field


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
    name = f"radar_hooks.hosts.{host.name}.memory"
    if importlib.util.find_spec(name) is None:
        return []
    return list(importlib.import_module(name).files(host.folder))


def transcripts(host: HostSpec) -> list[Path]:
    if host.transcripts is None:
        return []
    return sorted(host.transcripts(host.folder))


def steps(host: HostSpec, transcript: Path) -> list[Step]:
    """Return what the agent did and said in one conversation, oldest first."""
    reader = hosts.reader_for(host.name)
    found: list[Step] = []
    waiting: dict[str, Call] = {}
    for record in reader.records(str(transcript)):
        turn = reader.spoken(record)
        if turn and turn.role == "assistant":
            found.append(Said(turn.text))
        waiting.update({call.id: call for call in reader.calls(record)})
        for result in reader.results(record):
            if result.call in waiting:
                call = waiting.pop(result.call)
                found += _steps_of(reader, call, result, text_field(record, "timestamp"))
    return found


def _steps_of(reader: Reader, call: Call, result: Result, at: str) -> list[Step]:
    if call.command:
        ending, output = reader.shell_result(call, result)
        if ending != "unknown":
            return [Ran(result.identity, call.command, output, ending == "failed", at)]
    elif not result.is_error:
        return [Edited(file) for file in call.edited]
    return []


def json_lines_in(folder: Path) -> list[Path]:
    return [path for path in children(folder) if path.suffix == ".jsonl"]


def children(folder: Path) -> list[Path]:
    """A missing folder has none. Unlike `glob`, this does not hide that one cannot be read."""
    try:
        return [folder / name for name in sorted(os.listdir(folder)) if not name.startswith(".")]
    except (FileNotFoundError, NotADirectoryError):
        return []


def files_below(folder: Path, suffix: str) -> Iterator[Path]:
    for path in children(folder):
        if path.is_dir() and not path.is_symlink():
            yield from files_below(path, suffix)
        elif path.suffix.lower() == suffix and path.is_file():
            yield path


def folder_name(path: str) -> str:
    """Return the last part of a path of any system."""
    return path.strip().replace("\\", "/").rstrip("/").rpartition("/")[2]
