"""Read the board once for the briefing, and let the conversation's news start from that reading."""

from __future__ import annotations

from radar_hooks.core.store import inputs
from radar_hooks.core.texts import quoting
from radar_hooks.core.texts import session_start as texts
from radar_hooks.hooks import card_news
from radar_hooks.hooks.briefing.briefing import SLOW_IMPORTS
from radar_hooks.hooks.briefing.prepared import Prepared
from radar_hooks.hooks.conversation import Record, key_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from radar_hooks.core.fastjson import Json
    from radar_hooks.hooks.briefing.briefing import Briefing
    from radar_hooks.hooks.records import BoardReading, Job
    from radar_hooks.hosts.records import HookEvent
    from radar_hooks.vault.context import Context
    from radar_hooks.vault.marker import Vault


class BoardSection:
    def __init__(self, context: Context, event: HookEvent, job: Job) -> None:
        self._vault = context.vault
        self._context = context
        self._keep = not job["probe"]
        self._open_cards: dict[str, str] = {}  # the id for each key of news
        self._conversation = ""
        if event["conversation"] and not job["probe"]:
            self._conversation = key_of(context.root, event)

    def read(self, briefing: Briefing) -> list[str]:
        def work_out(now: float) -> Json:
            return _reading(self._context, now, briefing.put)

        reading = Prepared(self._context, "board").get(work_out, self._keep)
        self._open_cards = reading["open"]
        if self._conversation:
            try:
                self._begin_news(reading["path"], reading["version"], reading["known"])
            except OSError:
                pass  # a full home folder must not cost the section
        return _lines(self._vault, reading["section"])

    def note_shown(self, briefing: str) -> None:
        """A conversation that is resumed or compacted has a briefing that may show new cards."""
        if not self._conversation:
            return
        conversation = Record(self._vault.root, self._conversation)
        record = card_news.cards_of(conversation)
        if record is None:
            return
        shown = []
        for key, card_id in self._open_cards.items():
            if key not in record["known"] and f"{card_id} [open] " in briefing:
                shown.append(key)
                record["news"].pop(key, None)
        if shown:
            record["known"] += shown
            try:
                card_news.store(conversation, record)
            except OSError:
                pass  # the cards are then told once more

    def _begin_news(self, path: str, version: str, known: list[str]) -> None:
        """Take the board that the briefing read as known, unless the conversation is older."""
        conversation = Record(self._vault.root, self._conversation)
        if card_news.cards_of(conversation) is None:
            record = card_news.blank(self._vault)
            record["path"] = path
            record["version"] = version
            record["known"] = known
            card_news.store(conversation, record)


def _lines(vault: Vault, section: BoardReading) -> list[str]:
    """Choose this project's cards. So one prepared reading serves all projects."""
    language = vault.settings["language"]
    here = []
    elsewhere = 0
    for card in section["cards"]:
        if card_news.belongs_here(vault, card["projects"]):
            here.append(vault.viewer.full_name(card["line"]))  # it starts with the id
        elif card["is_ours"]:
            elsewhere += 1
    lines = []
    if here:
        heading = texts.CARDS.say(language, count=len(here))
        shown = section["problems"] + here[: card_news.MAX_BRIEFED]
        lines = quoting.block(language, heading, shown)
    elif section["problems"]:
        lines = quoting.block(language, texts.BOARD_PROBLEMS.say(language), section["problems"])
    if elsewhere:  # or a hand-over to this machine could wait unseen
        lines.append(texts.CARDS_ELSEWHERE.say(language, count=elsewhere))
    return lines


def prepare(context: Context) -> None:
    Prepared(context, "board").prepare(lambda now: _reading(context, now))


def _reading(
    context: Context, now: float, put: Callable[[str, list[str]], None] | None = None
) -> Json:
    vault = context.vault
    with SLOW_IMPORTS:
        from radar_hooks.handover.board import overview
        from radar_hooks.hooks import card_watch
        from radar_hooks.hooks import cards as briefing_cards

    path = overview.path_of(vault)
    inputs.note_status(vault.path(path))
    version = card_news.version_of(vault, path)
    text = overview.read(vault, path)
    section = briefing_cards.section(context, text, now)
    if put:
        put("board", _lines(vault, section))  # the briefing need not wait for the done cards
    cards = card_watch.concerns(overview.parsed(text), context.machine)
    open_cards = {key: card.id for key, card in cards.items() if not card.is_done}
    return {
        "section": section,
        "path": path,
        "version": version,
        "known": list(cards),
        "open": open_cards,
    }
