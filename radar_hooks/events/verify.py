"""After a tool call: read our own writes back, and notice when another command cost a note its text."""

from __future__ import annotations

import time

from radar_hooks.base import local, receipts, text
from radar_hooks.base.decoding import decode
from radar_hooks.base.fastjson import Json
from radar_hooks.events import snapshots
from radar_hooks.vault import marker

_LATELY = 120  # seconds, for a call that had no first hook


def handle(config: Json, event: Json) -> Json:
    record, before = snapshots.pop(event)
    ours = record.get("ours") or "radar" in event["tool"] or "radar-hooks" in event["command"]
    written = receipts.take(config["vault"], record.get("at", time.time() - _LATELY)) if ours else []
    if not written and not before:
        return {"outcome": "ok"}
    vault = marker.reach(config["vault"])
    warnings = [_read_back(vault, receipt) for receipt in written]
    by_us = {receipt["path"] for receipt in written}
    warnings += [_compare(vault, note, data) for note, data in before.items() if note not in by_us]
    if not any(warnings):
        return {"outcome": "ok"}
    return {"outcome": "warned", "context": "\n".join([f"radar-hooks: {line}" for line in warnings if line][:8])}


def _content(vault: marker.Vault, note: str) -> bytes | None:
    try:
        return local.read_bytes(vault.path(note))
    except FileNotFoundError:
        return None


def _has_version(vault: marker.Vault, note: str, sha: str) -> bool:
    """Then one of our own commands has changed the note since, here or elsewhere."""
    from radar_hooks.vault import versions

    return any(sha.startswith(version.sha) for version in versions.of(vault, note))


def _sha(data: bytes) -> str:
    import hashlib

    return hashlib.sha256(data).hexdigest()


def _read_back(vault: marker.Vault, receipt: Json) -> str:
    note, data = receipt["path"], _content(vault, receipt["path"])
    if _sha((data or b"")[: receipt["size"]]) == receipt["sha256"] or _has_version(vault, note, receipt["sha256"]):
        return ""
    state = "is gone" if data is None else "no longer matches its receipt"
    return f"{text.printable(note)} {state}. Read the note, and if your text is missing, write it again."


def _lines(data: bytes) -> list[str]:
    try:
        return [line.strip() for line in decode(data).text.split("\n") if line.strip()]
    except ValueError:
        return []


def _compare(vault: marker.Vault, note: str, before: bytes) -> str:
    after = _content(vault, note)
    if after is not None and after.startswith(before):
        return ""
    from collections import Counter

    from radar_hooks.hosts import command
    from radar_hooks.vault import versions

    lost = (Counter(_lines(before)) - Counter(_lines(after or b""))).total()
    if not lost:
        return ""
    version = versions.save(vault, note, before)
    what = "is gone" if after is None else f"lost {text.count(lost, 'line')} of its earlier text"
    return (
        f"{text.printable(note)} {what} while that command ran; someone else may have changed it. The earlier version "
        f"is saved. To bring it back: {command.cli()} restore {command.quote(text.printable(note))} {version}"
    )
