"""How much awaits a person, counted at index time so that the briefing only has to read it."""

from radar_hooks.core import folding
from radar_hooks.core.store import kinds, local
from radar_hooks.index.records import Relations
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.note_set import NoteSet

_OLD_AFTER_SECONDS = 14 * 86_400
_MOST_COUNTED = 2000  # the oldest inbox notes; the hook parses one number for each


def inbox_prefix(vault: Vault) -> str:
    """Return how the folded path of each note in the inbox begins."""
    return folding.fold(vault.settings["inbox"]).strip("/") + "/"


def record(note_set: NoteSet, raised: int, relations: dict[str, Relations]) -> None:
    """`raised` is the number of open proposals and conflicts."""
    stale = 0
    for path, related in relations.items():
        facts = note_set.facts.get(path, {})
        if "stale" in related and "deprecated" not in facts and facts.get("_type") != "capture":
            stale += 1
    old_from = inbox_old_from(note_set).values()
    counts = {"decisions": raised + stale, "old_from": sorted(old_from)[:_MOST_COUNTED]}
    local.update_json(kinds.AWAITING.inside(note_set.cache), counts)


def count_further(cache: str, raised: int) -> None:
    counts = local.read_json(kinds.AWAITING.inside(cache))
    counts["decisions"] = counts.get("decisions", 0) + raised
    local.update_json(kinds.AWAITING.inside(cache), counts)


def in_inbox(note_set: NoteSet) -> list[str]:
    prefix = inbox_prefix(note_set.vault)
    # Every search comes here, and most paths need not be folded to rule them out.
    starts = (prefix[0], prefix[0].upper())
    likely = [path for path in note_set.signatures if path[0] in starts or not path.isascii()]
    return [path for path in likely if folding.fold(path).startswith(prefix)]


def inbox_old_from(note_set: NoteSet) -> dict[str, int]:
    """Return, for each note in the inbox, the moment from which it counts as old."""
    return {
        path: note_set.signatures[path].mtime_ns // 10**9 + _OLD_AFTER_SECONDS
        for path in in_inbox(note_set)
    }
