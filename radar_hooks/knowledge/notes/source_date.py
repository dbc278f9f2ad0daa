"""The date of a new note that rests on older ones. Writing a fact down again makes it no newer."""

from typing import NamedTuple

from radar_hooks.knowledge.catalog import facts
from radar_hooks.knowledge.sources import parse
from radar_hooks.vault.markdown import dates
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.names import lookup, names

# These record what happens now, whatever they refer to.
_OF_TODAY = ("decision", "question", "project", "draft")


class Dated(NamedTuple):
    day: str
    path: str


def oldest(vault: Vault, note_type: str, sources: list[parse.Source]) -> Dated | None:
    """Return the earliest date among the cited notes. A principle has none that matters."""
    if note_type in _OF_TODAY:
        return None
    found = []
    for source in sources:
        if not parse.in_vault(source["resource"]):
            continue
        path, _ = lookup.resolve_with_heading(vault, source["resource"].removeprefix("/"))
        note = names.read_note(vault, path)
        day = facts.date_of(note.header) or dates.parse(note.name)
        if day and facts.kind_of(note.header) != "durable":
            found.append(Dated(day, note.path))
    return min(found, default=None)
