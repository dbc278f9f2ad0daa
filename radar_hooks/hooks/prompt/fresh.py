"""Open the index for a prompt, with what other machines have just written if there is time."""

from __future__ import annotations

import _thread
import time

from radar_hooks.index.fresh import recent_writes
from radar_hooks.index.store import Index
from radar_hooks.vault.marker import Vault

# These are shares of the time that is left until the deadline.
_WAIT = 0.55
_READING = 0.3  # after this no further note is read, so that the newest ones still make it
_SLOW_DRIVE = 0.15  # a drive that needs this to list one folder needs the rest for the answer


def index(vault: Vault, deadline: float) -> Index:
    """The deadline is a time of `time.time`. Call this after anything that forks."""
    whole = Index(vault.root)
    seconds = max(0.0, deadline - time.time())
    best = whole
    done = _thread.allocate_lock()  # `threading` is a slow import

    def catch_up() -> None:
        nonlocal best
        try:
            best = _with_recent_writes(vault, whole, seconds)
        except BaseException:  # also a Tantivy panic; the next refresh finds the notes anyway
            pass
        finally:
            done.release()

    done.acquire()
    _thread.start_new_thread(catch_up, ())
    done.acquire(timeout=seconds * _WAIT)
    return best


def _with_recent_writes(vault: Vault, whole: Index, seconds: float) -> Index:
    started = time.monotonic()
    lists = recent_writes.files(vault)
    if time.monotonic() - started > seconds * _SLOW_DRIVE:
        return whole
    writes = recent_writes.pending(vault.root, recent_writes.announced(lists))
    if not writes:
        return whole
    from radar_hooks.index.fresh import overlay, recent_sections

    reader = recent_sections.Reader(vault)
    sections_by_path: dict[str, str] = {}
    for write in writes:
        sections = reader.sections(write)
        if sections:
            sections_by_path[write.path] = sections
        if time.monotonic() - started > seconds * _READING:
            break
    if not sections_by_path:
        return whole
    return overlay.Overlay(whole, sections_by_path)
