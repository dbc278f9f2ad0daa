"""Where Claude Code keeps what its agent remembers."""

import contextlib
import itertools
import os
import re
from collections.abc import Iterator
from pathlib import Path

from radar_hooks.hosts.past import MemoryFile, children, folder_name, markdown_below
from radar_hooks.hosts.transcript import parse, records, text_field

_RECORDS_TO_TRY = 3


def files(folder: Path) -> Iterator[MemoryFile]:
    for project in children(folder / "projects"):
        paths = list(markdown_below(project / "memory"))
        if paths:
            name = _project_name(project)
            yield from (MemoryFile(path, name) for path in paths)
    moved = _moved_folder(folder)
    if moved:
        yield from (MemoryFile(path) for path in markdown_below(moved))


def _moved_folder(folder: Path) -> Path | None:
    try:
        settings = parse((folder / "settings.json").read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return None
    moved = Path(os.path.expanduser(text_field(settings, "autoMemoryDirectory")))
    if not moved.is_absolute():
        return None
    return moved


def _project_name(project: Path) -> str:
    """The folder's name is a path with dashes, which does not tell where its last part begins."""
    for transcript in project.glob("*.jsonl"):
        with contextlib.suppress(OSError):
            found = records(str(transcript), None, containing=(b'"cwd"',))
            for record in itertools.islice(found, _RECORDS_TO_TRY):
                cwd = text_field(record, "cwd")
                if _slug(cwd) == _slug(project.name):
                    return folder_name(cwd)
    return _name_on_disk(Path(project.anchor), _slug(project.name)) or project.name.strip("-")


def _name_on_disk(folder: Path, slug: str) -> str:
    if _slug(str(folder)) == slug:
        return folder.name
    with contextlib.suppress(OSError):
        for child in folder.iterdir():
            if f"{slug}-".startswith(_slug(str(child)) + "-"):
                name = _name_on_disk(child, slug)
                if name:
                    return name
    return ""


def _slug(path: str) -> str:
    return re.sub(r"[^A-Za-z0-9]", "-", path)
