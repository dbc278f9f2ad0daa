"""Carry out the migrations that move our records within a vault."""

import contextlib

from radar_hooks.core.errors import RadarError
from radar_hooks.core.store import local, migrations
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.writing import write


def migrate(vault: Vault) -> None:
    """Only a caller that is about to write may ask, since the write raises the vault's format."""

    def move(old: str, new: str) -> None:
        data = write.read(vault, old)
        if data:
            write.rewrite(vault, new, lambda _: data, keep=False)
        local.remove(vault.path(old))

    with contextlib.suppress(OSError, RadarError):  # the next write goes on from here
        vault.require_writable()
        migrations.migrate_vault(vault.root, move)
