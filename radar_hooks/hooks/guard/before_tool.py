"""Before a tool call: turn writes to a vault towards the verified writer.

The guard lets a call through when anything fails, and is no security boundary.
"""

from __future__ import annotations

import os

from radar_hooks.core.errors import RadarError
from radar_hooks.hooks import apart
from radar_hooks.hooks.guard import shell_script
from radar_hooks.hooks.guard.protected_paths import ProtectedPaths
from radar_hooks.hooks.guard.shell_syntax import expand_home

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.hooks.guard.shell_effects import Effects
    from radar_hooks.hooks.records import Job
    from radar_hooks.hosts.records import HookEvent
    from radar_hooks.hosts.results import HookResult
    from radar_hooks.vault.context import Context


def handle(context: Context, event: HookEvent, job: Job) -> HookResult:
    environment = job["environment"]
    home = shell_script.home_folder(environment)
    cwd = event["cwd"]
    effects = shell_script.effects_of(event["command"], cwd, environment, event["powershell"])
    for path in event["paths"]:
        effects.written.append(os.path.join(cwd, expand_home(path, home)))

    vaults = context.vaults()  # also those of other projects, whose text can be lost as well
    parts = {context: effects}
    if len(vaults) > 1:
        from radar_hooks.hooks.guard import drives

        parts = drives.split(effects, vaults)
    copies: dict[Context, dict[str, bytes]] = {} if job["probe"] else {one: {} for one in vaults}
    results = apart.each(
        context, job, "guard", lambda one: _check(vaults, home, parts[one], copies), list(parts)
    )
    for result in results:
        if "deny" in result:
            return result
    if effects.named or effects.calls_radar_hooks:
        from radar_hooks.hooks.guard import snapshots

        for one, notes in copies.items():
            # A check that came too late may still add to them.
            snapshots.store(one.root, event, notes.copy(), effects.calls_radar_hooks)
    return apart.first_failure(results)


def _check(
    vaults: list[Context], home: str, effects: Effects, copies: dict[Context, dict[str, bytes]]
) -> HookResult:
    """A link may lead into any vault. The notes that are named go into `copies`."""
    failure = None
    for one in vaults:
        protected = ProtectedPaths(one, home)
        try:
            denial = _denial(one, protected, effects)
            if denial:
                return {"outcome": "denied", "deny": denial}
            if effects.named and one in copies:
                from radar_hooks.hooks.guard import snapshots

                copies[one].update(snapshots.read(protected, effects))
        except (RadarError, OSError) as error:
            failure = error  # a vault that is away must not lay the others open
    if failure:
        raise failure
    return {"outcome": "ok"}


def _denial(context: Context, protected: ProtectedPaths, effects: Effects) -> str:
    for path in effects.written:
        found = protected.first_written(path)
        if found:
            return _advice(context, found, removal=False)
    for path in effects.removed:
        found = protected.first_removed(path)
        if found:
            return _advice(context, found, removal=True)
    for selection in effects.selected:
        found = protected.first_selected(selection)
        if found:
            return _advice(context, found, removal=selection.removes)
    for source, destination in effects.copied:
        found = protected.first_copied(source, destination)
        if found:
            return _advice(context, found, removal=False)
    return ""


def _advice(context: Context, path: str, removal: bool) -> str:
    from radar_hooks.hooks.guard import advice

    return advice.for_denial(context, path, removal)
