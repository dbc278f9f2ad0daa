import functools
from pathlib import Path

import click

from radar_hooks.core.errors import Refused
from radar_hooks.handover.merging import driver

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command("merge-driver", hidden=True, context_settings={"ignore_unknown_options": True})
@click.argument("base", type=_FILE)
@click.argument("ours", type=_FILE)
@click.argument("theirs", type=_FILE)
@click.argument("path")
def command(base: Path, ours: Path, theirs: Path, path: str) -> None:
    """What git runs with %O %A %B %P. The result replaces OURS."""
    versions = (base.read_bytes(), ours.read_bytes(), theirs.read_bytes())
    merged = driver.merge(path, *versions, functools.partial(driver.is_on_a_remote, path))
    ours.write_bytes(merged.data)
    for warning in merged.warnings:
        click.echo(f"radar-hooks: {warning}", err=True)
    if merged.conflict:
        raise Refused(f"cannot merge {path}: {merged.conflict}", "A person must decide.")
