"""Merge our own JSON records."""

import json
from typing import Any

from radar_hooks.handover.merging import choices, keys
from radar_hooks.handover.merging.choices import Conflict

_STATES = ("open", "rejected", "accepted")  # an acceptance has changed notes, and undo needs it


def merge(base: str, one: str, other: str, newline: str) -> str:
    return _dumped(_value("", _parsed(base), _parsed(one), _parsed(other)), newline)


def review_item(base: str, one: str, other: str, newline: str) -> str:
    """A decision stands as a whole. The one that gives way is kept inside it."""
    loser, winner = sorted([_parsed(one), _parsed(other)], key=_progress)
    is_accepted_twice = loser.get("state") == winner.get("state") == "accepted"
    if is_accepted_twice and _outcome(loser) != _outcome(winner):
        raise Conflict
    overruled = [*winner.get("overruled", []), *loser.pop("overruled", []), loser]
    return _dumped({**winner, "overruled": overruled}, newline)


def _progress(item: dict[str, Any]) -> tuple[bool, int]:
    state = item.get("state")
    return "undone" in item, _STATES.index(state) if state in _STATES else -1


def _outcome(item: dict[str, Any]) -> tuple[object, object]:
    return item.get("retired"), item.get("corrected", {}).get("side")


def _parsed(text: str) -> dict[str, Any]:
    """A damaged record makes trust fall, so no merge may quietly mend it."""
    try:
        record = json.loads(text or "{}")
    except ValueError as error:
        raise Conflict from error
    if not isinstance(record, dict):
        raise Conflict
    return record


def _dumped(record: object, newline: str) -> str:
    return (json.dumps(record, indent=1, sort_keys=True) + "\n").replace("\n", newline)


def _value(_key: str, base: Any, one: Any, other: Any) -> Any:
    later, earlier = sorted([one, other], key=_age, reverse=True)
    if isinstance(one, list) and isinstance(other, list):
        return keys.united(base, earlier, later)
    if not isinstance(one, dict) or not isinstance(other, dict) or "by" in one:
        return later  # a signature vouches for all that stands beside it
    return choices.by_key(base if isinstance(base, dict) else {}, later, earlier, _value)


def _age(value: object) -> str:
    if isinstance(value, dict) and "at" in value:
        value = value["at"]
    return choices.latest_stamp(json.dumps(value))
