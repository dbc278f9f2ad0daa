"""After a tool call: read our own writes back, and notice when another command cost a note its text."""

from __future__ import annotations

import time

from radar_hooks.base import local, receipts, text
from radar_hooks.base.fastjson import Json
from radar_hooks.guard import snapshots
from radar_hooks.vault import marker

TYPE_CHECKING = False  # spares the import of typing
if TYPE_CHECKING:
    from collections.abc import Iterator

    from radar_hooks.base.records import Config

_LATELY = 120  # seconds, for a call that had no first hook


def handle(config: Config, event: Json) -> Json:
    record, before = snapshots.pop(event)
    ours = record.get("ours") or "radar" in event["tool"] or "radar-hooks" in event["command"]
    written = (
        receipts.take(config["vault"], record.get("at", time.time() - _LATELY)) if ours else []
    )
    if not written and not before:
        return {"outcome": "ok"}
    vault = marker.reach(config["vault"])
    problems = {receipt["path"]: _read_back(vault, receipt) for receipt in written}
    moved = {origin: receipt["path"] for receipt in written for origin in receipt["origins"]}
    warnings = list(problems.values())
    for note, data in before.items():
        now = moved.get(note, note)
        warnings.append(_compare(vault, now, data, as_we_left_it=problems.get(now) == ""))
    if not any(warnings):
        return {"outcome": "ok"}
    return {
        "outcome": "warned",
        "context": "\n".join([f"radar-hooks: {line}" for line in warnings if line][:8]),
    }


def _content(vault: marker.Vault, note: str) -> bytes | None:
    try:
        return local.read_bytes(vault.path(note))
    except FileNotFoundError:
        return None


def _versions(vault: marker.Vault, note: str) -> Iterator[bytes]:
    """What our own commands, here or elsewhere, have replaced. Newest first."""
    from radar_hooks.vault import versions

    return (_content(vault, version.path) or b"" for version in reversed(versions.of(vault, note)))


def _sha(data: bytes) -> str:
    import hashlib

    return hashlib.sha256(data).hexdigest()


def _read_back(vault: marker.Vault, receipt: Json) -> str:
    note, data = receipt["path"], _content(vault, receipt["path"])

    def holds(content: bytes) -> bool:
        """Others may have appended since."""
        return bool(_sha(content[: receipt["size"]]) == receipt["sha256"])

    if data is not None and (holds(data) or any(map(holds, _versions(vault, note)))):
        return ""
    state = "is gone" if data is None else "no longer matches its receipt"
    return f"{text.printable(note)} {state}. Read the note, and if your text is missing, write it again."


def _lines(data: bytes) -> list[bytes]:
    """Compared as bytes, since a hook cannot afford to detect an encoding."""
    data = data.removeprefix(b"\xef\xbb\xbf")
    lines = (line.strip(b" \t\0") for line in data.splitlines())  # UTF-16 pads line ends with NUL
    return [line for line in lines if line]


def _lost(before: bytes, after: bytes) -> int:
    from collections import Counter

    return (Counter(_lines(before)) - Counter(_lines(after))).total()


def _compare(vault: marker.Vault, note: str, before: bytes, as_we_left_it: bool) -> str:
    after = _content(vault, note)
    if (after is not None and after.startswith(before)) or not (
        lost := _lost(before, after or b"")
    ):
        return ""
    if as_we_left_it and any(not _lost(before, kept) for kept in _versions(vault, note)):
        return ""  # our own command replaced that text, and kept it
    from radar_hooks.hosts import command
    from radar_hooks.vault import versions

    version = versions.save(vault, note, before)
    what = "is gone" if after is None else f"lost {text.count(lost, 'line')} of its earlier text"
    return (
        f"{text.printable(note)} {what} while that command ran; someone else may have changed it. The earlier version "
        f"is saved. To bring it back: {command.cli()} restore {command.quote(text.printable(note))} {version}"
    )
