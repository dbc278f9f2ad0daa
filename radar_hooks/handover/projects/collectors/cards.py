"""The board's cards, as tasks of the projects that they name."""

import re
from typing import NamedTuple

from radar_hooks.core.errors import RadarError, cause
from radar_hooks.core.settings.records import VaultSettings
from radar_hooks.handover.board import overview, roles
from radar_hooks.handover.board.card import Card
from radar_hooks.handover.projects import statements
from radar_hooks.handover.projects.collectors.pages import slug
from radar_hooks.handover.projects.statements import Statement
from radar_hooks.vault.markdown import dates
from radar_hooks.vault.markdown.headers import tags
from radar_hooks.vault.marker import Vault

_LINKED_NAME = re.compile(r"\[\[([\w -]+)")


class NamedCard(NamedTuple):
    card: Card
    names: set[str]  # of the projects that it may belong to


def collect(vault: Vault) -> tuple[list[NamedCard], list[str]]:
    """Return the cards that are not archived, and what could not be read."""
    try:
        board = overview.load(vault)
    except RadarError as error:
        return [], [f"the board: {error.message}"]
    except OSError as error:
        return [], [f"the board: {cause(error)}"]
    found = []
    for card in board.cards:
        if card.lane.role != roles.ARCHIVE:
            names = [card.detail("project"), *_LINKED_NAME.findall(card.title)]
            names += [tag.partition("/")[0] for tag in tags.in_line(card.title)]
            found.append(NamedCard(card, {slug(name) for name in names}))
    if board.merge_line:
        return found, [f"the board as a whole: it has merge marks from line {board.merge_line}"]
    return found, []


def statement(named: NamedCard, settings: VaultSettings) -> Statement:
    card = named.card
    machine, author, since = _last_change(card)
    trust = statements.trust_in(author, settings)
    state = _state(card)
    if state == "open" and card.signatures("reopened-by"):
        # Reopening, as an undo does, vouches for nothing that the card's author wrote.
        trust = min(trust, _trust_in_author(card, settings), key=lambda one: one.confidence)
    reference = f"{settings['board']}#^{card.id}"
    at = dates.moment(since) or 0
    return Statement("task", card.title, "board", reference, *trust, at, machine, state)


def _trust_in_author(card: Card, settings: VaultSettings) -> statements.Trust:
    added = card.signatures("added-by")
    if not added:
        return statements.trust_in("", settings)
    return statements.trust_in(added[-1].actor, settings)


def _state(card: Card) -> str:
    if card.is_done:
        return "done"
    if card.claims:
        return "running"
    return "open"


def _last_change(card: Card) -> tuple[str, str, str]:
    """Return the machine, actor and time of the change that gave the card its state."""
    finished = card.signatures("done-by")
    if card.is_done and finished:
        return finished[-1]
    if card.claims:
        return card.claims[0]
    opened = card.signatures("reopened-by") or card.signatures("added-by")
    if not opened:
        return "", "", ""
    _, author, since = opened[-1]
    return "", author, since  # an open card is on no machine
