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
    """Do work that touches the first vault alone."""
    return each(context, job, step, lambda _: work(), [context])[0]


def each(
    context: Context,
    job: Job,
    step: str,
    work: Callable[[Context], HookResult],
    among: list[Context],
) -> list[HookResult]:
    """Return what the work came to on each of these vaults. With no added vault, errors rise."""
    if not context.config["vaults"]:
        return [work(one) for one in among]
    from radar_hooks.hooks import across

    vaults = across.Vaults(context, job, step, context.vaults())
    found = vaults.each(work, among, _SHARE)
    late: HookResult = {"outcome": "timeout"}
    return [found.get(one) or vaults.failures.get(one.root, late) for one in among]


def first_failure(results: list[HookResult]) -> HookResult:
    for result in results:
        if result["outcome"] != "ok":
            return result
    return {"outcome": "ok"}
