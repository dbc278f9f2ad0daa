"""The briefing's section on the board, and the line by which a conversation is told of a card."""

import time

from radar_hooks.core import actor, text
from radar_hooks.core.secrets import secrets
from radar_hooks.core.texts import quoting
from radar_hooks.core.texts.session_start import BOARD_PROBLEMS, CARDS
from radar_hooks.handover.board import overview, parse, roles
from radar_hooks.handover.board.card import Card
from radar_hooks.vault.context import Context
from radar_hooks.vault.marker import Vault

_MAX_CARDS = 6
_MAX_PROBLEMS = 2
_PROBLEM_BYTES = 200
_TITLE_BYTES = 100
_FIELD_BYTES = 110
_RESULT_BYTES = 360
_LINE_BYTES = 540


def section(context: Context, board_text: str, now: float) -> list[str]:
    vault = context.vault
    board = overview.parsed(board_text, live=True)
    problems = overview.problems(vault, board)[:_MAX_PROBLEMS]
    lines = [text.one_line(problem, _PROBLEM_BYTES) for problem in problems]
    cards = _cards_for(board, actor.label(context.machine).lower())
    if not cards and not lines:
        return []
    language = vault.settings["language"]
    if not cards:
        return quoting.block(language, BOARD_PROBLEMS.say(language), lines)
    # Describing a card masks its secrets, which is too slow for cards that are not shown.
    for card in cards[:_MAX_CARDS]:
        lines.append(line(card, vault, now))
    return quoting.block(language, CARDS.say(language, count=len(cards)), lines)


def _cards_for(board: parse.Board, machine: str) -> list[Card]:
    """Those claimed here come first, then those meant for this machine, then those for anyone."""
    first_lane = board.lane_for(roles.OPEN)
    claimed = []
    meant = []
    free = []
    for card in board.cards:
        if card.claims:
            claimed_by, _, _ = card.claims[0]
            if claimed_by.lower() == machine:
                claimed.append(card)
        elif card.machine:
            if card.machine.lower() == machine:
                meant.append(card)
        elif card.lane is first_lane or card.lane.role in (roles.OPEN, roles.DOING):
            free.append(card)
    return claimed + meant + free


def line(card: Card, vault: Vault, now: float) -> str:
    shown = overview.describe(card, vault, now)
    state = "open"
    if shown["claimed_by"]:
        state = f"claimed here {shown['claimed_at'] or ''}"
        if shown["old_claim"]:
            state += ", old"
    parts = [f"{shown['id']} [{state}] {text.one_line(shown['title'], _TITLE_BYTES)}"]
    if shown["finding"]:
        parts.append(f"finding: {text.one_line(shown['finding'], _FIELD_BYTES)}")
    if shown["done_when"]:
        parts.append(f"done when: {text.one_line(shown['done_when'], _FIELD_BYTES)}")
    if shown["notes"]:
        latest = shown["notes"][-1]
        words = text.one_line(latest["text"], _FIELD_BYTES)
        parts.append(f"{overview.note_label(latest)}: {words}")
    return text.one_line("; ".join(parts), _LINE_BYTES)


def result_line(card: Card, vault: Vault) -> str:
    shown = overview.describe(card, vault, time.time())
    state = "done"
    signatures = card.signatures("done-by")
    if signatures:
        state = f"done on {secrets.mask(signatures[-1].machine)}"
    parts = [f"{shown['id']} [{state}] {text.one_line(shown['title'], _TITLE_BYTES)}"]
    if shown["result"]:
        parts.append(f"result: {text.one_line(shown['result'], _RESULT_BYTES)}")
    return text.one_line("; ".join(parts), _LINE_BYTES)
