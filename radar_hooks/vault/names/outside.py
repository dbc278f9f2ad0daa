"""Paths that are given as any file of this machine, and may lead into a vault all the same."""

import os

from radar_hooks.core.errors import Refused, Unreachable
from radar_hooks.vault import marker
from radar_hooks.vault.names import lookup


def vault_around(path: str) -> str:
    while path != os.path.dirname(path):
        path = os.path.dirname(path)
        if os.path.isdir(os.path.join(path, ".radar")):
            return path
    return ""


def check_not_ignored(given: str) -> None:
    """Refuse what `ignore` keeps from agents, under the name given and behind its links."""
    for file in (os.path.abspath(given), os.path.realpath(given)):
        root = vault_around(file)
        if not root:
            continue
        try:
            vault = marker.reach(root)
        except (Refused, Unreachable):
            continue  # it is no vault
        path = os.path.relpath(file, root).replace(os.sep, "/")
        if os.path.isdir(file):
            path += "/"
        if vault.settings["ignore"] and path.lower().startswith(".radar/"):
            raise lookup.Ignored(
                f"cannot use {given}: .radar holds copies of ignored notes", "Name the note itself."
            )
        lookup.check_not_ignored(vault, path, given)
