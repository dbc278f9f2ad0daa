"""The briefing's section on the board, and the line by which a conversation is told of a card."""

import time
from collections import Counter

from radar_hooks.core import actor, text
from radar_hooks.core.secrets import secrets
from radar_hooks.handover.board import contest, overview, parse, roles
from radar_hooks.handover.board.card import Card
from radar_hooks.hooks import card_news
from radar_hooks.hooks.records import BoardReading, WaitingCard
from radar_hooks.vault.context import Context
from radar_hooks.vault.marker import Vault

_MAX_PROBLEMS = 2
_PROBLEM_BYTES = 200
_TITLE_BYTES = 100
_PROJECT_BYTES = 40
_FIELD_BYTES = 110
_RESULT_BYTES = 360
_LINE_BYTES = 540


def section(context: Context, board_text: str, now: float) -> BoardReading:
    """Return what a briefing in any project may need. `briefing/board.py` chooses from it."""
    vault = context.vault
    board = overview.parsed(board_text, live=True)
    machine = actor.label(context.machine).lower()
    lost = contest.reports(card for card in board.cards if contest.is_lost_by(card, machine))
    problems = (lost + overview.problems(vault, board))[:_MAX_PROBLEMS]
    waiting: list[WaitingCard] = []
    counts: Counter[str] = Counter()
    for card in _cards_for(board, machine):
        project = card.detail("project")
        counts[project] += 1
        # Describing a card masks its secrets, which is too slow for cards that are never shown.
        shown = line(card, vault, now) if counts[project] <= card_news.MAX_BRIEFED else ""
        is_ours = bool(card.claims or card.machine)
        waiting.append({"projects": card.projects, "line": shown, "is_ours": is_ours})
    lines = [text.one_line(problem, _PROBLEM_BYTES) for problem in problems]
    return {"problems": lines, "cards": waiting}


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
    if shown["project"]:
        parts.append(f"project: {text.one_line(shown['project'], _PROJECT_BYTES)}")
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
