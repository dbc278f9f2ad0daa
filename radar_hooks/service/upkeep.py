"""Small jobs around the writer."""

from typing import Any

from radar_hooks.service import dispatch
from radar_hooks.vault import lock, marker, outbox


def unlock(root: str) -> int:
    return lock.unlock(marker.reach(root))


def empty_outbox(config: dict[str, Any]) -> dict[str, list[str]]:
    delivered = dispatch.deliver(config)
    return {"delivered": delivered, "waiting": list(map(outbox.describe, outbox.waiting()))}
