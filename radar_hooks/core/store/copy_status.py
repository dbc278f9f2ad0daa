"""How this machine's copy of a service's vault stands. The briefing imports this."""

from __future__ import annotations

import os

from radar_hooks.core import text
from radar_hooks.core.errors import RadarError, Refused
from radar_hooks.core.store import kinds, local

_HOUR = 3600
_OLD = _HOUR
_MAX_REASON_BYTES = 200


def vault_id(root: str) -> str:
    return os.path.basename(root)


def refusal(action: str) -> Refused:
    from radar_hooks.core.texts import at_desk

    said = f"cannot {action}: this machine has only a read-only copy of the vault"
    return Refused(
        at_desk.ONLY_A_COPY.instead_of(said),
        "Do it on a machine that has the vault's folder.",
    )


def note_success(root: str, now: float) -> None:
    local.write_json(kinds.COPY_STATUS.path(root), {"at": now})


def note_failure(root: str, error: RadarError) -> None:
    path = kinds.COPY_STATUS.path(root)
    try:
        local.write_json(path, {**local.read_json(path), "why": f"{error.message}. {error.fix}"})
    except OSError:
        pass  # its age tells in time


def is_failing(root: str) -> bool:
    status = local.read_json(kinds.COPY_STATUS.path(root))
    return "at" not in status or "why" in status


def staleness(root: str, now: float) -> str:
    """Return a sentence if the copy is old or its last update failed."""
    status = local.read_json(kinds.COPY_STATUS.path(root))
    if "at" not in status:
        state = "is incomplete"
    elif status.get("why") or now - status["at"] > _OLD:
        state = f"is {_age(now - status['at'])} old"
    else:
        return ""
    why = status.get("why") or "`radar-hooks sync` updates it."
    why = text.one_line(why[:1].upper() + why[1:], _MAX_REASON_BYTES)
    return f"This machine's copy of the vault {state}, so notes and cards may be missing. {why}"


def _age(seconds: float) -> str:
    if seconds < _HOUR:
        return text.count(max(1, int(seconds // 60)), "minute")
    if seconds < 48 * _HOUR:
        return text.count(int(seconds // _HOUR), "hour")
    return text.count(int(seconds // (24 * _HOUR)), "day")


def stray_edits() -> str:
    """Return a sentence if somebody has written into the copy."""
    folder = kinds.COPY_EDIT.folder()
    if not local.names(folder):
        return ""
    return (
        "Text that was saved directly in the read-only copy did not reach the vault. "
        f"It is kept in {folder}: write it with `add` or `append`, then delete it there."
    )


def lines(root: str, now: float) -> list[str]:
    if not kinds.is_copy(root):
        return []
    return [line for line in (staleness(root, now), stray_edits()) if line]
