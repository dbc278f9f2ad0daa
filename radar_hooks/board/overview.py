"""The board as it stands."""

import os
import posixpath
import time
from collections import Counter
from typing import Any

from radar_hooks.base import local, secrets
from radar_hooks.base.decoding import decode
from radar_hooks.base.errors import Refused
from radar_hooks.board import kanban
from radar_hooks.board.kanban import Board, Card
from radar_hooks.vault import dates, listing, marker, names
from radar_hooks.vault.marker import Vault

Json = dict[str, Any]


def path_of(vault: Vault) -> str:
    return names.confined(vault, vault.settings["board"])


def load(vault: Vault, path: str = "") -> Board:
    """A board that nobody has started yet is empty."""
    try:
        return Board(decode(local.read_bytes(vault.path(path or path_of(vault)))).text)
    except FileNotFoundError:
        return Board("")
    except ValueError as error:
        raise Refused(f"cannot read the board: {error}", "Save it as UTF-8 text.") from error


def describe(card: Card, vault: Vault, now: float) -> Json:
    machine, actor, since = card.claims[0] if card.claims else (None, None, "")
    age = now - (dates.moment(since) or now)
    texts = {key.replace("-", "_"): secrets.mask(card.detail(key)) for key in ("finding", "done-when", "project")}
    texts["result"] = "" if card.reopened_by_hand else secrets.mask("".join(card.details("result")[-1:]))
    return {
        "id": card.id,
        "lane": card.lane.name,
        "title": secrets.mask(card.title),
        "for": card.machine or None,
        "claimed_by": machine,
        "claimed_as": actor,
        "claimed_at": since or None,
        "old_claim": not card.is_done and age > vault.settings["claim_hours"] * 3600,
        "done": card.is_done,
        **texts,
    }


def problems(vault: Vault, board: Board) -> list[str]:
    """What a sync tool can leave behind, since no lock reaches across one."""
    counts = Counter(card.id for card in board.cards)
    found = [f"the card {name} stands on the board {count} times" for name, count in counts.items() if count > 1]
    folder, name = posixpath.split(path_of(vault))
    copies = [other for other in local.names(vault.path(folder)) if listing.is_copy_of(other, name)]
    found += [f"{copy} is a sync-conflict copy of the board" for copy in copies if listing.is_conflict_copy(copy)]
    claims: dict[str, set[str]] = {}
    for version in [board, *(load(vault, os.path.join(folder, copy)) for copy in copies)]:
        for card in version.cards:
            claims.setdefault(card.id, set()).update(claim[0] for claim in card.claims)
    live = {card.id for card in board.cards if not card.is_done}
    doubles = {name: machines for name, machines in claims.items() if len(machines) > 1 and name in live}
    return found + [f"double claim: {name} is claimed by {' and '.join(sorted(by))}" for name, by in doubles.items()]


def cards(root: str) -> Json:
    vault = marker.reach(root)
    board = load(vault)
    return {
        "cards": [describe(card, vault, time.time()) for card in board.cards if card.lane.role != kanban.ARCHIVE],
        "lanes": [lane.name for lane in board.lanes if lane.role != kanban.ARCHIVE],
        "problems": problems(vault, board),
    }
