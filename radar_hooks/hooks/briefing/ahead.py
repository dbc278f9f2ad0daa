"""Prepare the next briefing in the background: the board, and the projects last worked on."""

import contextlib

from radar_hooks.core.errors import RadarError
from radar_hooks.core.store import kinds, local
from radar_hooks.hooks.briefing import board, project
from radar_hooks.index.store import Index
from radar_hooks.vault.context import Context

_MOST_PROJECTS = 5  # each costs every refresh some readings of the drive


def prepare(context: Context) -> None:
    """Its folder is where a session has begun or ended. A failure is the briefing's to report."""
    with contextlib.suppress(OSError, RadarError):
        vault = context.vault
        folders = _latest_folders(vault.root, project.folder_of(context, context.folder))
        with contextlib.suppress(OSError, RadarError):
            board.prepare(context)
        relations = Index(vault.root).relations
        for folder in folders:
            with contextlib.suppress(OSError, RadarError):
                project.ProjectSection(context.but(folder=folder), folder, relations).prepare()


def _latest_folders(root: str, current: str) -> list[str]:
    path = kinds.LATEST_PROJECTS.path(root)
    folders: list[str] = local.read_json(path).get("folders", [])
    if current and folders[:1] != [current]:
        folders = list(dict.fromkeys([current, *folders]))[:_MOST_PROJECTS]
        local.write_json(path, {"folders": folders})
    return folders
