"""Background work that hooks set off, never more often than it may run."""

from __future__ import annotations

import time

from radar_hooks.core import fastjson
from radar_hooks.core.errors import cause
from radar_hooks.core.store import kinds, local
from radar_hooks.runtime import spawn

_FIRST_REPAIR_PAUSE = 15  # seconds
_MAX_REPAIR_PAUSE = 3600


def refresh(root: str, force: bool = False, cwd: str = "") -> str:
    """Return why a refresh that is due cannot start, or nothing.

    The next briefing is prepared too, first of all for the project around `cwd`.
    """
    from radar_hooks.index import store

    now = time.time()
    if not force and not store.refresh_due(root, now):
        return ""
    try:
        store.note_refresh(root, now)
    except OSError as error:
        return f"cannot write to {kinds.INDEX_STATE.folder(root)}: {cause(error)}"
    spawn.background("refresh", root, fastjson.dumps([cwd]))
    return ""


def repair(root: str, now: float) -> None:
    """Have the index checked, and rebuilt only if its files prove to be damaged.

    A check that keeps being asked for does not help, so the pause before the next one doubles.
    """
    path = kinds.LAST_REPAIR.path(root)
    last = local.read_json(path)
    waited = now - last.get("at", 0)
    last_pause = last.get("pause", 0)
    if 0 <= waited < last_pause:
        return
    pause = _FIRST_REPAIR_PAUSE
    if 0 <= waited < 2 * last_pause:
        pause = min(2 * last_pause, _MAX_REPAIR_PAUSE)
    local.write_json(path, {"at": now, "pause": pause})
    spawn.background("rebuild", root)
