"""A card for a machine that nobody has would wait for ever, since no briefing shows it."""

import difflib

from radar_hooks.core.store import local
from radar_hooks.core.texts import at_desk
from radar_hooks.handover.board.parse import Board
from radar_hooks.vault import marker
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.traces import conflict_names, placeholders
from radar_hooks.vault.writing.writer import Writer


def warnings(writer: Writer, board: Board, machine: str) -> list[str]:
    try:
        known = machines(writer.vault, board) | {writer.actor.machine.lower()}
    except OSError:
        return [
            at_desk.MACHINE_UNCHECKED.instead_of(
                f"could not check whether a machine is called {machine}", machine=machine
            )
        ]
    if machine.lower() in known:
        return []
    (nearest,) = difflib.get_close_matches(machine.lower(), known, n=1, cutoff=0)
    return [
        at_desk.UNKNOWN_MACHINE.instead_of(
            f"no machine called {machine} is known, so no briefing may show this card; "
            f"the nearest is {nearest}",
            machine=machine,
            nearest=nearest,
        )
    ]


def machines(vault: Vault, board: Board) -> set[str]:
    """Name the machines that have left their status or signed a card."""
    known = set()
    for name in local.names(vault.path(marker.MACHINES)):
        name = placeholders.stands_for(name) or name
        if name.endswith(".json") and not conflict_names.is_conflict_copy(name):
            known.add(name.removesuffix(".json"))
    for card in board.cards:
        for key in ("added-by", "claimed-by", "done-by"):
            known.update(signature.machine for signature in card.signatures(key))
    return {name.lower() for name in known}
