"""Claims that lost in a merge, because another machine had taken the card too."""

from collections.abc import Iterable

from radar_hooks.core.secrets import secrets
from radar_hooks.core.texts import at_desk
from radar_hooks.handover.board.card import LOST_CLAIM, Card


def _holder(card: Card) -> str:
    """Return the machine that has finished the card, or else the one whose claim stands."""
    signed = card.signatures("done-by")[-1:] if card.is_done else card.claims
    return signed[0].machine if signed else ""


def is_lost_by(card: Card, machine: str) -> bool:
    losers = [one.machine.lower() for one in card.signatures(LOST_CLAIM)]
    return machine in losers and _holder(card).lower() not in ("", machine)


def reports(cards: Iterable[Card]) -> list[str]:
    return [report for report in map(report_on, cards) if report]


def report_on(card: Card) -> str:
    if not any(LOST_CLAIM in line for line in card.lines):
        return ""
    winner = _holder(card)
    # A machine that lost and then finished the card has nothing left to hear.
    lost = [one.machine for one in card.signatures(LOST_CLAIM)]
    losers = " and ".join(sorted(set(lost) - {winner} if card.is_done else set(lost)))
    if not winner or not losers:
        return ""
    state = "has finished" if card.is_done else "keeps"
    return at_desk.LOST_CLAIM.instead_of(
        f"double claim: {winner} {state} {card.id}, and {losers} must leave it",
        title=secrets.mask(card.title),
        winner=winner,
        losers=losers,
    )
