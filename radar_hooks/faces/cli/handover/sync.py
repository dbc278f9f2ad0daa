import contextlib
import time

import click

from radar_hooks.core import text
from radar_hooks.core.errors import RadarError
from radar_hooks.core.store import copy_status, kinds
from radar_hooks.faces.cli.shared import calls, output
from radar_hooks.handover.board import overview
from radar_hooks.operations import git_sync, maintenance, projects


@click.command("sync")
def command() -> None:
    """Publish what this machine sees of its projects, and sync with git or the write service.

    Example: radar-hooks sync
    """
    context = calls.context()
    copied = maintenance.update_copy(context, pull=True)
    result = projects.sync(context)
    vaults = [context]
    if not calls.chosen_vault():
        vaults = context.vaults(None if context.is_person else context.project_names)
    by_git = [one for one in vaults if one.is_git_synced]
    synced = [git_sync.sync(one) for one in by_git]
    for one in by_git:
        with contextlib.suppress(RadarError):  # `doctor` names a board that cannot be read
            result["warnings"] += one.look(overview.lost_claims_in)
    stopped = [one for one in synced if one["problem"]]
    result["warnings"] += [_warning(one) for one in stopped]
    statements = text.count(result["added"], "new statement")
    sources = text.count(result["projects"], "project")
    lines = [f"Published {statements} from {sources}.", *map(_line, synced)]
    is_copy = kinds.is_copy(context.root)
    is_behind = is_copy and copy_status.is_failing(context.root)
    if is_behind:
        result["warnings"].append(copy_status.staleness(context.root, time.time()))
    if is_copy:
        state = "has what the service has" if is_behind else "is up to date"
        lines.append(f"The copy {state}; {text.count(copied, 'note')} changed.")
    output.report({**result, "copied": copied, "git": synced}, lines)
    output.warn_now(result)
    if stopped or is_behind:
        click.get_current_context().exit(RadarError.code)


def _warning(synced: git_sync.Synced) -> str:
    return f"{synced['vault']}: {synced['problem'].rstrip('.')}. {synced['fix']}"


def _line(synced: git_sync.Synced) -> str:
    return (
        f"{synced['vault']}: committed {text.count(synced['committed'], 'file')}, "
        f"pulled {text.count(synced['pulled'], 'file')}, "
        f"pushed {text.count(synced['pushed'], 'commit')}."
    )
