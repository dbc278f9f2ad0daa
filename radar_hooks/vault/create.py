"""Turn a folder into a vault."""

import os

from radar_hooks.base.errors import Refused, Unreachable, cause
from radar_hooks.vault import listing, marker, placeholders, sharing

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
_MARKER_TEXT = f"""\
# Marks this folder as a radar-hooks vault. These settings hold for every machine.
format = {marker.FORMAT}
language = "en"
ignore = []
"""


def prepare(root: str, create: bool, dry_run: bool) -> list[str]:
    """Returns what was done, or would be."""
    vault = marker.Vault(root, {})
    if os.path.exists(vault.path(marker.MARKER)) or marker.is_awaited(root):
        marker.reach(root)
        return []
    if os.path.exists(root) and not os.path.isdir(root):
        raise Refused(
            f"cannot use {root} as the vault: it is a file",
            "Name the folder that holds your notes.",
        )
    empty = not any(_has_note(files, folders) for _, folders, files in os.walk(root))
    if empty and not create:
        why = "it holds no notes" if os.path.isdir(root) else "there is no such folder"
        fix = "If it is a drive, mount it. To start a new vault there, add --create."
        raise Refused(f"cannot use {root} as the vault: {why}", fix)
    steps = [f"start a vault in {root} with {STARTER}"] if empty else []
    if dry_run:
        return [*steps, f"write {vault.path(marker.MARKER)}"]
    try:
        if empty:
            _create(vault, STARTER, _STARTER_TEXT.encode())
        _create(vault, marker.MARKER, marker.last_whole(root) or _MARKER_TEXT.encode())
    except OSError as error:
        if empty:
            raise Unreachable(
                f"cannot create the vault {root}: {cause(error)}", "Check its permissions."
            ) from error
        marker.remember_landmarks(root, sorted(_some_notes(root)))
        return [f"know the vault by its notes, since the marker cannot be written ({cause(error)})"]
    return [*steps, f"write {vault.path(marker.MARKER)}"]


def _has_note(files: list[str], folders: list[str]) -> bool:
    folders[:] = [name for name in folders if not name.startswith(".")]
    meant = [placeholders.stands_for(name) or name for name in files]
    return any(listing.is_note(name) and not name.startswith(".") for name in meant)


def _some_notes(root: str) -> list[str]:
    for folder, folders, files in os.walk(root):
        if _has_note(files, folders):
            return [
                os.path.relpath(os.path.join(folder, name), root)
                for name in files
                if listing.is_note(name)
            ]
    return []


def _create(vault: marker.Vault, path: str, data: bytes) -> None:
    os.makedirs(vault.root, exist_ok=True)
    sharing.make_folder(vault, path.rpartition("/")[0])
    sharing.create(vault.path(path), data)
