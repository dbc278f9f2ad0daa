"""List the notes that are neither dated nor durable. `set_key` gives a note its kind."""

from typing import TypedDict

from radar_hooks.knowledge.catalog import index
from radar_hooks.vault.context import Context

# A note with any of these facts is asked for no kind.
_NEEDS_NO_KIND = {"kind", "_board", "_listing"}


class WithoutKind(TypedDict):
    notes: list[str]


def without_kind(context: Context) -> WithoutKind:
    note_set = index.note_set(context.vault)
    paths = [path for path in sorted(note_set.signatures) if not note_set.hides(path)]
    return {
        "notes": [path for path in paths if _NEEDS_NO_KIND.isdisjoint(note_set.facts.get(path, {}))]
    }
