import os
from pathlib import Path

import click

from radar_hooks.core import outcome_stats, outcomes
from radar_hooks.core.errors import NotWritten, Refused, cause
from radar_hooks.core.store import kinds
from radar_hooks.faces.cli.shared import calls, output
from radar_hooks.vault import marker
from radar_hooks.vault.context import is_inside


@click.command("report")
@click.option(
    "-o",
    "--output",
    "file",
    type=click.Path(dir_okay=False),
    help="Instead of reports/status.html in the vault.",
)
def command(file: str | None) -> None:
    """Write the status page.

    Example: radar-hooks report -o status.html
    """
    from radar_hooks.operations.upkeep import (
        status_page,  # too slow an import for `radar-hooks --help`
    )

    hooks = {"days": outcome_stats.by_day(outcomes.recent())}
    is_copy = kinds.is_copy(calls.context().root)
    if file:
        calls.check_file(file)
        context = calls.context()
        if (context.is_read_only or is_copy) and is_inside(
            os.path.realpath(file), context.real_root
        ):
            raise marker.read_only(context.root)
        page = calls.look(status_page.render, hooks)
        _save(page, file)
        output.report({"path": file}, [f"Wrote {file}"])
    elif is_copy:
        raise Refused(
            "this machine has no folder of the vault for the page", "Name a file with -o."
        )
    else:
        result = calls.perform(status_page.publish, hooks=hooks)
        output.report(result, [f"Wrote {os.path.join(calls.context().root, result['path'])}"])


def _save(page: str, file: str) -> None:
    try:
        Path(file).write_bytes(page.encode(errors="replace"))
    except OSError as error:
        raise NotWritten(f"cannot write {file}: {cause(error)}", "Choose another file.") from error
