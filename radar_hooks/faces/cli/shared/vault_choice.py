"""Let every command that works on a vault take --vault, and notes by their full names."""

import functools
from typing import Any

import click

from radar_hooks.faces.cli.shared import calls, options
from radar_hooks.vault import choice


def offer(command: click.Command) -> None:
    """A command is loaded once for each use, but changed only the first time."""
    if any(parameter.name == "vault" for parameter in command.params):
        return
    options.vault(command)
    if isinstance(command, click.Group):
        for subcommand in command.commands.values():
            offer(subcommand)
    following = [str(one.name) for one in command.params if one.metavar in ("ID", "DEST")]
    if following or any(one.name in choice.NOTE_ARGUMENTS for one in command.params):
        _choose_first(command, following)


def _choose_first(command: click.Command, following: list[str]) -> None:
    run = command.callback
    assert run is not None

    @functools.wraps(run)
    def in_its_vault(**arguments: Any) -> Any:
        return run(**calls.choose_vault(arguments, following))

    command.callback = in_its_vault
