"""A grant to read the vault's folder ends once any machine gives the vault an `ignore` pattern."""

import os

from radar_hooks.core.errors import BadConfig, Unreachable
from radar_hooks.runtime import isolate
from radar_hooks.setup.install import ledger
from radar_hooks.vault import marker


def follow_ignore(root: str) -> list[str]:
    """Return the steps that it took. Every refresh comes here, so it is quick to do nothing."""
    entries = [entry for added in ledger.load().added for entry in added.entries]
    if not any(entry.purpose == "vault" for entry in entries):
        return []
    try:
        folders = isolate.call(_closed_folders, root, drive=root)
    except (Unreachable, BadConfig):
        return []  # the refresh reports it
    if not folders:
        return []
    from radar_hooks.setup.install import permissions
    from radar_hooks.setup.install.applying import Applier

    return permissions.close_folders(folders, Applier(dry_run=False))


def _closed_folders(root: str) -> list[str]:
    if not marker.reach(root).settings["ignore"]:
        return []
    return [root, os.path.realpath(root)]
