"""Turn a folder into a vault."""

import os

from radar_hooks.core.errors import Refused, Unreachable, cause
from radar_hooks.vault import marker
from radar_hooks.vault.drive import sharing
from radar_hooks.vault.files import listing
from radar_hooks.vault.traces import placeholders

STARTER = "welcome.md"
_STARTER_TEXT = """\
---
title: Welcome to radar-hooks
kind: durable
---

# Welcome to radar-hooks

This folder is the radar-hooks vault: every Markdown note in it can be recalled before each prompt.
Open it in Obsidian or any editor, and put it on a drive that all your machines can reach.
"""
MARKER_TEXT = f"""\
# Marks this folder as a radar-hooks vault. These settings hold for every machine.
format = {marker.FORMAT}
language = "en"
ignore = []
"""


def prepare(root: str, create: bool, dry_run: bool, read_only: bool = False) -> list[str]:
    """Return the steps that were taken, or would be."""
    if not read_only:
        marker.refuse_way_into_copy(root)
    vault = marker.Vault(root, {})
    if os.path.exists(vault.path(marker.MARKER)) or marker.is_awaited(root):
        marker.reach(root)
        return []
    if os.path.exists(root) and not os.path.isdir(root):
        raise Refused(
            f"cannot use {root} as the vault: it is a file",
            "Name the folder that holds your notes.",
        )
    empty = _first_folder_with_notes(root) is None
    if empty and not create:
        why = "there is no such folder"
        if os.path.isdir(root):
            why = "it holds no notes"
        fix = "If it is a drive, mount it. To start a new vault there, add --create."
        raise Refused(f"cannot use {root} as the vault: {why}", fix)
    if read_only:
        marker.remember_landmarks(root, sorted(_some_notes(root)))
        return []
    steps = []
    if empty:
        steps.append(f"start a vault in {root} with {STARTER}")
    steps.append(f"write {vault.path(marker.MARKER)}")
    if dry_run:
        return steps
    try:
        if empty:
            _create(vault, STARTER, _STARTER_TEXT.encode())
        _create(vault, marker.MARKER, marker.last_whole(root) or MARKER_TEXT.encode())
    except OSError as error:
        if empty:
            raise Unreachable(
                f"cannot create the vault {root}: {cause(error)}", "Check its permissions."
            ) from error
        marker.remember_landmarks(root, sorted(_some_notes(root)))
        return [f"know the vault by its notes, since the marker cannot be written ({cause(error)})"]
    return steps


def _first_folder_with_notes(root: str) -> tuple[str, list[str]] | None:
    """Return the folder and its files. A note that iCloud has removed counts too."""
    for folder, folders, files in os.walk(root):
        folders[:] = [name for name in folders if not name.startswith(".")]
        meant = [placeholders.stands_for(name) or name for name in files]
        if any(listing.is_note(name) and not name.startswith(".") for name in meant):
            return folder, files
    return None


def _some_notes(root: str) -> list[str]:
    found = _first_folder_with_notes(root)
    if not found:
        return []
    folder, files = found
    notes = [name for name in files if listing.is_note(name)]
    return [os.path.relpath(os.path.join(folder, name), root) for name in notes]


def _create(vault: marker.Vault, path: str, data: bytes) -> None:
    os.makedirs(vault.root, exist_ok=True)
    sharing.make_folder(vault, path.rpartition("/")[0])
    sharing.create(vault.path(path), data)
