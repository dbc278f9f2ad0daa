"""The record of a batch of moves that has begun, from which the next batch can finish it."""

import contextlib
import json
import os
from typing import TypedDict

from radar_hooks.core.errors import Refused
from radar_hooks.core.store import kinds, local
from radar_hooks.knowledge.notes.moves.relinking import Moves
from radar_hooks.vault import alarms
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.names import names
from radar_hooks.vault.writing import write

FILE = alarms.MOVING


class Rewrite(TypedDict):
    """A target that is right afterwards can have meant another note before, so both are kept."""

    before: str  # a hash of all the note's link targets
    written: list[str]  # the new targets


class Journal(TypedDict):
    moves: dict[str, str]
    update_links: bool
    rewrites: dict[str, Rewrite]


def read(vault: Vault) -> Journal | None:
    data = write.read(vault, FILE)
    if data is None:
        return None
    try:
        journal: Journal = json.loads(data)
        if _is_whole(vault, journal):
            return journal
    except (ValueError, KeyError, TypeError, AttributeError, Refused):
        pass
    raise Refused(
        f"{FILE}, the record of an interrupted move, is damaged",
        "Delete it, and run that move again. `radar-hooks janitor --dry-run` lists broken links.",
    )


def _is_whole(vault: Vault, journal: Journal) -> bool:
    for path in [*journal["moves"], *journal["moves"].values()]:
        names.confined(vault, path)
        if names.relative(vault.root, path) != path:
            return False
    for rewrite in journal["rewrites"].values():
        if not isinstance(rewrite["before"], str) or not isinstance(rewrite["written"], list):
            return False
    return isinstance(journal["update_links"], bool)


def has_moved(vault: Vault, source: str, target: str) -> bool:
    """The spelling tells where a drive takes both names for one."""
    if not os.path.isfile(vault.path(target)):
        return False
    return not os.path.isfile(vault.path(source)) or names.spelled(vault, source) == target


def remember(vault: Vault, moves: Moves) -> None:
    """Note this machine's latest batch, so that a repeat of it can be told from a mistyped name."""
    keys = [_key(source, target) for source, target in moves.items()]
    with contextlib.suppress(OSError):  # a repeat is then refused, which does no harm
        local.write_json(kinds.LAST_MOVE.path(vault.root), {"moves": keys})


def was_last(vault: Vault, source: str, target: str) -> bool:
    return _key(source, target) in local.read_json(kinds.LAST_MOVE.path(vault.root)).get(
        "moves", []
    )


def _key(source: str, target: str) -> str:
    return local.key(f"{source}\n{target}")


def close(vault: Vault) -> None:
    local.remove(vault.path(FILE))
