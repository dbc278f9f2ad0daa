"""A watchdog that has given up says so here, for every machine to see."""

from __future__ import annotations

from radar_hooks.base import local, text
from radar_hooks.vault.marker import Vault

FOLDER = ".radar/alarms"


def watchdog_state_path() -> str:
    return local.state_path("watchdog.json")


def raised(vault: Vault | None) -> list[str]:
    """This machine's own is known even without the vault."""
    paths = [vault.path(f"{FOLDER}/{name}") for name in local.names(vault.path(FOLDER))] if vault else []
    found = (local.read_json(path).get("alarm") for path in [watchdog_state_path(), *paths])
    return list(dict.fromkeys([text.one_line(str(alarm), 300) for alarm in found if alarm]))
