"""A subagent gets neither the briefing nor recall, so it gets a pointer."""

from __future__ import annotations

from radar_hooks.base import text
from radar_hooks.base.fastjson import Json
from radar_hooks.events import briefing_basics
from radar_hooks.vault import marker

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.base.records import Config

_POINTERS = {
    "en": "radar-hooks: shared Markdown notes are in {root}. Search them with: {search}. Never edit them.",
    "de": "radar-hooks: Gemeinsame Markdown-Notizen liegen in {root}. Suche: {search}. Nie direkt ändern.",
}


def handle(config: Config, event: Json) -> Json:
    vault = marker.reach(config["vault"])
    language = vault.settings["language"]
    search = briefing_basics.how_to("search", event["host"], language)
    pointer = _POINTERS[language].format(root=text.printable(vault.root), search=search)
    return {"outcome": "briefed", "context": pointer}
