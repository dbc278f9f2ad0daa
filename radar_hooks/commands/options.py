"""What the writing commands share."""

import os
from collections.abc import Sequence
from typing import Any

import click

from radar_hooks.base import actor, config, text
from radar_hooks.commands import output
from radar_hooks.commands.output import Json
from radar_hooks.operations import dispatch
from radar_hooks.sources import pin

secret_option = click.option(
    "--allow-secret", is_flag=True, help="Write text that looks like a key or password."
)
cite_option = click.option(
    "--cite",
    "cites",
    multiple=True,
    metavar="[ID=]REF",
    callback=lambda _context, _option, references: pin.prepare(references, os.getcwd()),
    help="A source: a note, note.md#Heading, file.py:10-20, a commit or a URL. [^ID] ties one statement to it.",
)


def perform(operation: str, allow_secret: bool = False, **arguments: Any) -> Json:
    settings = config.load()
    result = dispatch.perform(
        settings, actor.current(settings["machine"]), operation, arguments, allow_secret
    )
    context = click.get_current_context()
    context.call_on_close(
        lambda: _show_warnings(context, result)
    )  # so that no command can forget them
    return result


def report(result: Json, verb: str, more: Sequence[str] = ()) -> None:
    said = verb if result["changed"] else "Already in place in"
    lines = [f"{said} {result['path']} (read back, sha256 {result['sha256']})"]
    lines += [f"Delivered from the outbox: {path}" for path in result.get("delivered", [])]
    output.report(result, [*lines, *more])
    warn(result)


def warn(result: Json) -> None:
    _show_warnings(click.get_current_context(), result)


def _show_warnings(context: click.Context, result: Json) -> None:
    shown = context.meta.setdefault("warnings shown", set())
    for warning in result.get("warnings", []):
        if warning not in shown:
            shown.add(warning)
            click.echo(f"Warning: {text.printable(warning)}", err=True)
