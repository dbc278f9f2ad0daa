"""A grant to read the vault's folder ends once any machine gives the vault an `ignore` pattern."""

import os

from radar_hooks.core.errors import BadConfig, Unreachable
from radar_hooks.setup.install import ledger
from radar_hooks.vault.context import Context


def follow_ignore(context: Context) -> list[str]:
    """Return the steps that it took. Every refresh comes here, so it is quick to do nothing."""
    entries = [entry for added in ledger.load().added for entry in added.entries]
    if not any(entry.purpose == "vault" for entry in entries):
        return []
    try:
        folders = context.look(_closed_folders)
    except (Unreachable, BadConfig):
        return []  # the refresh reports it
    if not folders:
        return []
    from radar_hooks.setup.install import permissions
    from radar_hooks.setup.install.applying import Applier

    return permissions.close_folders(folders, Applier(dry_run=False))


def _closed_folders(context: Context) -> list[str]:
    if not context.vault.settings["ignore"]:
        return []
    return [context.root, os.path.realpath(context.root)]
