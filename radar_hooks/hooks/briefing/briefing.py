"""A briefing that is true at every moment while its sections are being read.

It is sent as a draft whenever a section is ready, and each draft names what it still lacks.
So whatever stalls or dies, the front holds a true briefing at the deadline.
"""

from __future__ import annotations

import _thread

from radar_hooks.core import text
from radar_hooks.core.errors import RadarError
from radar_hooks.core.texts import quoting
from radar_hooks.core.texts import session_start as texts
from radar_hooks.hooks.briefing import basics

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from radar_hooks.hooks.briefing.waiting import Waiting
    from radar_hooks.hosts.results import HookResult
    from radar_hooks.vault.marker import Vault

MAX_BYTES = 4000
_MAX_REASON_BYTES = 200


class _SlowImports:
    """A section that needs slow imports makes them in a `with` block of this, one at a time."""

    def __init__(self) -> None:
        self._lock = _thread.allocate_lock()

    def __enter__(self) -> None:
        # A dataclass that is made while another thread is still importing `typing` fails.
        import typing  # noqa: F401

        self._lock.acquire()

    def __exit__(self, *_: object) -> None:
        self._lock.release()


SLOW_IMPORTS = _SlowImports()


class Added:
    """What the briefing says of the vaults besides the first."""

    def __init__(self) -> None:
        self.essential: list[str] = []
        self.sections: list[list[str]] = []


class Briefing:
    def __init__(
        self,
        vault: Vault,
        host: str,
        send_draft: Callable[[HookResult], None],
        added: Added | None = None,
    ) -> None:
        self._added = added or Added()
        self.note_count: int | None = None
        self.waiting: Waiting | None = None
        self._root = vault.root
        self._language = vault.settings["language"]
        self._host = host
        self._send_draft = send_draft
        self._lock = _thread.allocate_lock()  # `threading` is a slow import
        self._reading: dict[str, _thread.LockType] = {}  # each is held until its section is done
        self._sections: dict[str, list[str]] = {}  # those that have been read, or have failed
        self._failures: dict[str, str] = {}
        send_draft(self._result())

    def put(self, name: str, lines: list[str]) -> None:
        with self._lock:
            self._sections[name] = lines
            self._send_draft(self._result())

    def fail(self, name: str, error: BaseException) -> None:
        line = texts.FAILED.say(self._language, what=self._title(name))
        if name == "index":
            line = texts.NO_INDEX.say(self._language)
        elif isinstance(error, RadarError):
            line += f" ({text.one_line(error.message, _MAX_REASON_BYTES)})"
        failure = type(error).__name__
        if not isinstance(error, RadarError | OSError):
            from radar_hooks.core import crashes

            log = crashes.record(error, with_message=False)
            if log:
                failure += f" (the traceback is in {log})"
        with self._lock:
            self._failures[name] = failure
        self.put(name, [line])

    def read_aside(self, name: str, read: Callable[[], list[str]]) -> None:
        """Sections read the drive side by side, so that one that stalls holds up no other."""

        def run() -> None:
            try:
                self.put(name, read())
            except Exception as error:
                self.fail(name, error)
            finally:
                self._reading[name].release()

        self._reading[name] = _thread.allocate_lock()
        self._reading[name].acquire()
        _thread.start_new_thread(run, ())

    def wait_for(self, name: str, seconds: float) -> None:
        if self._reading[name].acquire(timeout=max(0.0, seconds)):
            self._reading[name].release()

    def finish(self) -> HookResult:
        for reading in self._reading.values():
            reading.acquire()
        return self._result()

    def _title(self, name: str) -> str:
        return texts.SECTIONS[name].say(self._language)

    def _result(self) -> HookResult:
        essential = basics.lines(self._root, self._host, self._language, self.note_count)
        essential += self._added.essential
        sections = []
        gaps = []
        for name in texts.SECTIONS:
            if name not in self._sections:
                essential.append(texts.LATE.say(self._language, what=self._title(name)))
                gaps.append(f"{name} was not read")
            elif name in self._failures:
                essential += self._sections[name]
                gaps.append(f"{name} failed with {self._failures[name]}")
            elif name == "alarms" and self._sections[name]:
                heading = texts.ALARMS.say(self._language)
                sections.append(quoting.block(self._language, heading, self._sections[name]))
            elif name != "rules":
                sections.append(self._sections[name])
        if "rules" not in self._failures:
            essential += self._sections.get("rules", [])
        sections += self._added.sections
        if self.waiting and self.waiting.line:
            sections.append([self.waiting.line])
        result: HookResult = {"outcome": "briefed", "context": within_budget(essential, sections)}
        if self.waiting and self.waiting.line and self.waiting.line in result["context"]:
            result["seen"] = self.waiting.to_store()
        if gaps:
            result["outcome"] = "incomplete"
            result["error"] = "; ".join(gaps)
        if "index" in self._failures:
            result["outcome"] = "bad-index"
        if "alarms" not in self._failures:
            result["message"] = "\n".join(self._sections.get("alarms", []))
        return result


def within_budget(essential: list[str], sections: list[list[str]]) -> str:
    """Keep the essential lines whole. The sections take turns at what is left, line by line."""
    separator = basics.SEPARATOR
    room = MAX_BYTES - text.size(separator.join(essential))
    kept: list[list[str]] = [[] for _ in sections]
    longest = max((len(section) for section in sections), default=0)
    for row in range(longest):
        for section, taken in zip(sections, kept, strict=True):
            was_cut_off = len(taken) < row
            if was_cut_off or row >= len(section):
                continue
            cost = text.size(separator + section[row])
            if cost <= room:
                taken.append(section[row])
                room -= cost
    lines = list(essential)
    for taken in kept:
        lines += taken
    return separator.join(lines)
