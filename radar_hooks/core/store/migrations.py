"""Bring what earlier releases stored into today's shape, so that no reader knows another.

Steps run in the order of the list, once on each machine. A step can be interrupted or run twice
at once, so it must be safe to repeat. Never rename or remove one.
"""

from __future__ import annotations

import os

from radar_hooks.core.store import kind, kinds, local

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    Moves = dict[str, str]  # the new path of each record, from the vault's top

_ALL_MACHINES = "0"  # this name sorts first, so that each machine's own record wins


class Migration:
    """It has a function that changes this machine's files, or one that names moves in a vault."""

    def __init__(
        self,
        name: str,
        on_machine: Callable[[], None] | None = None,
        in_vault: Callable[[str], Moves] | None = None,
    ) -> None:
        self.name = name
        self.on_machine = on_machine
        self.in_vault = in_vault


def _note_way_of_waiting_text() -> None:
    """An entry that does not say how it was sent may have arrived by any way."""
    for path in kinds.OUTBOX.files():
        entry = local.read_json(path)
        if entry and "via" not in entry:
            local.write_json(path, {**entry, "via": "unknown"}, durable=True)


def _move_settings_out_of_cache() -> None:
    for name in local.names(kind.CACHE.folder()):
        if not name.startswith("settings-"):
            continue
        cached = local.read_json(os.path.join(kind.CACHE.folder(), name))
        path = os.path.join(kinds.LAST_SETTINGS.folder(), name)
        if "values" in cached and not os.path.exists(path):
            known = {"source": None, "values": cached["values"], "damage": "", "whole": cached}
            local.write_json(path, known)


def _split_janitor_history(root: str) -> Moves:
    old = f"{kinds.JANITOR_HISTORY.folder()}.json"
    if not os.path.isfile(os.path.join(root, old)):
        return {}
    return {old: kinds.JANITOR_HISTORY.path(_ALL_MACHINES)}


def _split_import_records(root: str) -> Moves:
    folder = kinds.IMPORTED.folder()
    moves = {}
    for name in local.names(os.path.join(root, folder)):
        if name.endswith(".json"):
            new = kinds.IMPORTED.path(name.removesuffix(".json"), _ALL_MACHINES)
            moves[f"{folder}/{name}"] = new
    return moves


def _drop_replaced_state() -> None:
    """Old caches and earlier versions of a kind need no step, since `tidying` knows them."""
    import shutil

    top = kind.STATE.folder()
    for name in local.names(top):
        path = os.path.join(top, name)
        if name in ("remotes", "first-commits", "warm", "commands", "helper"):
            shutil.rmtree(path, ignore_errors=True)
        elif name.startswith(("compacted-", "stalled-", "worker-")):
            local.remove(path)
    for name in local.names(kinds.APPLIED.folder()):
        if name.endswith(".json"):  # the day of a folder's last sweep
            local.remove(os.path.join(kinds.APPLIED.folder(), name))


MIGRATIONS = [
    Migration("way-of-waiting-text", on_machine=_note_way_of_waiting_text),
    Migration("settings-out-of-cache", on_machine=_move_settings_out_of_cache),
    Migration("janitor-history-by-machine", in_vault=_split_janitor_history),
    Migration("import-records-by-machine", in_vault=_split_import_records),
    Migration("replaced-state", on_machine=_drop_replaced_state),
]


def migrate_machine() -> None:
    """Every entry point calls this. As a rule it costs the reading of one small file."""
    record = kinds.MIGRATED.path()
    done = local.read_json(record)
    try:
        for step in MIGRATIONS:
            if step.on_machine and step.name not in done:
                step.on_machine()
                done[step.name] = True
                local.write_json(record, done)
    except OSError:
        pass  # a full or protected home folder; the next start goes on from here


def migrate_vault(root: str, move: Callable[[str, str], None]) -> None:
    record = kinds.MIGRATED_VAULT.path(root)
    done = local.read_json(record)
    for step in MIGRATIONS:
        if step.in_vault and step.name not in done:
            for old, new in step.in_vault(root).items():
                move(old, new)
            done[step.name] = True
            local.write_json(record, done)
