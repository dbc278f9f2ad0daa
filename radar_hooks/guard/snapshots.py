"""Copies of the notes that a shell command names, kept on this machine while the command runs."""

from __future__ import annotations

import os
import time

from radar_hooks.base import local
from radar_hooks.base.fastjson import Json
from radar_hooks.guard.protected_paths import Territory
from radar_hooks.guard.shell_effects import Effects

_MAX_NOTES = 40
_MAX_BYTES = 5_000_000
_KEEP_SECONDS = 86_400


def path(event: Json, suffix: str = "json") -> str:
    return local.state_path(
        "snapshots", f"{local.key(event['conversation'] + event['call'])}.{suffix}"
    )


def take(territory: Territory, event: Json, effects: Effects) -> None:
    found = (
        territory.relative(match)
        for name in dict.fromkeys(effects.named)
        for match in territory.matches(name)
    )
    notes = [note for note in dict.fromkeys(found) if note and territory.guards(note)][:_MAX_NOTES]
    if not notes and not effects.ours:
        return
    kept: list[str] = []
    for note in notes:
        try:
            if os.path.getsize(territory.vault.path(note)) <= _MAX_BYTES:
                local.write_bytes(
                    path(event, str(len(kept))), local.read_bytes(territory.vault.path(note))
                )
                kept.append(note)
        except OSError:
            continue
    local.write_json(path(event), {"at": time.time(), "notes": kept, "ours": effects.ours})
    _prune()


def pop(event: Json) -> tuple[Json, dict[str, bytes]]:
    record = local.read_json(path(event))
    before = {}
    for number, note in enumerate(record.get("notes", ())):
        before[note] = local.read_bytes(path(event, str(number)))
        local.remove(path(event, str(number)))
    local.remove(path(event))
    return record, before


def _prune() -> None:
    """A call that the person refused has no second hook to take its snapshot."""
    for name in local.names(local.state_path("snapshots")):
        file = local.state_path("snapshots", name)
        try:
            if time.time() - os.path.getmtime(file) > _KEEP_SECONDS:
                os.unlink(file)
        except OSError:
            pass
