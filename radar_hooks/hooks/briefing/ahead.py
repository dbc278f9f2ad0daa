"""Prepare the next briefing in the background: the board, and the projects last worked on."""

import contextlib
import time
from pathlib import Path

from radar_hooks.core.errors import RadarError
from radar_hooks.core.settings import config
from radar_hooks.core.store import local
from radar_hooks.hooks.briefing import board, prepared, project
from radar_hooks.index.store import Index
from radar_hooks.vault import marker

_MOST_PROJECTS = 5  # each costs every refresh some readings of the drive
_KEEP_SECONDS = 30 * 86_400


def prepare(root: str, cwd: str = "") -> None:
    """`cwd` is where a session has just begun or ended. A failure is the briefing's to report."""
    with contextlib.suppress(OSError, RadarError):
        settings = config.load(environment=False)
        vault = marker.reach(root)
        _remove_old_files()
        folders = _latest_folders(root, project.folder_of(settings, cwd))
        with contextlib.suppress(OSError, RadarError):
            board.prepare(vault, settings)
        relations = Index(root).relations
        for folder in folders:
            with contextlib.suppress(OSError, RadarError):
                project.ProjectSection(vault, settings, folder, relations).prepare()


def _latest_folders(root: str, current: str) -> list[str]:
    path = local.cache_path(f"latest-projects-{local.key(root)}.json")
    folders: list[str] = local.read_json(path).get("folders", [])
    if current and folders[:1] != [current]:
        folders = list(dict.fromkeys([current, *folders]))[:_MOST_PROJECTS]
        local.write_json(path, {"folders": folders})
    return folders


def _remove_old_files() -> None:
    for file in Path(local.cache_path()).glob(f"{prepared.PREFIX}*"):
        with contextlib.suppress(OSError):
            if time.time() - file.stat().st_mtime > _KEEP_SECONDS:
                file.unlink()
