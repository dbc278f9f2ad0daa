"""Memory in `projects/SLUG/memory`, where SLUG is the project's path with dashes."""

import contextlib
import itertools
import re
from collections.abc import Iterator
from pathlib import Path

from radar_hooks.hosts.past import MemoryFile, children, files_below, folder_name
from radar_hooks.hosts.transcript import records, text_field

_RECORDS_TO_TRY = 3


def memory_files(folder: Path, transcripts: str) -> Iterator[MemoryFile]:
    """`transcripts` is the pattern that finds them in a project's folder."""
    for project in children(folder / "projects"):
        paths = list(files_below(project / "memory", ".md"))
        if paths:
            name = _project_name(project, transcripts)
            yield from (MemoryFile(path, name) for path in paths)


def _project_name(project: Path, transcripts: str) -> str:
    """The folder's name is a path with dashes, which does not tell where its last part begins."""
    for transcript in project.glob(transcripts):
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
