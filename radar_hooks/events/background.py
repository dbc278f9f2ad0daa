"""Background work that hooks set off, never more often than it may run."""

from __future__ import annotations

import time

from radar_hooks.base import local, spawn

_REPAIR_PAUSE = 15
_MAX_REPAIR_PAUSE = 3600


def refresh(root: str, force: bool = False) -> None:
    from radar_hooks.search import store

    now = time.time()
    if force or store.refresh_due(root, now):
        try:
            store.note_refresh(root, now)
        except OSError:
            return  # a cache that cannot be written cannot be refreshed either
        spawn.background("refresh", root)


def repair(root: str) -> None:
    """Rebuild the index. If that keeps being asked for it does not help, so the pause doubles."""
    path = local.cache_path("repair.json")
    last = local.read_json(path)
    since, pause = time.time() - last.get("at", 0), last.get("pause", 0)
    if not 0 <= since < pause:
        pause = min(2 * pause, _MAX_REPAIR_PAUSE) if 0 <= since < 2 * pause else _REPAIR_PAUSE
        local.write_json(path, {"at": time.time(), "pause": pause})
        spawn.background("rebuild", root)
