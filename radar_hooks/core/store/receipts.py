"""What this machine's commands wrote lately, for the hook that reads it back."""

from __future__ import annotations

import os

from radar_hooks.core.store import local

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from radar_hooks.core.settings.records import StoredReceipt

_KEEP_SECONDS = 3600


def record(root: str, receipts: Sequence[Mapping[str, object]], now: float) -> None:
    notes = [receipt for receipt in receipts if not str(receipt["path"]).startswith(".")]
    if notes:
        name = f"{_sortable(now)}-{os.urandom(3).hex()}.json"
        local.write_json(local.state_path("receipts", name), {"root": root, "receipts": notes})
    for name in local.names(local.state_path("receipts")):
        if name < _sortable(now - _KEEP_SECONDS):
            local.remove(local.state_path("receipts", name))


def take(root: str, since: float) -> list[StoredReceipt]:
    """Return the latest receipt for each note written since then. Each is handed out once."""
    latest: dict[str, StoredReceipt] = {}
    for name in local.names(local.state_path("receipts")):
        if not name.endswith(".json") or name < _sortable(since):
            continue
        path = local.state_path("receipts", name)
        stored = local.read_json(path)
        if stored.get("root") != root:
            continue
        for receipt in stored["receipts"]:
            _replace_earlier(latest, receipt)
        local.remove(path)
    return list(latest.values())


def _replace_earlier(latest: dict[str, StoredReceipt], receipt: StoredReceipt) -> None:
    source = receipt.get("moved_from")
    earlier = latest.pop(source or receipt["path"], None)
    receipt["origins"] = []
    if earlier:
        receipt["origins"] += earlier["origins"]
    if source:
        receipt["origins"].append(source)
    latest[receipt["path"]] = receipt


def _sortable(moment: float) -> str:
    return f"{int(moment * 1000):015}"
