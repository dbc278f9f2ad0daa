"""Copies of the notes that a shell command names, kept on this machine while the command runs."""

from __future__ import annotations

import os
import time

from radar_hooks.core.store import kinds, local

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.hooks.guard.protected_paths import ProtectedPaths
    from radar_hooks.hooks.guard.shell_effects import Effects
    from radar_hooks.hosts.records import HookEvent

_MAX_NOTES = 40
_MAX_BYTES = 5_000_000


class Snapshot:
    def __init__(self, taken_at: float, calls_radar_hooks: bool, notes: dict[str, bytes]) -> None:
        self.taken_at = taken_at
        self.calls_radar_hooks = calls_radar_hooks
        self.notes = notes


def read(protected: ProtectedPaths, effects: Effects) -> dict[str, bytes]:
    found = {}
    for note in _named_notes(protected, effects):
        file = protected.reach_vault().path(note)
        try:
            if os.path.getsize(file) <= _MAX_BYTES:
                found[note] = local.read_bytes(file)
        except OSError:
            continue
    return found


def store(root: str, event: HookEvent, notes: dict[str, bytes], calls_radar_hooks: bool) -> None:
    if not notes and not calls_radar_hooks:
        return
    stem = _stem(root, event)
    kept: list[str] = []
    for note, content in notes.items():
        try:
            local.write_bytes(f"{stem}.{len(kept)}", content)
            kept.append(note)
        except OSError:
            continue
    record = {"at": time.time(), "notes": kept, "ours": calls_radar_hooks}
    local.write_json(f"{stem}.json", record)


def pop(root: str, event: HookEvent) -> Snapshot | None:
    stem = _stem(root, event)
    record = local.read_json(f"{stem}.json")
    if not record:
        return None
    notes = {}
    for number, note in enumerate(record["notes"]):
        notes[note] = local.read_bytes(f"{stem}.{number}")
        local.remove(f"{stem}.{number}")
    local.remove(f"{stem}.json")
    return Snapshot(record["at"], record["ours"], notes)


def keep(root: str, note: str, content: bytes) -> str:
    """Keep a lost text on this machine, since its vault takes no copy. Return the file."""
    file = kinds.LOST_TEXT.path(root, local.key(note), os.urandom(4).hex())
    local.write_bytes(file, content, durable=True)
    return file


def _stem(root: str, event: HookEvent) -> str:
    return kinds.SNAPSHOT.path(root, local.key(event["conversation"]), local.key(event["call"]))


def _named_notes(protected: ProtectedPaths, effects: Effects) -> list[str]:
    notes = []
    for pattern in dict.fromkeys(effects.named):
        for path in protected.expand(pattern):
            note = protected.relative(path)
            if note and note not in notes and protected.protects(note):
                notes.append(note)
            if len(notes) == _MAX_NOTES:
                return notes
    return notes
