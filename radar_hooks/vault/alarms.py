"""What every machine must be told: a watchdog gave up, text was rescued, or a move is open."""

from __future__ import annotations

import os

from radar_hooks.core import text
from radar_hooks.core.store import kinds, local
from radar_hooks.core.texts import at_desk, reader
from radar_hooks.vault.copies import recent
from radar_hooks.vault.marker import Vault

FOLDER = kinds.ALARMS.folder()
MOVING = kinds.MOVING.path()  # it is there from the start of a move to its end
_MAX_CHARS = 300
_RECENT_WRITES = 60  # as many as a briefing has time for


def raised(vault: Vault | None) -> list[str]:
    if not vault:
        return from_watchdogs(None)
    return [
        *from_watchdogs(vault),
        *from_rescues(vault),
        *_not_rescued_yet(vault),
        *from_moves(vault),
    ]


def from_watchdogs(vault: Vault | None) -> list[str]:
    """This machine's own alarm is known even without the vault."""
    paths = [kinds.WATCHDOG.path()]
    if vault:
        paths += _paths(vault, rescues=False)
    return _read(paths)


def from_rescues(vault: Vault) -> list[str]:
    return _read(_paths(vault, rescues=True))


def from_moves(vault: Vault) -> list[str]:
    """No note is named, since a person may have moved one that agents must not know of."""
    if not os.path.exists(vault.path(MOVING)):
        return []
    alarm = (
        "A move of notes is unfinished, so links may be broken. "
        "Run the same `radar-hooks move` again, or `radar-hooks janitor`."
    )
    return [at_desk.MOVE_OPEN.instead_of(alarm)]


def _not_rescued_yet(vault: Vault) -> list[str]:
    alarms = []
    for path in recent.clashes(vault, _RECENT_WRITES):
        alarm = reader.in_language(at_desk.SAVE_CLASHED, path=path)
        alarms.append(text.one_line(alarm, _MAX_CHARS))
    return alarms


def _paths(vault: Vault, rescues: bool) -> list[str]:
    names = [name for name in local.names(vault.path(FOLDER)) if not name.startswith(".")]
    names = [name for name in names if name.startswith(recent.RESCUE_ALARM) == rescues]
    return [vault.path(f"{FOLDER}/{name}") for name in names]


def _read(paths: list[str]) -> list[str]:
    alarms = []
    for path in paths:
        alarm = local.read_json(path).get("alarm")
        if alarm:
            alarms.append(text.one_line(str(alarm), _MAX_CHARS))
    return list(dict.fromkeys(alarms))
