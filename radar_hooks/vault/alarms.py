"""What every machine must be told: a watchdog has given up, or text had to be rescued."""

from __future__ import annotations

from radar_hooks.base import local, text
from radar_hooks.vault.marker import Vault

FOLDER = ".radar/alarms"
RESCUED = "rescued."  # how the names of those alarms start
_RECENT_WRITES = 60  # as many as a briefing has time for


def watchdog_state_path() -> str:
    return local.state_path("watchdog.json")


def raised(vault: Vault | None) -> list[str]:
    if not vault:
        return from_watchdogs(None)
    return [*from_watchdogs(vault), *from_rescues(vault), *_not_rescued_yet(vault)]


def from_watchdogs(vault: Vault | None) -> list[str]:
    """This machine's own is known even without the vault."""
    paths = _paths(vault, rescues=False) if vault else []
    return _read([watchdog_state_path(), *paths])


def from_rescues(vault: Vault) -> list[str]:
    return _read(_paths(vault, rescues=True))


of_watchdogs = from_watchdogs  # OLD NAME
of_rescues = from_rescues  # OLD NAME


def _not_rescued_yet(vault: Vault) -> list[str]:
    from radar_hooks.vault import recent

    return [
        text.one_line(
            f"{path}: another program's save clashed with our write. Run `radar-hooks doctor`.", 300
        )
        for path in recent.clashes(vault, _RECENT_WRITES)
    ]


def _paths(vault: Vault, rescues: bool) -> list[str]:
    names = [name for name in local.names(vault.path(FOLDER)) if not name.startswith(".")]
    return [vault.path(f"{FOLDER}/{name}") for name in names if name.startswith(RESCUED) == rescues]


def _read(paths: list[str]) -> list[str]:
    found = (local.read_json(path).get("alarm") for path in paths)
    return list(dict.fromkeys([text.one_line(str(alarm), 300) for alarm in found if alarm]))
