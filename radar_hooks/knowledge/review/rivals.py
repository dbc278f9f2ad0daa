"""What has lost once must not win through another item. The winner takes its place there."""

import contextlib

from radar_hooks.core.errors import Refused
from radar_hooks.core.store import local
from radar_hooks.core.texts import vault as texts
from radar_hooks.knowledge.catalog import index, proposals, review_items
from radar_hooks.knowledge.catalog.review_items import ReviewItem
from radar_hooks.knowledge.review import sections
from radar_hooks.vault.names import names
from radar_hooks.vault.note_set import NoteSet
from radar_hooks.vault.writing.writer import Writer


def affected(note_set: NoteSet, loser: str, winner: str, section: str) -> list[ReviewItem]:
    """List the other open items that are about the note, or the section, that is losing."""
    found = []
    for item in review_items.open_items(note_set):
        if loser not in item["notes"] or winner in item["notes"] or item.get("damaged"):
            continue
        if not section or _is_about_section(note_set, item, loser, section):
            found.append(item)
    return found


def _is_about_section(note_set: NoteSet, item: ReviewItem, loser: str, section: str) -> bool:
    if item["kind"] != "conflict":
        return False
    other = item["notes"][1 - item["notes"].index(loser)]
    own, rival = (names.read_note(note_set.vault, path) for path in (loser, other))
    return sections.stake(own, rival)["contradicted"] == section


def hand_over(
    writer: Writer, items: list[ReviewItem], loser: str, winner: str, decision: str
) -> list[str]:
    """Let the items rest while the decision stands, and return the ids of those raised instead."""
    raised = []
    for item in items:
        resting = {**item, "behind": decision}
        writer.put(review_items.path_of(item["id"]), resting, about=item["notes"])
        notes = [winner if path == loser else path for path in item["notes"]]
        note_set = index.note_set(writer.vault)
        if any(set(one["notes"]) == set(notes) for one in review_items.open_items(note_set)):
            continue
        reason = texts.TAKES_PLACE.say(writer.language, winner=winner, loser=loser)
        kind = item["kind"]
        assert kind != "due", "only a damaged record is due"
        with contextlib.suppress(Refused):  # a person has decided on these two already
            new = proposals.raise_item(writer, note_set, kind, notes, reason)
            if new["changed"]:
                raised.append(new["id"])
    return raised


def withdraw(writer: Writer, raised: list[str]) -> None:
    """Drop the items that an undone decision raised, unless they are decided."""
    for name in filter(review_items.is_id, raised):
        item = review_items.read(writer.vault, name)
        if item and item["state"] == "open":
            local.remove(writer.vault.path(review_items.path_of(name)))
            writer.touched.append(review_items.path_of(name))
