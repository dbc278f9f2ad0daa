"""Work orders: JSON Lines receipts from a CI system or job runner. The last line for an id counts."""

import json
import os

from radar_hooks.base.decoding import decode, readable
from radar_hooks.continuity.statements import DETERMINISTIC, Statement
from radar_hooks.vault import dates

KEPT = 50
_MAX_BYTES = 20_000_000
_STATES = dict.fromkeys(("queued", "pending", "open"), "open") | dict.fromkeys(("running", "started"), "running")
_STATES |= dict.fromkeys(("done", "success", "succeeded", "passed"), "done") | {"cancelled": "cancelled"}
_STATES |= dict.fromkeys(("failed", "failure", "error"), "failed")


def collect(path: str, machine: str) -> tuple[list[Statement], list[str]]:
    """The orders, and what could not be read."""
    if os.path.getsize(path) > _MAX_BYTES:
        raise ValueError("it is over the limit of 20 MB")
    with open(path, "rb") as file:
        lines = decode(file.read()).text.split("\n")
    latest: dict[str, Statement] = {}
    problems = []
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                order = statement(json.loads(line), machine, os.path.getmtime(path))
                latest.pop(order.reference, None)
                latest[order.reference] = order
        except (ValueError, RecursionError) as error:
            problems.append(f"{os.path.basename(path)} line {number}: {getattr(error, 'msg', error)}")
    return list(latest.values())[-KEPT:], problems[:5]


def statement(receipt: object, machine: str, otherwise: float) -> Statement:
    given = (
        {key.lower(): readable(str(value)) for key, value in receipt.items() if value is not None}
        if isinstance(receipt, dict)
        else {}
    )
    state = _STATES.get(given.get("status", "").strip().lower())
    if not given.get("id") or not state:
        raise ValueError("a receipt needs an `id`, and a `status` of queued, running, done, failed or cancelled")
    if (at := dates.moment(given["at"]) if "at" in given else otherwise) is None:
        raise ValueError(f"`at` is no date, or an ambiguous one: {given['at'][:40]}")
    kind = "blocker" if state == "failed" else "task"
    title = given.get("title") or given["id"]
    return Statement(kind, title, "work_order", given["id"][:200], *DETERMINISTIC, at, machine, state)
