"""Raise a vault's format. Format 2 has the same notes and settings, but other rules for writers."""

import os

from radar_hooks.vault import marker
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.writing import splice


def is_due(vault: Vault) -> bool:
    """A marker that is missing, damaged or protected is left to its owner."""
    if vault.settings["format"] >= marker.FORMAT or vault.damage:
        return False
    return os.access(vault.path(marker.MARKER), os.W_OK)


def raised(old: bytes | None) -> bytes:
    return splice.apply(marker.MARKER, old, _with_format)


def _with_format(text: str, newline: str) -> str:
    import tomlkit  # slow, and needed once

    settings = tomlkit.parse(text)
    for name in settings:
        if name.lower() == "format":
            settings[name] = max(marker.FORMAT, settings.unwrap()[name])
            return tomlkit.dumps(settings)
    return f"format = {marker.FORMAT}{newline}{text}"
