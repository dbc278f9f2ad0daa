"""Read a file of the vault, also while a write has it set aside or has died doing so."""

from __future__ import annotations

import os
import posixpath
import time

from radar_hooks.core.store import local
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.traces import away

PATIENCE = 1.0  # seconds; a living writer is done long before
_POLL_SECONDS = 0.02
_ATTEMPTS = 4  # the next write may have begun by the time that we open the file


def read(vault: Vault, path: str, most: int = -1) -> bytes:
    """FileNotFoundError means that the file is really not there."""
    file = vault.path(path)
    for _ in range(_ATTEMPTS):
        try:
            return away.read_file(file, most)
        except FileNotFoundError:
            if not returned(vault, [path]):
                raise
            file = away.place(vault.root, path)
    return away.read_file(file, most)


def find(vault: Vault, path: str) -> str:
    """Return the file to open. It has another name only if we may not bring it back."""
    _wait_or_mend(vault, path)
    return away.place(vault.root, path)


def returned(vault: Vault, missed: list[str]) -> list[str]:
    """Of files that were just not found, return those that are not deleted."""
    folders: dict[str, tuple[set[str], list[str]]] = {}
    found = []
    for path in missed:
        folder, name = posixpath.split(path)
        if folder not in folders:
            names = away.names_in(vault.path(folder))
            folders[folder] = (set(names), list(filter(away.id_in, names)))
        present, set_aside = folders[folder]
        if away.writes_among(set_aside, path):
            _wait_or_mend(vault, path)
            found.append(path)
        elif name in present and os.path.exists(vault.path(path)):
            found.append(path)
    return found


def _wait_or_mend(vault: Vault, path: str) -> None:
    give_up = time.monotonic() + PATIENCE
    while id := away.write_on(vault.path(path), path):
        if time.monotonic() >= give_up:
            _bring_back(vault, path, id)
            return
        time.sleep(_POLL_SECONDS)


def note_of(vault: Vault, folder: str, name: str) -> str:
    """Return the path of the note that this file was before it was set aside, or nothing."""
    id = away.id_in(name)
    if not id:
        return ""
    path = str(local.read_json(vault.path(f"{away.RECORDS}/{id}.json")).get("path", ""))
    if not path:
        return ""
    path = folder + posixpath.basename(path)
    if not away.writes_among([name], path):  # the folder has been renamed since
        _bring_back(vault, path, id)
    return path


def _bring_back(vault: Vault, path: str, id: str) -> None:
    if vault.viewer.is_read_only:
        return
    from radar_hooks.vault.copies.rescuing import (
        Rescuer,  # too slow an import for every hook
    )

    try:
        Rescuer(vault, path).bring_back(id)
    except OSError:
        pass  # we may not write here, but can still read
