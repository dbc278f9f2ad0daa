"""List the earlier versions of a note."""

import contextlib
import os
from typing import TypedDict

from radar_hooks.core.errors import RadarError, Refused
from radar_hooks.vault.context import Context
from radar_hooks.vault.copies import versions
from radar_hooks.vault.markdown import dates
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.names import lookup, names
from radar_hooks.vault.writing import write


class VersionRow(TypedDict):
    id: str
    saved: str
    bytes: int
    rescued: bool
    file: str


class VersionList(TypedDict):
    path: str
    versions: list[VersionRow]


def list_versions(context: Context, note: str) -> VersionList:
    vault = context.vault
    path = path_with_versions(vault, note)
    rows: list[VersionRow] = []
    for version in reversed(versions.history(vault, path)):
        stat = os.stat(vault.path(version.path))
        rows.append(
            {
                "id": version.sha,
                "saved": dates.stamp(stat.st_mtime),
                "bytes": stat.st_size,
                "rescued": version.rescued,
                "file": version.path,
            }
        )
    return {"path": path, "versions": rows}


def mark_versions_seen(context: Context, path: str) -> None:
    if not context.is_read_only:
        versions.mark_seen(context.vault, path)


def path_with_versions(vault: Vault, note: str) -> str:
    """Resolve a note's name. A note that is gone still has its versions."""
    try:
        path = lookup.place(vault, names.with_suffix(note))
    except Refused:  # a title need not be a valid path
        path = lookup.resolve(vault, note)
    _settle(vault, path)
    # A note that is gone may have been filed into an ignored folder.
    must_exist = bool(vault.settings["ignore"]) and not vault.viewer.is_person
    if must_exist or not versions.history(vault, path):
        path = lookup.resolve(vault, note)
        _settle(vault, path)
    return path


def _settle(vault: Vault, path: str) -> None:
    with contextlib.suppress(OSError, RadarError):  # a read-only vault still shows its versions
        write.settle(vault, path)
