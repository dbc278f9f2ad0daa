"""Work orders: JSON Lines receipts from CI or a job runner. The last line for an id counts."""

import hashlib
import json
import os

from radar_hooks.core.decoding import decode, readable
from radar_hooks.core.text import uncoloured
from radar_hooks.core.texts import projects as texts
from radar_hooks.core.texts.reader import in_language
from radar_hooks.handover.projects.shared import clocks
from radar_hooks.handover.projects.statements import DETERMINISTIC, Statement, cleaned
from radar_hooks.vault.markdown import dates

KEPT = 50
_MOST_BYTES = 20_000_000
_MOST_PROBLEMS = 5
_LONGEST_REFERENCE = 200
_STATES = {
    "queued": "open",
    "pending": "open",
    "open": "open",
    "running": "running",
    "started": "running",
    "done": "done",
    "success": "done",
    "succeeded": "done",
    "passed": "done",
    "cancelled": "cancelled",
    "failed": "failed",
    "failure": "failed",
    "error": "failed",
}


def collect(path: str, machine: str) -> tuple[list[Statement], list[str]]:
    """Return the orders, last line first, and what could not be read."""
    if os.path.getsize(path) > _MOST_BYTES:
        raise ValueError("it is over the limit of 20 MB")
    with open(path, "rb") as file:
        lines = decode(file.read()).text.split("\n")
    changed = os.path.getmtime(path)
    latest: dict[str, Statement] = {}
    problems = []
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        place = f"{os.path.basename(path)} line {number}"
        try:
            order = statement(json.loads(line), machine, changed)
        except json.JSONDecodeError as error:
            problems.append(f"{place}: {error.msg}")
        except (ValueError, RecursionError) as error:
            problems.append(f"{place}: {error}")
        else:
            latest.pop(order.reference, None)  # the latest receipt goes to the end
            latest[order.reference] = order
    orders = kept(list(latest.values()))
    orders.reverse()
    return orders, problems[:_MOST_PROBLEMS]


def kept(orders: list[Statement]) -> list[Statement]:
    """Take orders as they arrived, and keep the last ones and earlier failures that still stand."""
    _clear_by_later_receipts(orders)
    clear_failures(orders)
    earlier_failures = [order for order in orders[:-KEPT] if order.state == "failed"]
    return earlier_failures[-KEPT:] + orders[-KEPT:]


def _clear_by_later_receipts(orders: list[Statement]) -> None:
    successes: dict[str, Statement] = {}
    for order in reversed(orders):
        title = order.text.casefold()
        success = successes.get(title)
        if order.state == "done" and (not success or order.at > success.at):
            successes[title] = order
        elif order.state == "failed" and success:
            dates_say_otherwise = success.dated and order.dated and success.at < order.at
            if not dates_say_otherwise:
                _clear(order, success)


def clear_failures(found: list[Statement]) -> None:
    """Clear failures by date alone, which is all that several files or machines have in common."""
    orders = [one for one in found if one.source_type == "work_order"]
    orders.sort(key=lambda order: order.at)
    successes = {one.text.casefold(): one for one in orders if one.state == "done" and one.dated}
    for order in orders:
        success = successes.get(order.text.casefold())
        if order.state == "failed" and success and success.at > order.at:
            _clear(order, success)


def _clear(failure: Statement, success: Statement) -> None:
    failure.state = "cleared"
    failure.detail = in_language(texts.SUCCEEDED_LATER, order=success.reference)


def statement(receipt: object, machine: str, arrived: float) -> Statement:
    """Turn a receipt into a statement, or raise ValueError."""
    given = _fields(receipt)
    state = _STATES.get(given.get("status", "").strip().lower())
    if not given.get("id") or not state:
        raise ValueError(
            "a receipt needs an `id`, and a `status` of queued, running, done, failed or cancelled"
        )
    kind = "task"
    if state == "failed":
        kind = "blocker"
    title = given.get("title") or given["id"]
    reference = _reference(given["id"])
    at = _time(given, arrived)
    order = Statement(kind, title, "work_order", reference, *DETERMINISTIC, at, machine, state)
    order.dated = "at" in given
    if clocks.is_ahead(at, arrived):  # a receipt cannot be newer than its arrival
        order.at = arrived
        order.dated = False
        clocks.flag(order)
    return order


def _fields(receipt: object) -> dict[str, str]:
    if not isinstance(receipt, dict):
        return {}
    given = {}
    for key, value in receipt.items():
        if value is not None:
            given[key.lower()] = uncoloured(readable(str(value)))
    return given


def _time(given: dict[str, str], arrived: float) -> float:
    if "at" not in given:
        return arrived
    at = dates.moment(given["at"])
    if at is None:
        raise ValueError(f"`at` is no date, or an ambiguous one: {cleaned(given['at'])[:40]}")
    return at


def _reference(name: str) -> str:
    """Two ids that differ only in what is masked stay two orders."""
    masked = cleaned(name)
    if masked == name:
        return name[:_LONGEST_REFERENCE]
    return f"{masked[:_LONGEST_REFERENCE]} {hashlib.sha256(name.encode()).hexdigest()[:4]}"
