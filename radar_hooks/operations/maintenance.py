"""Small jobs around the writer."""

import contextlib
from typing import NotRequired, TypedDict

from radar_hooks.core.errors import RadarError, Unreachable
from radar_hooks.core.store import kinds
from radar_hooks.hosts import acting
from radar_hooks.knowledge.upkeep import machines
from radar_hooks.operations import registry
from radar_hooks.operations.delivery import dispatch, outbox
from radar_hooks.operations.perform import perform_alone
from radar_hooks.vault import choice
from radar_hooks.vault.context import Context
from radar_hooks.vault.drive import lock


class OutboxReport(TypedDict):
    delivered: list[str]
    waiting: list[str]
    warnings: NotRequired[list[str]]


def unlock(context: Context) -> int:
    return lock.unlock(context.vault)


def empty_outbox(context: Context) -> OutboxReport:
    """Deliver to every vault. One that is away holds up no other."""
    delivered: list[str] = []
    warnings = []
    unnamed = []
    for vault in reversed(context.vaults()):  # the caller's own comes last, since it may raise
        try:
            delivery = dispatch.deliver_outbox(vault)
        except Unreachable as error:
            if vault is context:
                raise
            delivery = dispatch.Delivery(failures=[error])
        if not choice.may_use(vault):
            unnamed.append(vault.root)
            continue
        delivered += map(vault.full_name, delivery.paths)
        warnings += delivery.warnings
        warnings += [f"{failure.message}. {failure.fix}" for failure in delivery.failures]
    waiting = [outbox.describe(one) for one in outbox.waiting() if one["root"] not in unnamed]
    report = OutboxReport(delivered=delivered, waiting=waiting)
    if warnings:
        report["warnings"] = warnings
    return report


def update_copy(context: Context, wait: float = 120, pull: bool = False) -> int:
    """Return how many notes came, changed or left. A vault that is no copy needs nothing."""
    if not kinds.is_copy(context.root):
        return 0
    from radar_hooks.operations.delivery import fetching  # most machines have no copy

    changed = fetching.update(context.service, context.root, wait, pull=pull)
    if changed:
        context.look(registry.catch_up, changed)
    return sum(not path.startswith(".") for path in changed)


def leave_status(context: Context, failed: list[str] | None) -> None:
    """Tell the other machines how this one is. A vault that cannot be written is no news here."""
    agent = context.but(actor=acting.agent(context.machine))
    with contextlib.suppress(RadarError):
        perform_alone(agent, machines.publish, **machines.status(context.config, failed))
