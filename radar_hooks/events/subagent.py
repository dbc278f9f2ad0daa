"""A subagent gets neither the briefing nor recall, so it gets a pointer."""

from __future__ import annotations

from radar_hooks.base import text
from radar_hooks.base.fastjson import Json
from radar_hooks.hosts import command
from radar_hooks.vault import marker

_POINTERS = {
    "en": 'radar-hooks: shared Markdown notes are in {root}. Search them with: {cli} search "words". Never edit them.',
    "de": 'radar-hooks: Gemeinsame Markdown-Notizen liegen in {root}. Suche: {cli} search "Wörter". Nie direkt ändern.',
}


def handle(config: Json, event: Json) -> Json:
    vault = marker.reach(config["vault"])
    pointer = _POINTERS[vault.settings["language"]].format(root=text.printable(vault.root), cli=command.cli())
    return {"outcome": "briefed", "context": pointer}
