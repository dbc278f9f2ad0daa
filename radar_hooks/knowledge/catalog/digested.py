"""Which captures have been digested, and the notes that stand in for each."""

from radar_hooks.knowledge.sources.staleness import Link
from radar_hooks.vault.note_set import NoteSet


def is_capture(note_set: NoteSet, path: str) -> bool:
    return bool(note_set.facts.get(path, {}).get("_type") == "capture")


def cards(note_set: NoteSet, links: list[Link]) -> dict[str, list[str]]:
    """Return the cards by digested capture. One that held nothing worth keeping has none."""
    found: dict[str, list[str]] = {}
    for path, facts in note_set.facts.items():
        is_done = facts.get("_status") == "digested" or "deprecated" in facts
        if is_done and is_capture(note_set, path):
            found[path] = note_set.successors(path)[-1:]
    for link in links:
        if is_capture(note_set, link.target) and not is_capture(note_set, link.path):
            found.setdefault(link.target, []).append(link.path)
    return {capture: sorted(set(paths)) for capture, paths in found.items()}
