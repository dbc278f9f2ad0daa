"""Which confirmations stand. Each machine writes only its own record, and clocks may be wrong.

So every confirmation has a name of its own, `KEY@TAG`, and taking it back lists that name.
The key says what was confirmed: see `pages.read`. Release 0.1 stored a statement's bare id.
"""

from collections import defaultdict

from radar_hooks.handover.projects.records import Activity


def name(key: str, tag: str) -> str:
    return f"{key}@{tag}"


def taken_back(records: list[Activity]) -> set[str]:
    return {one for record in records for one in record.get("taken_back", [])}


def standing(records: list[Activity], withdrawn: set[str]) -> dict[str, list[str]]:
    """Return the names of the records' confirmations by key, without the withdrawn ones."""
    found = defaultdict(list)
    for record in records:
        for one in record["confirmed"]:
            if one not in withdrawn:
                found[one.partition("@")[0]].append(one)
    return dict(found)
