"""What this machine's commands wrote lately, for the hook that reads it back."""

from __future__ import annotations

import os

from radar_hooks.core.store import kinds, local

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from radar_hooks.core.settings.records import StoredReceipt


def record(root: str, receipts: Sequence[Mapping[str, object]], now: float) -> None:
    notes = [receipt for receipt in receipts if not str(receipt["path"]).startswith(".")]
    if notes:
        moment = f"{_sortable(now)}-{os.urandom(3).hex()}"
        local.write_json(kinds.RECEIPTS.path(root, moment), {"receipts": notes})


def take(root: str, since: float) -> list[StoredReceipt]:
    """Return the latest receipt for each note written since then. Each is handed out once."""
    latest: dict[str, StoredReceipt] = {}
    first = kinds.RECEIPTS.path(root, _sortable(since)).removesuffix(".json")
    for path in kinds.RECEIPTS.files(root):
        if path < first:
            continue
        for receipt in local.read_json(path).get("receipts", []):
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
