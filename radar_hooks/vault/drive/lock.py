"""One lock per file, on the shared drive.

A lock is a folder, since every server makes a folder only once and no client keeps one open. Its
holder makes a token folder inside and replaces that every second. A waiter that sees the same token
for `STALE` seconds on its own monotonic clock removes it, so no two clocks are ever compared.
"""

import contextlib
import os
import random
import sys
import threading
import time
from collections.abc import Callable, Iterator

from radar_hooks.core.errors import NotWritten
from radar_hooks.core.folding import fold
from radar_hooks.core.store import kinds, local
from radar_hooks.vault.drive import sharing
from radar_hooks.vault.marker import Vault

FOLDER = kinds.LOCKS.path()
HEARTBEAT = 1.0
STALE = 6.0
WAIT = 40.0
_PAUSE_RANGE = (0.005, 0.08)  # seconds between two tries
_REFUSALS = 5  # Windows and SMB refuse the name of a folder that is still being removed
StillLocked = Callable[[], bool]


class Busy(NotWritten):
    pass


def file_key(path: str) -> str:
    """Return a key that is the same on every machine, however its drive spells the name."""
    return local.key(fold(path))


def hold(
    vault: Vault, path: str, wait: bool = True
) -> contextlib.AbstractContextManager[StillLocked]:
    """Hold a file's lock. The context's value is a function that says whether it is still ours."""
    return _hold(vault, {file_key(path): path}, wait)


def hold_key(vault: Vault, key: str) -> contextlib.AbstractContextManager[StillLocked]:
    return _hold(vault, {key: key}, wait=True)


def hold_all(vault: Vault, paths: list[str]) -> contextlib.AbstractContextManager[StillLocked]:
    """The locks are taken in the order in which a move takes its two."""
    by_key = {file_key(path): path for path in sorted(paths, key=str.casefold)}
    return _hold(vault, by_key, wait=True)


@contextlib.contextmanager
def _hold(vault: Vault, paths_by_key: dict[str, str], wait: bool) -> Iterator[StillLocked]:
    vault.require_writable()
    sharing.make_folder(vault, FOLDER)
    claims: list[_Claim] = []
    released = threading.Event()
    heart = threading.Thread(target=_beat, args=(claims, released), daemon=True)
    heart.start()
    try:
        for key, path in paths_by_key.items():
            # Without the dot, a lock file that was left in vault format 1 could have this name.
            claim = _Claim(vault.path(f"{FOLDER}/.{key}.lock"))
            if not (claim.wait() if wait else claim.take()):
                why = f"other writers kept it locked for {WAIT:.0f} s"
                raise Busy(f"cannot write {path}: {why}", "Try again.")
            claims.append(claim)
        yield lambda: all(claim.is_ours() for claim in claims)
    finally:
        released.set()
        heart.join()
        for claim in claims:
            claim.release()


def _beat(claims: list["_Claim"], released: threading.Event) -> None:
    beats = 0
    while not released.wait(HEARTBEAT):
        beats += 1
        for claim in list(claims):
            claim.renew(beats)


class _Claim:
    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._name = f"{_processes_key()}-{os.getpid()}-{os.urandom(4).hex()}"
        self._renewing = threading.Lock()  # a listing could miss the token meanwhile

    def take(self) -> bool:
        try:
            os.mkdir(self._folder)
        except FileExistsError:
            return False
        try:
            sharing.share(self._folder)
            os.mkdir(os.path.join(self._folder, f"{self._name}.0"))
            # Had we frozen between the two steps, the folder could be another holder's by now.
            if len(_tokens(self._folder)) == 1:
                return True
        except FileNotFoundError:
            return False
        except OSError:
            self.release()
            _clear(self._folder, [])
            raise
        self.release()
        return False

    def wait(self) -> bool:
        give_up = time.monotonic() + WAIT
        seen = None
        since = 0.0
        refusals = 0
        while time.monotonic() < give_up:
            try:
                if self.take():
                    return True
                tokens = _tokens(self._folder)
                refusals = 0
            except (PermissionError, FileNotFoundError):
                refusals += 1
                if refusals == _REFUSALS:
                    raise
                tokens = []
            if tokens != seen:
                seen = tokens
                since = time.monotonic()
            if time.monotonic() - since >= STALE or any(map(_has_ended, tokens)):
                _clear(self._folder, tokens)
                seen = None
            time.sleep(random.uniform(*_PAUSE_RANGE))
        return False

    def _own(self) -> list[str]:
        return [token for token in _tokens(self._folder) if token.startswith(self._name)]

    def is_ours(self) -> bool:
        with self._renewing:
            return bool(self._own())

    def renew(self, beats: int) -> None:
        """A renamed folder would make a waiter's SMB client distrust the server's file numbers."""
        following = f"{self._name}.{beats}"
        with self._renewing, contextlib.suppress(OSError):
            for token in self._own():
                os.mkdir(os.path.join(self._folder, following))
                try:
                    os.rmdir(os.path.join(self._folder, token))
                except OSError:  # a waiter has taken the lock meanwhile
                    _clear(self._folder, [following])

    def release(self) -> None:
        """It cannot fail: the write stands, and a lock that is left behind is taken over."""
        with contextlib.suppress(OSError):
            own = self._own()
            if own:
                _clear(self._folder, own)


def _tokens(folder: str) -> list[str]:
    """Listing a folder, unlike asking for its status, gets past a client's cache."""
    return local.names(folder)


def _clear(folder: str, tokens: list[str]) -> None:
    """This fails if the holder has renewed its token, or another waiter was quicker."""
    with contextlib.suppress(OSError):
        for token in tokens:
            os.rmdir(os.path.join(folder, token))
        os.rmdir(folder)


def _processes_key() -> str:
    """Two processes with the same key mean the same by a process id."""
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            boot = local.read_bytes("/proc/sys/kernel/random/boot_id").decode()
            return local.key(boot + os.readlink("/proc/self/ns/pid"))
    return os.urandom(8).hex()


def _has_ended(token: str) -> bool:
    """A holder that was killed on this machine need not be waited for."""
    key, _, rest = token.partition("-")
    if key != _processes_key():
        return False
    try:
        os.kill(int(rest.partition("-")[0]), 0)
    except OSError as error:
        return isinstance(error, ProcessLookupError)
    return False


def _all(vault: Vault) -> dict[str, list[str]]:
    found = [vault.path(f"{FOLDER}/{name}") for name in local.names(vault.path(FOLDER))]
    return {folder: _tokens(folder) for folder in filter(os.path.isdir, found)}


def stuck(vault: Vault, watch: float = 3 * HEARTBEAT) -> dict[str, list[str]]:
    """Return the locks whose holder shows no sign of life, each with its tokens."""
    before = _all(vault)
    if not before:
        return {}
    time.sleep(watch)
    return {
        folder: tokens for folder, tokens in _all(vault).items() if before.get(folder) == tokens
    }


def unlock(vault: Vault) -> int:
    """Clear stuck locks by the same takeover that a write would use."""
    vault.require_writable()
    found = stuck(vault, STALE)
    for folder, tokens in found.items():
        _clear(folder, tokens)
    return len(found)
