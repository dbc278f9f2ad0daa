"""Ask the vaults in scope side by side, so that one that stalls or fails silences no other.

With one vault, the work is simply called, and its errors rise.
"""

from __future__ import annotations

import _thread
import os
import time

from radar_hooks.core import text
from radar_hooks.core.errors import Bug, RadarError
from radar_hooks.hooks import background, stalls

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import TypeVar

    from radar_hooks.hooks.records import Job
    from radar_hooks.hosts.results import HookResult
    from radar_hooks.vault.context import Context

    R = TypeVar("R")

_RESERVE_SECONDS = 0.08  # for putting the answers together and handing them over


class Vaults:
    def __init__(
        self, context: Context, job: Job, step: str = "recall", among: list[Context] | None = None
    ) -> None:
        self.first = context
        self.all = among or context.in_scope()
        self.are_several = len(self.all) > 1
        self.deadline = job["deadline"]  # for the work on any one vault
        self.failures: dict[str, HookResult] = {}  # by the vault's folder
        self._job = job
        self._mark = f"{job['kind']}-{step}"
        if self.are_several:
            self.deadline -= _RESERVE_SECONDS

    def refresh(self, force: bool, cwd: str) -> dict[str, str]:
        """Return why each vault's refresh cannot start. This forks, so it precedes any thread."""
        problems = {}
        for one in self._to_refresh():
            # Only the first vault keeps a record of the project.
            folder = cwd if one is self.first else ""
            problems[one.root] = background.refresh(one.root, force, folder)
        return problems

    def refresh_afterwards(self) -> None:
        """This answer would not gain by a refresh, which would take the processor from it."""
        roots = [one.root for one in self._to_refresh()]
        self._job["afterwards"].append(lambda: [background.refresh(root) for root in roots])

    def _to_refresh(self) -> list[Context]:
        if not self.are_several:
            _ = self.first.vault  # a vault that is away needs none
        return [] if self._job["probe"] else self._live()

    def each(
        self, work: Callable[[Context], R], among: list[Context] | None = None, share: float = 1
    ) -> dict[Context, R]:
        """Return the answers that come within this share of the time that is left."""
        if not self.are_several:
            return {one: work(one) for one in (self.all if among is None else among)}
        seconds = (self.deadline - time.time()) * share
        if seconds <= 0:
            return {}
        give_up = time.monotonic() + seconds
        answers: dict[Context, R] = {}
        running = {one: self._start(work, one, answers) for one in self._live(among)}
        for one, done in running.items():
            if not done.acquire(timeout=max(0.0, give_up - time.monotonic())):
                stalls.note(one.root, self._mark)
                self.failures[one.root] = {"outcome": "timeout"}
        return {one: answers[one] for one in running if one.root not in self.failures}

    def of_first(self, work: Callable[[Context], R], otherwise: R, share: float = 1) -> R:
        return self.each(work, [self.first], share).get(self.first, otherwise)

    def report(self, result: HookResult, own: dict[str, HookResult] | None = None) -> HookResult:
        """Add what each vault came to, since repairs, counts and complaints go by vault."""
        if not self.are_several:
            return result
        result["vaults"] = (own or {}) | self.failures
        if self.failures:
            result["error"] = self.errors()
        if len(self.failures) == len(self.all):
            result["outcome"] = self.failures[self.first.root]["outcome"]
        return result

    def errors(self) -> str:
        return "; ".join([f"{root}: {self.why(root)}" for root in self.failures])

    def why(self, root: str) -> str:
        failure = self.failures.get(root, {"outcome": "timeout"})
        return failure.get("error") or failure["outcome"]

    def _live(self, among: list[Context] | None = None) -> list[Context]:
        """Leave out a vault on which an earlier hook's thread still hangs."""
        wanted = self.all if among is None else among
        for one in wanted:
            if self.are_several and stalls.is_stalled(one.root, self._mark):
                self.failures.setdefault(one.root, {"outcome": "stalled"})
        return [one for one in wanted if one.root not in self.failures]

    def _start(
        self, work: Callable[[Context], R], one: Context, answers: dict[Context, R]
    ) -> _thread.LockType:
        done = _thread.allocate_lock()  # `threading` is a slow import
        held = stalls.hold(one.root, self._mark)

        def run() -> None:
            try:
                answers[one] = work(one)
            except BaseException as error:  # a Tantivy panic is no Exception
                self.failures[one.root] = _failure(error)
            finally:
                if held is not None:
                    os.close(held)
                done.release()

        done.acquire()
        _thread.start_new_thread(run, ())
        return done


def places(contexts: Iterable[Context]) -> str:
    """Say where the vaults lie, and how the names of their notes begin."""
    found = []
    for one in contexts:
        found.append(f"{one.root} ({one.full_name('PATH')})" if one.vault_name else one.root)
    return text.printable(", ".join(dict.fromkeys(found)))


def _failure(error: BaseException) -> HookResult:
    from radar_hooks.core import crashes

    if isinstance(error, RadarError | OSError):
        known = crashes.explain(error)
        return {"outcome": known.outcome, "error": known.message}
    crashes.record(error, with_message=False)
    return {"outcome": Bug.outcome, "error": crashes.describe(error)}
