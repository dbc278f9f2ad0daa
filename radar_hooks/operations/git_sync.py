"""Share a vault by git: commit, pull and push one run at a time."""

import contextlib
import os
import time

import filelock

from radar_hooks.core.errors import RadarError, cause
from radar_hooks.core.git.clone import Clone, Stopped
from radar_hooks.core.store import kinds, local
from radar_hooks.handover.merging import driver
from radar_hooks.knowledge.catalog import index
from radar_hooks.knowledge.git import registering
from radar_hooks.knowledge.git.exchanging import Counts, Exchange
from radar_hooks.vault.context import Context

_SECONDS = 120
_PAUSE = 120  # seconds between two runs that prompts set off
_INDEX_SECONDS = 20


class Synced(Counts):
    vault: str
    problem: str  # why it stopped, if it did
    fix: str


def is_due(root: str, now: float) -> bool:
    return not 0 <= now - local.read_json(kinds.GIT_SYNC.path(root)).get("at", 0) < _PAUSE


def is_behind(context: Context) -> bool:
    """Say whether git shares this vault, and the last sync could not pull."""
    last = local.read_json(kinds.GIT_SYNC.path(context.root))
    return context.is_git_synced and bool(last.get("behind"))


def exchange(context: Context, seconds: float) -> str:
    """Sync now if git shares this vault, and return why that stopped, or nothing."""
    return sync(context, seconds)["problem"] if context.is_git_synced else ""


def sync(context: Context, seconds: float = _SECONDS, may_yield: bool = False) -> Synced:
    """With `may_yield`, it leaves the work to a run that is already waiting for its turn."""
    try:
        return context.look(_sync, seconds, may_yield)
    except RadarError as error:
        return _ended(context, Counts(committed=0, pulled=0, pushed=0), error)


def _sync(context: Context, seconds: float, may_yield: bool) -> Synced:
    vault = context.vault
    clone = registering.usable_clone(context.root)
    with contextlib.ExitStack() as stack:
        if not _take_turn(stack, clone, seconds, may_yield):
            nothing = Counts(committed=0, pulled=0, pushed=0)
            return Synced(**nothing, vault=context.root, problem="", fix="")
        run = Exchange(vault, clone, time.monotonic() + seconds, _merge_draft)
        problem = None
        try:
            registering.register(clone)  # our Python may have moved, or the clone be a new one
            run.run()
        except RadarError as error:
            problem = error
        except OSError as error:
            problem = Stopped(cause(error), "Check the drive's space and permissions.")
        if run.counts["pulled"]:
            # A new context, since the pull may have changed the vault's settings.
            index.index(context.but(), wait=_INDEX_SECONDS)
        return _ended(context, run.counts, problem, run.has_pulled)


def _merge_draft(name: str, base: bytes, draft: bytes, pulled: bytes) -> bytes | None:
    """Of two claims, the pulled one stands."""
    merged = driver.merge(name, base, draft, pulled, lambda claim: claim.encode() in pulled)
    return None if merged.conflict else merged.data


def _take_turn(stack: contextlib.ExitStack, clone: Clone, seconds: float, may_yield: bool) -> bool:
    """The locks are the clone's, which two vaults or two accounts may share."""
    running = filelock.FileLock(os.path.join(clone.folder, "radar-sync"), timeout=seconds)
    waiting = filelock.FileLock(os.path.join(clone.folder, f"radar-next-{local.key(clone.root)}"))
    with contextlib.ExitStack() as in_line:
        try:
            if may_yield:
                in_line.enter_context(waiting.acquire(timeout=0))
        except filelock.Timeout:
            return False
        try:
            stack.enter_context(running)
        except filelock.Timeout as error:
            raise Stopped("another sync is still running", "Try again.") from error
    return True


def _ended(
    context: Context, counts: Counts, error: RadarError | None, has_pulled: bool = False
) -> Synced:
    problem = error.message if error else ""
    fix = error.fix if error else ""
    with contextlib.suppress(OSError):
        record = {"at": time.time(), "problem": problem, "fix": fix, "behind": not has_pulled}
        local.write_json(kinds.GIT_SYNC.path(context.root), record)
    return Synced(**counts, vault=context.root, problem=problem, fix=fix)
