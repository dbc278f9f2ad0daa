"""What this machine's commands wrote lately, for the hook that reads it back."""

from __future__ import annotations

import os

from radar_hooks.base import local
from radar_hooks.base.fastjson import Json

_KEEP_SECONDS = 3600


def record(root: str, receipts: list[Json], now: float) -> None:
    notes = [receipt for receipt in receipts if not receipt["path"].startswith(".")]
    if notes:
        name = f"{int(now * 1000):015}-{os.urandom(3).hex()}.json"
        local.write_json(local.state_path("receipts", name), {"root": root, "receipts": notes})
    for name in local.names(local.state_path("receipts")):
        if name < f"{int((now - _KEEP_SECONDS) * 1000):015}":
            local.remove(local.state_path("receipts", name))


def take(root: str, since: float) -> list[Json]:
    """The latest receipt for each note written since then, with the `origins` that it was moved from.

    Each is handed out once.
    """
    latest: dict[str, Json] = {}
    for name in local.names(local.state_path("receipts")):
        if name.endswith(".json") and name >= f"{int(since * 1000):015}":
            found = local.read_json(local.state_path("receipts", name))
            if found.get("root") == root:
                for receipt in found["receipts"]:
                    source = receipt.get("moved_from")
                    origins = latest.pop(source or receipt["path"], {}).get("origins", [])
                    latest[receipt["path"]] = {
                        **receipt,
                        "origins": [*origins, source] if source else origins,
                    }
                local.remove(local.state_path("receipts", name))
    return list(latest.values())
