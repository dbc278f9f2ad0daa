"""Small jobs around the writer."""

import contextlib
from typing import NotRequired, TypedDict

from radar_hooks.core.errors import RadarError
from radar_hooks.hosts import acting
from radar_hooks.knowledge.upkeep import machines
from radar_hooks.operations.delivery import dispatch, outbox
from radar_hooks.operations.perform import perform_alone
from radar_hooks.vault.context import Context
from radar_hooks.vault.drive import lock


class OutboxReport(TypedDict):
    delivered: list[str]
    waiting: list[str]
    warnings: NotRequired[list[str]]


def unlock(context: Context) -> int:
    return lock.unlock(context.vault)


def empty_outbox(context: Context) -> OutboxReport:
    delivery = dispatch.deliver_outbox(context)
    waiting = [outbox.describe(entry) for entry in outbox.waiting()]
    report = OutboxReport(delivered=delivery.paths, waiting=waiting)
    causes = [f"{failure.message}. {failure.fix}" for failure in delivery.failures]
    if delivery.warnings or causes:
        report["warnings"] = delivery.warnings + causes
    return report


def leave_status(context: Context, failed: list[str] | None) -> None:
    """Tell the other machines how this one is. A vault that cannot be written is no news here."""
    agent = context.but(actor=acting.agent(context.machine))
    with contextlib.suppress(RadarError):
        perform_alone(agent, machines.publish, **machines.status(context.config, failed))
