"""The vault and its index. These run isolated, since they touch the drive."""

import os
from dataclasses import asdict
from typing import Any

from radar_hooks.base import text
from radar_hooks.base.errors import RadarError
from radar_hooks.doctor.check import Check
from radar_hooks.search import indexer
from radar_hooks.vault import listing, marker, names
from radar_hooks.vault.marker import Vault


def examine(root: str, config: dict[str, Any]) -> list[dict[str, Any]]:
    vault = marker.reach(root)
    found = listing.scan(vault)
    return [asdict(check) for check in (_vault(vault, found), _index(vault, found))]


def _vault(vault: Vault, found: listing.Listing) -> Check:
    detail = f"{vault.root} answers and holds {text.count(len(found.notes), 'note')}"
    if not found.notes:
        return Check("vault", False, detail, "Mount the drive, or write a first note.")
    if vault.settings["format"] > marker.FORMAT:
        return Check("vault", False, f"{detail}, in a newer format that we only read", "Upgrade radar-hooks.")
    if not os.path.exists(vault.path(marker.MARKER)):
        detail += "; it has no marker and is known by its notes"
    if found.skipped:
        return Check("vault", True, f"{detail}; {len(found.skipped)} skipped", "`radar-hooks index` says why.")
    return Check("vault", True, detail)


def _index(vault: Vault, found: listing.Listing) -> Check:
    try:
        known = indexer.catalogue(vault.root)
    except RadarError as error:
        return Check.failed("index", error)
    behind = [path for path in known if path not in found.notes and not path.startswith(tuple(found.unreadable))]
    for path, signature in found.notes.items():
        if (path not in known or known[path][0][:2] != signature[:2]) and os.access(vault.path(path), os.R_OK):
            behind.append(path)
    if behind := [path for path in behind if not _generated(vault, path)]:
        detail = f"it lags behind the vault by {text.count(len(behind), 'note')}, such as {behind[0]}"
        return Check("index", False, detail, "Run `radar-hooks index`.")
    return Check("index", True, "it matches the vault")


def _generated(vault: Vault, path: str) -> bool:
    """Another machine's janitor may rewrite its page at any time, and no such page is searched."""
    try:
        return path.startswith("reports/") and names.read_note(vault, path).generated
    except (OSError, RadarError):
        return False
