"""The local log of what each hook run came to. It never holds prompt text."""

from __future__ import annotations

import os

from radar_hooks.core import fastjson, text
from radar_hooks.core.store import kinds, local

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from radar_hooks.core.settings.records import Outcome

MAX_BYTES = 256_000
DAY = 86_400
# Every other outcome is a failure.
HEALTHY = frozenset(
    "hits nothing-relevant already-shown note-changed skipped briefed ok denied warned "
    "held noted reminded".split()
)


def record(event: str, outcome: str, now: float, ms: float, details: Mapping[str, object]) -> None:
    path = kinds.OUTCOMES.path()
    entry = {"at": round(now, 1), "event": event, "outcome": outcome, "ms": round(ms, 1), **details}
    size = local.append_line(path, fastjson.dumps(entry))
    if size > MAX_BYTES:
        os.replace(path, path + ".1")


def recent() -> list[Outcome]:
    entries: list[Outcome] = []
    for path in (kinds.OUTCOMES.path() + ".1", kinds.OUTCOMES.path()):
        try:
            lines = local.read_bytes(path).decode(errors="replace").splitlines()
        except FileNotFoundError:
            continue
        for line in lines:
            try:
                entry = fastjson.loads(line)
            except ValueError:
                continue  # cut short by a full disk
            if _is_outcome(entry):
                entries.append(entry)
    return entries


def _is_outcome(entry: object) -> bool:
    return isinstance(entry, dict) and {"at", "event", "outcome", "ms"} <= entry.keys()


def track_failure(root: str, event: str, outcome: str, now: float) -> str:
    """Follow an event's failures. After a day of them, return a line for the person, daily."""
    path = kinds.FAILING.path(event, root)
    if outcome in HEALTHY:
        if outcome != "skipped":  # a skipped prompt never looked, so it proves nothing
            local.remove(path)
        return ""
    since = local.read_json(path).get("since")
    if not isinstance(since, int | float):
        local.write_json(path, {"since": now})
        return ""
    told = kinds.FAILING_TOLD.path()
    if now - since < DAY or now - local.read_json(told).get("at", 0) < DAY:
        return ""
    local.write_json(told, {"at": now})
    days = text.count(int((now - since) // DAY), "day")
    return f"radar-hooks has been failing for {days} ({outcome}). Run `radar-hooks doctor`."
