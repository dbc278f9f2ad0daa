"""One lock per file, on the shared drive: filelock's soft lock, with our own takeover.

A holder touches its marker every second. A waiter that sees the same marker for `STALE` seconds
on its own monotonic clock removes it, so no two clocks are ever compared. Of several such waiters
only the one that makes the tombstone folder may do that.
"""

import contextlib
import os
import random
import threading
import time
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator

import filelock

from radar_hooks.base import local
from radar_hooks.base.errors import NotWritten
from radar_hooks.base.folding import fold
from radar_hooks.vault import sharing
from radar_hooks.vault.marker import Vault

FOLDER = ".radar/locks"
HEARTBEAT = 1.0
STALE = 6.0
WAIT = 40.0
_PAUSE_RANGE = (0.005, 0.08)  # seconds between two tries
# Threads of one process write the same marker, so they take turns before they get to it.
_turns: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)


def file_key(path: str) -> str:
    """Return a key that is the same on every machine, however its drive spells the name."""
    return local.key(fold(path))


def hold(vault: Vault, path: str) -> contextlib.AbstractContextManager[Callable[[], bool]]:
    """Hold a file's lock. The context's value is a function that says whether it is still ours."""
    sharing.make_folder(vault, FOLDER)
    return _hold(vault.path(f"{FOLDER}/{file_key(path)}.lock"), path)


def hold_key(vault: Vault, key: str) -> contextlib.AbstractContextManager[Callable[[], bool]]:
    sharing.make_folder(vault, FOLDER)
    return _hold(vault.path(f"{FOLDER}/{key}.lock"), key)


@contextlib.contextmanager
def _hold(marker: str, path: str) -> Iterator[Callable[[], bool]]:
    with _turns[marker]:
        lock = filelock.SoftFileLock(marker)
        _acquire(lock, marker, path)
        released = threading.Event()
        heart = threading.Thread(target=_beat, args=(marker, released), daemon=True)
        heart.start()
        try:
            yield lambda: lock.is_lock_held_by_us
        finally:
            released.set()
            heart.join()
            # The write stands, and a marker that is left behind is taken over.
            with contextlib.suppress(OSError):
                lock.release()


def _acquire(lock: filelock.SoftFileLock, marker: str, path: str) -> None:
    give_up = time.monotonic() + WAIT
    seen = ""
    since = 0.0
    while time.monotonic() < give_up:
        with contextlib.suppress(filelock.Timeout, FileNotFoundError):
            lock.acquire(blocking=False)
            return
        identity = _identity(marker)
        rounds = int((time.monotonic() - since) / STALE)
        if identity != seen:
            seen = identity
            since = time.monotonic()
        elif seen and rounds:
            _take_over(marker, seen, rounds)
            give_up = max(give_up, since + 3 * STALE)
        time.sleep(random.uniform(*_PAUSE_RANGE))
    raise NotWritten(
        f"cannot write {path}: other writers kept it locked for {WAIT:.0f} s", "Try again."
    )


def _beat(marker: str, released: threading.Event) -> None:
    while not released.wait(HEARTBEAT):
        with contextlib.suppress(OSError):
            os.utime(marker)


def _identity(marker: str) -> str:
    """Opening the file, unlike asking for its status, gets past a client's attribute cache."""
    try:
        with open(marker, "rb") as file:
            return f"{zlib.crc32(file.read()):x}-{os.fstat(file.fileno()).st_mtime_ns:x}"
    except PermissionError:  # another account's marker
        with contextlib.suppress(OSError):
            return f"{os.stat(marker).st_mtime_ns:x}"
    except OSError:
        pass
    return ""


def _take_over(marker: str, identity: str, rounds: int) -> None:
    """A breaker may die too. Each further round of waiting opens one more tombstone name."""
    tombstones = [f"{marker}.{identity}.{number}" for number in range(rounds)]
    try:
        os.mkdir(tombstones[-1])
    except FileExistsError:
        return
    try:
        if _identity(marker) == identity:
            local.remove(marker)
    finally:
        for tombstone in tombstones:
            with contextlib.suppress(OSError):
                os.rmdir(tombstone)


def stuck(vault: Vault, watch: float = 3 * HEARTBEAT) -> list[str]:
    """Return the markers whose holder shows no sign of life."""
    markers = [
        vault.path(f"{FOLDER}/{name}")
        for name in local.names(vault.path(FOLDER))
        if name.endswith(".lock")
    ]
    before = {marker: _identity(marker) for marker in markers}
    if markers:
        time.sleep(watch)
    return [marker for marker in markers if before[marker] and _identity(marker) == before[marker]]


def unlock(vault: Vault) -> int:
    """Clear stuck locks by the same takeover that a write would use."""
    markers = stuck(vault, STALE)
    for marker in markers:
        _take_over(marker, _identity(marker), 1)
        with _hold(marker, marker):
            pass
    return len(markers)
