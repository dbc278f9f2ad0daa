"""Options that mean the same in every command."""

import functools
from collections.abc import Callable
from typing import TypeVar

import click

F = TypeVar("F", bound=Callable[..., object])


def _remember_flag(context: click.Context, option: click.Parameter, given: bool) -> None:
    if given:
        context.meta[str(option.name)] = True


def offer_json(command: click.Command) -> None:
    """Add --json, once. The command gets no argument for it, since `output.report` acts on it."""
    if isinstance(command, click.Group):
        for subcommand in command.commands.values():
            offer_json(subcommand)
        if not command.invoke_without_command:
            return
    if not any(parameter.name == "json" for parameter in command.params):
        as_json(command)


as_json = click.option(
    "--json", is_flag=True, expose_value=False, callback=_remember_flag, help="Print JSON."
)


def _remember_vault(context: click.Context, _option: click.Parameter, name: str | None) -> None:
    if name == "":  # an unset shell variable must not send text to the first vault
        raise click.BadParameter("The name is empty.")
    if name:
        context.meta["vault"] = name


# The command gets no argument for it, since `calls.context` acts on it.
vault = click.option(
    "--vault",
    metavar="NAME",
    expose_value=False,
    callback=_remember_vault,
    help="Work on this added vault.",
)


def cite(command: Callable[..., None]) -> Callable[..., None]:
    """Add --cite. Its sources are prepared only once it is known which vault is meant."""

    @functools.wraps(command)
    def with_sources(cites: tuple[str, ...], **arguments: object) -> None:
        prepared = []
        if cites:
            # Every command imports this module, but few cite.
            from radar_hooks.faces.cli.shared import calls
            from radar_hooks.knowledge.sources import pin

            prepared = pin.prepare(calls.context(), cites)
        command(cites=prepared, **arguments)

    option = click.option(
        "--cite",
        "cites",
        multiple=True,
        metavar="[ID=]REF",
        help="A source: a note, note.md#Heading, file.py:10-20, a commit or a URL. "
        "[^ID] ties one statement to it.",
    )
    return option(with_sources)


# The command gets no argument for it, since `calls.perform` acts on it.
allow_secret = click.option(
    "--allow-secret",
    is_flag=True,
    expose_value=False,
    callback=_remember_flag,
    help="Write text that looks like a key or password.",
)
git_sync = click.option(
    "--git-sync/--no-git-sync",
    "by_git",
    default=None,
    help="Commit our writes, and pull and push the vault. Default: no, or as last time.",
)
dry_run = click.option("--dry-run", is_flag=True, help="Say what would be done.")


def hosts(command: F) -> F:
    from radar_hooks.hosts import NAMES

    option = click.option(
        "--host",
        "hosts",
        multiple=True,
        type=click.Choice(NAMES),
        help="An agent client; may be repeated.",
    )
    return option(command)
