"""What the writing commands share."""

from collections.abc import Sequence
from typing import Any

import click

from radar_hooks.base import actor, config
from radar_hooks.commands import common
from radar_hooks.commands.common import Json
from radar_hooks.service import dispatch

secret_option = click.option("--allow-secret", is_flag=True, help="Write text that looks like a key or password.")


def perform(operation: str, allow_secret: bool = False, **arguments: Any) -> Json:
    settings = config.load()
    return dispatch.perform(settings, actor.current(settings["machine"]), operation, arguments, allow_secret)


def report(result: Json, verb: str, more: Sequence[str] = ()) -> None:
    said = verb if result["changed"] else "Already in place in"
    lines = [f"{said} {result['path']} (read back, sha256 {result['sha256']})"]
    lines += [f"Delivered from the outbox: {path}" for path in result.get("delivered", [])]
    common.report(result, [*lines, *more])
    for warning in result.get("warnings", []):
        click.echo(f"Warning: {warning}", err=True)
