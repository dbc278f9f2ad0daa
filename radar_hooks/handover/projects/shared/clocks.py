"""Dates from a wrong clock. They are flagged, and never keep later work from being shown."""

from radar_hooks.core.store import inputs
from radar_hooks.handover.projects.statements import Statement
from radar_hooks.vault.markdown.dates import CLOCKS_DIFFER

FLAG = "dated in the future, so a clock was wrong"


def is_ahead(at: float, now: float | None) -> bool:
    inputs.note_moment(at - CLOCKS_DIFFER)
    return now is not None and now < at - CLOCKS_DIFFER


def flag(statement: Statement) -> None:
    if FLAG not in statement.detail:
        statement.detail = "; ".join(filter(None, [FLAG, statement.detail]))


def _overtaken(found: list[Statement]) -> set[str]:
    return {earlier for one in found for earlier in one.follows}


def dated_later(checkpoints: list[Statement], now: float) -> list[str]:
    """Return the ids of the checkpoints that would pass for newer than one that is written now."""
    overtaken = _overtaken(checkpoints)
    return sorted({one.id for one in checkpoints if one.at > now and one.id not in overtaken})


def latest_checkpoint(found: list[Statement]) -> Statement | None:
    """Return the newest checkpoint that no other is known to have followed."""
    overtaken = _overtaken(found)
    standing = [one for one in found if one.kind == "checkpoint" and one.id not in overtaken]
    return max(standing, key=lambda one: one.at, default=None)


def in_order(found: list[Statement], now: float | None) -> list[Statement]:
    """Take statements that are newest first, and move those with a wrong date to the end."""
    overtaken = _overtaken(found)
    credible = []
    doubtful = []
    for one in found:
        if is_ahead(one.at, now):
            flag(one)
        if is_ahead(one.at, now) or one.id in overtaken:
            doubtful.append(one)
        else:
            credible.append(one)
    return credible + doubtful
