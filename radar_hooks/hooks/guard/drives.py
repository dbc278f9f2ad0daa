"""Sort a command's paths by the vault that holds them, so that each can be checked apart.

Even to resolve a path hangs if its drive stalls, so they are judged by their text alone.
"""

from __future__ import annotations

from radar_hooks.hooks.guard.shell_effects import Effects
from radar_hooks.vault.context import Context, is_inside


def split(effects: Effects, vaults: list[Context]) -> dict[Context, Effects]:
    """What lies in no vault, or joins two, goes to a context without a folder."""
    elsewhere = vaults[0].but(root="")
    parts: dict[Context, Effects] = {}

    def part(*paths: str) -> Effects:
        holders = [one for one in vaults if any(_holds(one, path) for path in paths)]
        return parts.setdefault(holders[0] if len(holders) == 1 else elsewhere, Effects())

    for path in effects.written:
        part(path).written.append(path)
    for path in effects.removed:
        part(path).removed.append(path)
    for path in effects.named:
        part(path).named.append(path)
    for source, destination in effects.copied:
        part(source, destination).copied.append((source, destination))
    for selection in effects.selected:
        part(*[root for root, _ in selection.roots]).selected.append(selection)
    return parts


def _holds(vault: Context, path: str) -> bool:
    return is_inside(path, vault.root) or is_inside(path, vault.real_root)
