"""Compare the board with what a conversation knows of it. `card_news` tells the difference."""

import os
import re
import sys
import threading
import time
from functools import cached_property

from radar_hooks import hosts
from radar_hooks.core import actor
from radar_hooks.core.errors import RadarError, Refused
from radar_hooks.core.store import local
from radar_hooks.handover.board import contest, overview
from radar_hooks.handover.board.card import LOST_CLAIM, Card
from radar_hooks.handover.board.parse import Board
from radar_hooks.hooks import card_news
from radar_hooks.hooks import cards as briefing_cards
from radar_hooks.hooks.conversation import Record
from radar_hooks.hooks.records import CardRecord
from radar_hooks.vault import scope
from radar_hooks.vault.context import Context
from radar_hooks.vault.marker import Vault

_TRANSCRIPT_BYTES = 8_000_000
_LIFE_SECONDS = 30


class Watch:
    """One conversation's view of the board."""

    def __init__(
        self,
        vault: Vault,
        machine: str,
        conversation: str,
        transcript: str = "",
        host: str = hosts.DEFAULT,
    ) -> None:
        self._host = host
        self._vault = vault
        self._machine = machine
        self._conversation = conversation
        self._transcript = transcript

    def update(self) -> None:
        conversation = Record(self._vault.root, self._conversation)
        before = card_news.cards_of(conversation)
        record = card_news.blank(self._vault)
        if before:
            record["known"] = before["known"]
        try:
            record["path"] = overview.path_of(self._vault)
            # The version comes first, so that a change during the reading is noticed next time.
            record["version"] = card_news.version_of(self._vault, record["path"])
            cards = concerns(overview.load(self._vault, record["path"]), self._machine)
        except Refused:
            cards = {}  # it is unreadable until somebody changes it
        except (OSError, RadarError):
            cards = {}
            record["version"] = ""
        if before is None:
            record["known"] = list(cards)
            card_news.store(Record(self._vault.root, card_news.start_key(self._machine)), record)
        self._find_news(record, cards)
        card_news.store(conversation, record)

    def _find_news(self, record: CardRecord, cards: dict[str, Card]) -> None:
        known = set(record["known"])
        for key, card in cards.items():
            if key in known:
                continue
            if key.startswith(LOST_CLAIM):
                record["news"][key] = contest.report_on(card)
            elif self._is_own_work(card):
                record["known"].append(key)
            elif not self._is_wanted(card):
                continue
            elif card.is_done:
                record["news"][key] = briefing_cards.result_line(card, self._vault)
            elif not card.claims:
                record["news"][key] = briefing_cards.line(card, self._vault, time.time())

    def _is_wanted(self, card: Card) -> bool:
        """Who has filed a card for another project still waits for its result."""
        if card_news.belongs_here(self._vault, card.projects):
            return True
        if not card.is_done or scope.hides_project(self._vault, *card.projects):
            return False
        return re.search(rf"\b{re.escape(card.id)}\b", self._said) is not None

    def _is_own_work(self, card: Card) -> bool:
        """A signature names the machine, and only the transcript tells which conversation."""
        card_id = re.escape(card.id)
        trace = rf"board[_ ](?:done|move)\b[^\n]{{0,4000}}?\b{card_id}\b"
        if card.is_done:
            key = "done-by"
        elif card.details("reopened-by"):
            key = "reopened-by"
        else:
            key = "added-by"
            trace = card_id  # the answer to `board add` names it
        if not _is_signed_by(self._machine, card, key):
            return False
        return re.search(trace, self._said) is not None

    @cached_property
    def _said(self) -> str:
        try:
            reader = hosts.reader_for(self._host)
            return reader.raw_end(self._transcript, _TRANSCRIPT_BYTES).decode(errors="replace")
        except OSError:
            return ""  # telling a conversation of its own work is the lesser harm


def concerns(board: Board, machine: str) -> dict[str, Card]:
    """Return the cards that concern the machine, each under a key for what there is to say."""
    label = actor.label(machine).lower()
    found = {}
    for card in board.cards:
        rounds = len(card.details("earlier-done-by"))
        if contest.is_lost_by(card, label):
            found[f"{LOST_CLAIM} {card.id} {local.key(card.detail(LOST_CLAIM))}"] = card
        if card.is_done and _is_signed_by(machine, card, "added-by"):
            result = "".join(card.details("result")[-1:])
            found[f"done {card.id} {rounds} {local.key(result)}"] = card
        elif not card.is_done and card.machine.lower() == label:
            found[f"open {card.id} {rounds}"] = card
    return found


def _is_signed_by(machine: str, card: Card, key: str) -> bool:
    label = actor.label(machine).lower()
    return any(one.machine.lower() == label for one in card.signatures(key))


def _main(root: str, folder: str, conversation: str, *transcript_and_host: str) -> None:
    limit = threading.Timer(_LIFE_SECONDS, os._exit, [1])  # the drive may stall
    limit.daemon = True
    limit.start()
    context = Context.load(environment=False).but(root=root, folder=folder)
    Watch(context.vault, context.machine, conversation, *transcript_and_host).update()


if __name__ == "__main__":
    _main(*sys.argv[1:])
