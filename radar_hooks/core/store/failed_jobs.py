"""Background jobs whose last run failed. Nobody sees their output, so the briefing tells."""

from __future__ import annotations

from radar_hooks.core import text
from radar_hooks.core.store import kinds, local

_MAX_REASON_BYTES = 200
_CONSEQUENCES = {
    "index": "The index could not follow the vault, so newer notes are not recalled",
    "checkpoint": "The last session's checkpoint was not saved",
    "project": "The repository of the last session could not be noted for `resume`",
    "outbox": "Text is waiting in the outbox, and could not be delivered",
    "grants": "An agent's permission to read ignored notes could not be taken back",
}


def note(root: str, job: str, why: str) -> None:
    try:
        local.write_json(kinds.FAILED_JOB.path(job, root), {"why": why})
    except OSError:
        pass  # the briefing finds out by itself that nothing can be written


def clear(root: str, job: str) -> None:
    local.remove(kinds.FAILED_JOB.path(job, root))


def lines(root: str) -> list[str]:
    found = []
    for job in _CONSEQUENCES:
        why = local.read_json(kinds.FAILED_JOB.path(job, root)).get("why")
        if why:
            found.append(line(job, str(why)))
    return found


def line(job: str, why: str) -> str:
    return f"{_CONSEQUENCES[job]} ({text.one_line(why, _MAX_REASON_BYTES)})."
