"""Keep a step that hangs on one of several vaults from silencing later hooks about the others."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from radar_hooks.hooks.records import Job
    from radar_hooks.hosts.results import HookResult
    from radar_hooks.vault.context import Context

_SHARE = 0.8  # of the time that is left


def run(context: Context, job: Job, step: str, work: Callable[[], HookResult]) -> HookResult:
    if not context.config["vaults"]:
        return work()
    from radar_hooks.hooks import across

    vaults = across.Vaults(context, job, step)
    found = vaults.each(lambda _: work(), [context], _SHARE)
    return found.get(context) or vaults.failures.get(context.root, {"outcome": "timeout"})
