"""What a hit line must know about a note, worked out at index time."""

from typing import Any

from radar_hooks.base import secrets
from radar_hooks.knowledge import notices
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.note import Note

Json = dict[str, Any]


class Annotator:
    def facts(self, note: Note) -> Json:
        facts: Json = {}
        found = notices.read(note)
        if correction := next((notice for notice in found if notice["kind"] == "corrected"), None):
            facts["corrected"] = secrets.mask(correction["text"])[:600]
        if found:
            facts["notices"] = [[notice["first"], notice["last"]] for notice in found]
        return facts

    def relations(self, vault: Vault, facts: dict[str, Json], signatures: dict[str, list[int]], cache: str) -> Json:
        return {}
