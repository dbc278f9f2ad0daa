"""Recognise a claim or a release that was cut off after its write, but before its answer."""

from radar_hooks.handover.board import overview
from radar_hooks.handover.board.card import Card
from radar_hooks.knowledge.notes.recovery import unchanged
from radar_hooks.vault.writing.operation import Arguments, Tries
from radar_hooks.vault.writing.writer import Writer


def claimed(writer: Writer, arguments: Arguments, tries: Tries) -> dict[str, object] | None:
    for card in _unfinished_cards(writer, arguments["id"]):
        for earlier in tries:
            if (earlier["machine"], earlier["by"], earlier["at"]) in card.claims:
                return _result(writer, card)
    return None


def released(writer: Writer, arguments: Arguments, tries: Tries) -> dict[str, object] | None:
    for card in _unfinished_cards(writer, arguments["id"]):
        if not card.claims:
            return _result(writer, card)
    return None


def _unfinished_cards(writer: Writer, card_id: str) -> list[Card]:
    cards = overview.load(writer.vault).cards
    return [card for card in cards if card.has_id(card_id) and not card.is_done]


def _result(writer: Writer, card: Card) -> dict[str, object]:
    written = unchanged(writer.vault, overview.path_of(writer.vault))
    return {**written, **overview.describe(card, writer.vault, writer.now)}
