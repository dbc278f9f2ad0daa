"""Tell whether getting a failed command to work took real work."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.hooks.conversation import Record
    from radar_hooks.hooks.records import Struggle

_MIN_FAILURES = 2
# Commands, reads and edits after a single failure, with the run that works.
_MIN_CALLS = 4
_MAX_CALLS = 20  # any later, and the agent had moved on to something else


def count_call(record: Record) -> None:
    for struggle in record.stored["struggles"].values():
        calls = struggle.get("calls", 0)
        if calls <= _MAX_CALLS:
            struggle["calls"] = calls + 1


def was_real(struggle: Struggle) -> bool:
    if struggle["failures"] >= _MIN_FAILURES:
        return True
    return struggle["failures"] == 1 and _MIN_CALLS <= struggle.get("calls", 0) <= _MAX_CALLS
