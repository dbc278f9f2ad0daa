"""Read the board once for the briefing, and let the conversation's news start from that reading."""

import contextlib

import radar_hooks.vault.names  # noqa: F401 (the board imports it late, which a thread must not)
from radar_hooks.base.records import Config
from radar_hooks.board import overview
from radar_hooks.events import briefing_cards, card_news, seen
from radar_hooks.events.briefing import Briefing
from radar_hooks.events.card_watch import Watch
from radar_hooks.events.records import Job
from radar_hooks.hosts.records import HookEvent
from radar_hooks.vault.marker import Vault


class BoardSection:
    def __init__(self, vault: Vault, config: Config, event: HookEvent, job: Job) -> None:
        self._vault = vault
        self._config = config
        self._text = ""
        self._watch: Watch | None = None
        if event["conversation"] and not job["probe"]:
            conversation = seen.history(config, job["host"], event).key
            self._watch = Watch(vault, config["machine"], conversation)

    def read(self, briefing: Briefing) -> list[str]:
        path = overview.path_of(self._vault)
        version = card_news.version_of(self._vault, path)
        self._text = overview.read(self._vault, path)
        lines = briefing_cards.section(self._vault, self._config, self._text)
        if self._watch:
            briefing.put("board", lines)  # the briefing need not wait for the done cards
            with contextlib.suppress(OSError):  # a full home folder must not cost the section
                self._watch.begin(self._text, path, version)
        return lines

    def note_shown(self, briefing: str) -> None:
        if self._watch:
            with contextlib.suppress(OSError):
                self._watch.note_briefing(self._text, briefing)
