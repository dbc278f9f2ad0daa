import contextlib

import click

from radar_hooks.core.errors import RadarError
from radar_hooks.faces.cli.shared import calls
from radar_hooks.faces.service import tokens
from radar_hooks.knowledge.catalog import index
from radar_hooks.vault import identity, marker


@click.command("serve")
@click.option(
    "--bind", "address", default="127.0.0.1", show_default=True, help="The address to listen on."
)
@click.option(
    "--port",
    type=click.IntRange(1, 65535),
    default=8471,
    show_default=True,
    help="The port to listen on.",
)
@click.option(
    "--allow-host",
    "hosts",
    multiple=True,
    metavar="NAME",
    help="A name by which others call the service.",
)
@click.option(
    "--rate",
    type=click.IntRange(1),
    default=50,
    show_default=True,
    help="Requests a second per token.",
)
@click.option("--janitor", is_flag=True, help="Also run the janitor every five minutes.")
def command(address: str, port: int, hosts: tuple[str, ...], rate: int, janitor: bool) -> None:
    """Be the single writer for other machines, over HTTP.

    Example: radar-hooks serve --allow-host notes.example.org --janitor
    """
    from radar_hooks.faces.service import app  # too slow an import for `radar-hooks --help`

    if calls.context().is_read_only:
        raise marker.read_only(calls.context().root)
    calls.look(index.index)
    with contextlib.suppress(RadarError):  # /health reports a vault that cannot be written
        calls.look(identity.give_id)
    message = f"Serving {calls.context().root} on http://{address}:{port}."
    if not tokens.machines():
        message += " Nobody has a token yet: `radar-hooks token add NAME`."
    click.echo(message, err=True)
    app.serve(calls.context(), address, port, hosts, rate, janitor)
