"""At the start of a session: what the vault is, how to use it, and what is waiting there.

The briefing is sent as a draft whenever a section is ready, and each draft names what it still
lacks. So whatever stalls or dies, the front holds a true briefing at the deadline.
"""

from __future__ import annotations

import contextlib
import threading
import time
from collections.abc import Callable

from radar_hooks.base import local, spawn, text
from radar_hooks.base.errors import RadarError
from radar_hooks.base.fastjson import Json
from radar_hooks.events import background, briefing_basics, seen
from radar_hooks.vault import alarms, marker

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.base.records import Config

MAX_BYTES = 4000
_MOST_ALARMS = 2


class Briefing:
    def __init__(self, vault: marker.Vault, host: str, send_draft: Callable[[Json], None]) -> None:
        self._vault = vault
        self._host = host
        self._send_draft = send_draft
        self._phrases = briefing_basics.PHRASES[vault.settings["language"]]
        self._turn = threading.Lock()
        self._threads: list[threading.Thread] = []
        # A section is None until it is read.
        self._sections: dict[str, list[str] | None] = dict.fromkeys(
            ("index", "alarms", "resume", "board")
        )
        self._failures: dict[str, str] = {}
        self.notes: int | None = None
        send_draft(self._result())

    def put(self, name: str, lines: list[str]) -> None:
        with self._turn:
            self._sections[name] = lines
            self._send_draft(self._result())

    def fail(self, name: str, error: BaseException) -> None:
        line = self._notice("failed", name)
        if name == "index":
            line = self._phrases["no index"]
        elif isinstance(error, RadarError):
            line += f" ({text.one_line(error.message, 200)})"
        with self._turn:
            self._failures[name] = type(error).__name__
        self.put(name, [line])

    def read_aside(self, name: str, read: Callable[[], list[str]]) -> None:
        """Sections read the drive side by side, so that one that stalls costs the others nothing."""

        def run() -> None:
            try:
                self.put(name, read())
            except Exception as error:
                self.fail(name, error)

        self._threads.append(threading.Thread(target=run, daemon=True))
        self._threads[-1].start()

    def wait(self, seconds: float) -> None:
        """Give the section that was started last a head start."""
        self._threads[-1].join(seconds)

    def finished(self) -> Json:
        for thread in self._threads:
            thread.join()
        return self._result()

    def _notice(self, state: str, name: str) -> str:
        return self._phrases[state].format(what=self._phrases[name])

    def _result(self) -> Json:
        language = self._vault.settings["language"]
        whole = briefing_basics.lines(self._vault.root, self._host, language, self.notes)
        shared = []
        gaps = []
        for name, lines in self._sections.items():
            if lines is None:
                whole.append(self._notice("late", name))
                gaps.append(f"{name} was not read")
            elif name in self._failures:
                whole += lines
                gaps.append(f"{name} failed with {self._failures[name]}")
            else:
                shared.append(lines)
        result = {"outcome": "briefed", "context": within_budget([whole, *shared])}
        if gaps:
            result["outcome"] = "bad-index" if "index" in self._failures else "incomplete"
            result["error"] = "; ".join(gaps)
        if "alarms" not in self._failures:
            result["message"] = "\n".join(self._sections["alarms"] or [])
        return result


def handle(config: Config, event: Json) -> Json:
    if event["source"] in ("compact", "clear"):
        local.remove(seen.path(event))
    vault = marker.reach(config["vault"])
    briefing = Briefing(vault, event["host"], event["send_draft"])
    if not event["probe"]:
        with contextlib.suppress(OSError):  # a full home folder must not cost the briefing
            _prepare_session(vault, config, event)  # forks, so it comes before any thread
    briefing.read_aside("alarms", lambda: alarms.raised(vault)[:_MOST_ALARMS])
    # These imports are slow, so each waits until what comes before it is under way.
    from radar_hooks.events import briefing_cards

    briefing.read_aside("board", lambda: briefing_cards.section(vault, config))
    # On a busy machine, further imports would take the processor from the nearly finished board.
    briefing.wait((event["deadline"] - time.time()) / 3)
    relations = _open_index(briefing, vault)
    from radar_hooks.events import briefing_sections

    briefing.read_aside(
        "resume", lambda: briefing_sections.section(vault, config, event["cwd"], relations)
    )
    return briefing.finished()


def _prepare_session(vault: marker.Vault, config: Config, event: Json) -> None:
    background.refresh(vault.root, force=event["source"] != "compact")
    if local.names(local.state_path("outbox")):
        spawn.background("outbox", vault.root)
    if config["model"]:
        from radar_hooks.search.semantic.client import Question

        Question(config["model"], vault.root, "").close()  # warms the helper for the first prompt
    seen.prune()
    briefing_basics.remember_language(vault.root, vault.settings["language"])


def _open_index(briefing: Briefing, vault: marker.Vault) -> Json | None:
    """Open what recall needs, so as to promise no recall that would not work. Returns the relations."""
    from radar_hooks.search.lexicon import Lexicon
    from radar_hooks.search.store import Index

    try:
        Lexicon()
        index = Index(vault.root)
    except BaseException as error:  # a Tantivy panic is no Exception
        briefing.fail("index", error)
        return None
    briefing.notes = index.state["notes"]
    briefing.put("index", [])
    return index.relations


def within_budget(sections: list[list[str]]) -> str:
    """The first section whole; the others share what is left, line by line."""
    kept = [sections[0], *([] for _ in sections[1:])]
    room = MAX_BYTES - text.size(briefing_basics.SEPARATOR.join(sections[0]))
    for row in range(max(map(len, sections))):
        for lines, taken in zip(sections[1:], kept[1:], strict=True):
            if len(taken) == row < len(lines) and text.size(lines[row]) + 3 <= room:
                taken.append(lines[row])
                room -= text.size(lines[row]) + 3
    return briefing_basics.SEPARATOR.join([line for lines in kept for line in lines])
