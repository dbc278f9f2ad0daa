"""The briefing's section on the board, read straight from the vault."""

import time

from radar_hooks.base import actor, text
from radar_hooks.base.fastjson import Json
from radar_hooks.base.records import Config
from radar_hooks.board import overview, parse
from radar_hooks.vault.marker import Vault

_MOST_CARDS = 6
_MOST_PROBLEMS = 2
_LEADS = {
    "en": "Cards for this machine; claim before starting",
    "de": "Karten für diesen Rechner; vor Arbeitsbeginn beanspruchen",
}


def section(vault: Vault, config: Config) -> list[str]:
    board = overview.load(vault, live=True)
    problems = [text.one_line(one, 200) for one in overview.problems(vault, board)[:_MOST_PROBLEMS]]
    ours = _cards_for(board, actor.label(config["machine"]).lower())
    if not ours:
        return problems
    lead = f"{_LEADS[vault.settings['language']]}: `board claim ID` ({len(ours)}; `board list`)"
    # Describing a card masks its secrets, which is too slow for cards that are not shown.
    shown = [overview.describe(card, vault, time.time()) for card in ours[:_MOST_CARDS]]
    return [lead, *problems, *map(_line, shown)]


def _cards_for(board: parse.Board, machine: str) -> list[parse.Card]:
    """Those claimed here come first, then those meant for this machine, then those for anyone."""
    first_lane = board.lane_for(parse.OPEN)
    claimed, meant, free = [], [], []
    for card in board.cards:
        if card.claims:
            if card.claims[0][0].lower() == machine:
                claimed.append(card)
        elif card.machine:
            if card.machine.lower() == machine:
                meant.append(card)
        elif card.lane is first_lane or card.lane.role in (parse.OPEN, parse.DOING):
            free.append(card)
    return claimed + meant + free


def _line(card: Json) -> str:
    state = "open"
    if card["claimed_by"]:
        state = f"claimed here {card['claimed_at'] or ''}"
        if card["old_claim"]:
            state += ", old"
    parts = [f"{card['id']} [{state}] {text.one_line(card['title'], 100)}"]
    for key in ("finding", "done_when"):
        if card[key]:
            parts.append(f"{key.replace('_', ' ')}: {text.one_line(card[key], 110)}")
    return text.one_line("; ".join(parts), 400)
