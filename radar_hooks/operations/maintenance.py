"""Small jobs around the writer."""

import contextlib

from radar_hooks.base import actor
from radar_hooks.base.errors import RadarError
from radar_hooks.base.records import Config
from radar_hooks.operations import dispatch, outbox
from radar_hooks.upkeep import machines
from radar_hooks.vault import lock, marker


def unlock(root: str) -> int:
    return lock.unlock(marker.reach(root))


def empty_outbox(config: Config) -> dict[str, list[str]]:
    delivery = dispatch.deliver(config)
    result = {"delivered": delivery.paths, "waiting": list(map(outbox.describe, outbox.waiting()))}
    if delivery.warnings:
        result["warnings"] = delivery.warnings
    return result


def leave_status(config: Config, failed: list[str] | None) -> None:
    """For the other machines to see. The outbox is left alone, and a vault that cannot be written is no news here."""
    with contextlib.suppress(RadarError):
        dispatch.perform_alone(
            config,
            actor.agent(config["machine"]),
            "machine_status",
            machines.status(config, failed),
        )
