"""After a tool call: read our own writes back, and notice when a command cost a note its text."""

from __future__ import annotations

import time

from radar_hooks.core import text
from radar_hooks.core.store import kinds, local, receipts
from radar_hooks.hooks import apart
from radar_hooks.hooks.guard import snapshots
from radar_hooks.vault.traces import away

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from radar_hooks.hooks.records import Job
    from radar_hooks.hosts.records import HookEvent
    from radar_hooks.hosts.results import HookResult
    from radar_hooks.vault.context import Context
    from radar_hooks.vault.marker import Vault

_LATELY = 120  # seconds, for a call that had no first hook
_MAX_WARNINGS = 8
_BYTE_ORDER_MARK = b"\xef\xbb\xbf"


def handle(context: Context, event: HookEvent, job: Job) -> HookResult:
    def check(one: Context) -> HookResult:
        lines = [f"radar-hooks: {warning}" for warning in _warnings(one, event)]
        return {"outcome": "warned", "context": "\n".join(lines)} if lines else {"outcome": "ok"}

    # A vault that is away or stalls must not hide a loss in another.
    results = apart.each(context, job, "guard", check, context.vaults())
    told = [line for result in results for line in result.get("context", "").splitlines()]
    if told:
        return {"outcome": "warned", "context": "\n".join(told[:_MAX_WARNINGS])}
    return apart.first_failure(results)


def _warnings(context: Context, event: HookEvent) -> list[str]:
    root = context.root
    snapshot = snapshots.pop(root, event)
    if snapshot is None:
        snapshot = snapshots.Snapshot(time.time() - _LATELY, calls_radar_hooks=False, notes={})
    written = []
    if snapshot.calls_radar_hooks or "radar" in event["tool"] or "radar-hooks" in event["command"]:
        written = receipts.take(root, snapshot.taken_at)
    if not written and not snapshot.notes:
        return []

    warnings = []
    as_we_left_them = set()
    moved_to = {}
    for receipt in written:
        warning = _read_back(context, receipt["path"], receipt["size"], receipt["sha256"])
        if warning:
            warnings.append(warning)
        else:
            as_we_left_them.add(receipt["path"])
        for origin in receipt["origins"]:
            moved_to[origin] = receipt["path"]
    for old_path, before in snapshot.notes.items():
        note = moved_to.get(old_path, old_path)
        warning = _save_if_text_was_lost(context, note, before, note in as_we_left_them)
        if warning:
            warnings.append(warning)
    return warnings


def _read_back(context: Context, note: str, size: int, sha256: str) -> str:
    """Return a warning unless the note, or a version that we replaced, starts as we wrote it."""
    import hashlib

    def starts_as_written(content: bytes) -> bool:
        return hashlib.sha256(content[:size]).hexdigest() == sha256

    vault = context.vault
    content = _content(vault, note)
    state = "is gone"
    if content is not None:
        if starts_as_written(content):
            return ""
        for version in _replaced_versions(vault, note):
            if starts_as_written(version):
                return ""
        state = "no longer matches its receipt"
    advice = "Read the note, and if your text is missing, write it again."
    return f"{text.printable(context.full_name(note))} {state}. {advice}"


def _save_if_text_was_lost(context: Context, note: str, before: bytes, as_we_left_it: bool) -> str:
    """Return a warning if the note has lost lines, after saving what it was."""
    vault = context.vault
    after = _content(vault, note)
    if after is not None and after.startswith(before):
        return ""
    lost = _count_lost_lines(before, after or b"")
    if lost == 0:
        return ""
    if as_we_left_it:
        for kept in _replaced_versions(vault, note):
            if _count_lost_lines(before, kept) == 0:
                return ""  # our own command replaced that text, and kept it
    name = text.printable(context.full_name(note))
    what = "is gone"
    if after is not None:
        what = f"lost {text.count(lost, 'line')} of its earlier text"
    return f"{name} {what} while that command ran; someone else may have changed it. " + _save(
        context, note, before
    )


def _save(context: Context, note: str, before: bytes) -> str:
    """Return how to get the text back."""
    if context.is_read_only or kinds.is_copy(context.root):
        copy = snapshots.keep(context.root, note, before)
        return f"That vault is read-only here. Tell the person that the earlier text is in {copy}"
    from radar_hooks.hosts import command
    from radar_hooks.vault.copies import versions

    version = versions.save(context.vault, note, before)
    name = command.quote(text.printable(context.full_name(note)))
    return (
        f"The earlier version is saved. To bring it back: {command.cli()} restore {name} {version}"
    )


def _content(vault: Vault, note: str) -> bytes | None:
    try:
        return local.read_bytes(away.place(vault.root, note))
    except FileNotFoundError:
        return None


def _replaced_versions(vault: Vault, note: str) -> Iterator[bytes]:
    """Yield what our own commands, here or elsewhere, have replaced, the newest first."""
    from radar_hooks.vault.copies import versions

    for version in reversed(versions.history(vault, note)):
        yield _content(vault, version.path) or b""


def _count_lost_lines(before: bytes, after: bytes) -> int:
    from collections import Counter

    return (Counter(_lines(before)) - Counter(_lines(after))).total()


def _lines(data: bytes) -> list[bytes]:
    """Lines stay bytes, since a hook cannot afford to detect an encoding."""
    lines = data.removeprefix(_BYTE_ORDER_MARK).splitlines()
    stripped = [line.strip(b" \t\0") for line in lines]  # UTF-16 pads line ends with NUL
    return [line for line in stripped if line]
