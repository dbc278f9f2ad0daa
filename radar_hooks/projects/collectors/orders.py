"""Work orders: JSON Lines receipts from a CI system or job runner. The last line for an id counts."""

import hashlib
import json
import os

from radar_hooks.base.decoding import decode, readable
from radar_hooks.markdown import dates
from radar_hooks.projects import clocks
from radar_hooks.projects.statements import DETERMINISTIC, Statement, cleaned, uncoloured

KEPT = 50
_MAX_BYTES = 20_000_000
_STATES = dict.fromkeys(("queued", "pending", "open"), "open") | dict.fromkeys(
    ("running", "started"), "running"
)
_STATES |= dict.fromkeys(("done", "success", "succeeded", "passed"), "done") | {
    "cancelled": "cancelled"
}
_STATES |= dict.fromkeys(("failed", "failure", "error"), "failed")


def collect(path: str, machine: str) -> tuple[list[Statement], list[str]]:
    """The orders, last line first, and what could not be read."""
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
            problems.append(
                f"{os.path.basename(path)} line {number}: {getattr(error, 'msg', error)}"
            )
    return kept(list(latest.values()))[::-1], problems[:5]


def kept(orders: list[Statement]) -> list[Statement]:
    """Of orders in the order of their receipts, the last ones, and earlier failures that nothing has cleared."""
    successes: dict[str, Statement] = {}
    for order in reversed(orders):
        success = successes.get(title := order.text.casefold())
        if order.state == "done" and (not success or order.at > success.at):
            successes[title] = order
        elif (
            order.state == "failed"
            and success
            and (success.at >= order.at or not (success.dated and order.dated))
        ):
            _clear(order, success)
    clear_failures(orders)
    return [order for order in orders[:-KEPT] if order.state == "failed"][-KEPT:] + orders[-KEPT:]


def clear_failures(found: list[Statement]) -> None:
    """By their dates alone, which is all that receipts from several files or machines have in common."""
    orders = sorted(
        (one for one in found if one.source_type == "work_order"), key=lambda order: order.at
    )
    successes = {
        order.text.casefold(): order for order in orders if order.state == "done" and order.dated
    }
    for order in orders:
        if (
            order.state == "failed"
            and (success := successes.get(order.text.casefold()))
            and success.at > order.at
        ):
            _clear(order, success)


def _clear(failure: Statement, success: Statement) -> None:
    failure.state, failure.detail = "cleared", f"failed, but {success.reference} succeeded later"


def _reference(name: str) -> str:
    """Two ids that differ only in what is masked stay two orders."""
    masked = cleaned(name)
    return (
        name[:200]
        if masked == name
        else f"{masked[:200]} {hashlib.sha256(name.encode()).hexdigest()[:4]}"
    )


def statement(receipt: object, machine: str, otherwise: float) -> Statement:
    given = (
        {
            key.lower(): uncoloured(readable(str(value)))
            for key, value in receipt.items()
            if value is not None
        }
        if isinstance(receipt, dict)
        else {}
    )
    state = _STATES.get(given.get("status", "").strip().lower())
    if not given.get("id") or not state:
        raise ValueError(
            "a receipt needs an `id`, and a `status` of queued, running, done, failed or cancelled"
        )
    if (at := dates.moment(given["at"]) if "at" in given else otherwise) is None:
        raise ValueError(f"`at` is no date, or an ambiguous one: {cleaned(given['at'])[:40]}")
    kind = "blocker" if state == "failed" else "task"
    title = given.get("title") or given["id"]
    reference = _reference(given["id"])
    order = Statement(
        kind,
        title,
        "work_order",
        reference,
        *DETERMINISTIC,
        at,
        machine,
        state,
        dated="at" in given,
    )
    if clocks.is_ahead(at, otherwise):  # a receipt cannot be newer than its arrival
        order.at, order.dated = otherwise, False
        clocks.flag(order)
    return order
