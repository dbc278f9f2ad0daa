"""Before a tool call: turn writes to the vault towards the verified writer.

The guard lets a call through when anything fails, and is no security boundary.
"""

from __future__ import annotations

import os

from radar_hooks.hooks.guard import shell_script
from radar_hooks.hooks.guard.protected_paths import ProtectedPaths
from radar_hooks.hooks.guard.shell_syntax import expand_home

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.hosts.records import HookEvent
    from radar_hooks.hosts.results import HookResult
    from radar_hooks.vault.context import Context


def handle(
    context: Context, event: HookEvent, environment: dict[str, str], probe: bool
) -> HookResult:
    home = shell_script.home_folder(environment)
    protected = ProtectedPaths(context, home)
    cwd = event["cwd"]
    effects = shell_script.effects_of(event["command"], cwd, environment, event["powershell"])
    for path in event["paths"]:
        effects.written.append(os.path.join(cwd, expand_home(path, home)))

    for path in effects.written:
        found = protected.first_written(path)
        if found:
            return _deny(protected, found, removal=False)
    for path in effects.removed:
        found = protected.first_removed(path)
        if found:
            return _deny(protected, found, removal=True)
    for selection in effects.selected:
        found = protected.first_selected(selection)
        if found:
            return _deny(protected, found, removal=selection.removes)
    for source, destination in effects.copied:
        found = protected.first_copied(source, destination)
        if found:
            return _deny(protected, found, removal=False)

    if not probe and (effects.named or effects.calls_radar_hooks):
        from radar_hooks.hooks.guard import snapshots

        snapshots.take(context.root, event, protected, effects)
    return {"outcome": "ok"}


def _deny(protected: ProtectedPaths, path: str, removal: bool) -> HookResult:
    from radar_hooks.hooks.guard import advice

    return {"outcome": "denied", "deny": advice.for_denial(protected.reach_vault(), path, removal)}
