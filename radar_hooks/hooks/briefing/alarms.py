"""The briefing's section on what has failed, is unfinished, or is set to no effect."""

from __future__ import annotations

import time

from radar_hooks.core.git import worktrees
from radar_hooks.core.settings import config as machine_config
from radar_hooks.core.settings import settings
from radar_hooks.core.store import copy_status, failed_jobs
from radar_hooks.index.build import troubles
from radar_hooks.vault import alarms, marker

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.vault.context import Context

_MAX_ALARMS = 4


def lines(context: Context, cannot_refresh: str) -> list[str]:
    """`cannot_refresh` says why no refresh could be started, which a full disk cannot record."""
    vault = context.vault
    failed = failed_jobs.lines(vault.root)
    if cannot_refresh:
        failed = [failed_jobs.line("index", cannot_refresh)]
    found = [
        *copy_status.lines(vault.root, time.time()),
        *alarms.raised(vault),
        *failed,
        *_unshared(context),
        *misspelt(context),
        *troubles.lines(vault),
    ]
    if len(found) <= _MAX_ALARMS:
        return found
    more = f"There are {len(found) - _MAX_ALARMS + 1} more, which `radar-hooks doctor` lists."
    return [*found[: _MAX_ALARMS - 1], more]


def _unshared(context: Context) -> list[str]:
    if not context.is_git_synced and not worktrees.repository_of(context.real_root):
        return []
    from radar_hooks.knowledge.git import standing  # it starts processes, which most vaults spare

    return standing.lines(context)


def misspelt(context: Context) -> list[str]:
    found = settings.unknown(context.vault.settings, marker.DEFAULTS, marker.MARKER)
    if not context.vault_name:  # the machine's config is told of once
        found += settings.unknown(context.config, machine_config.DEFAULTS, machine_config.path())
    return found
