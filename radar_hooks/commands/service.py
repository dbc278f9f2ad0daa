"""The write service, and how a machine logs in to it."""

import contextlib
import sys
from urllib.parse import urlsplit

import click

from radar_hooks.base import config, local
from radar_hooks.base.errors import BadConfig, RadarError, Refused, Unreachable
from radar_hooks.catalog import index
from radar_hooks.commands import output
from radar_hooks.operations import routing, service_client
from radar_hooks.service import tokens
from radar_hooks.vault import identity


@click.command()
@click.option(
    "--bind", "address", default="127.0.0.1", show_default=True, help="The address to listen on."
)
@click.option("--port", type=click.IntRange(1, 65535), default=8471, show_default=True)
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
def serve(address: str, port: int, hosts: tuple[str, ...], rate: int, janitor: bool) -> None:
    """Be the single writer for other machines, over HTTP.

    Example: radar-hooks serve --allow-host notes.example.org --janitor
    """
    from radar_hooks.service import app

    settings = config.load()
    output.look(index.index)
    with contextlib.suppress(RadarError):  # /health reports a vault that cannot be written
        output.look(identity.give_id)
    advice = "" if tokens.machines() else " Nobody has a token yet: `radar-hooks token add NAME`."
    click.echo(f"Serving {settings['vault']} on http://{address}:{port}.{advice}", err=True)
    app.serve(settings, address, port, hosts, rate, janitor)


@click.group()
def token() -> None:
    """On the serving machine: add, list or revoke machines' tokens.

    Example: radar-hooks token add laptop
    """


@token.command("add")
@click.argument("machine")
@output.json_option
def add_token(machine: str) -> None:
    """Print a new token. Only its hash is kept.

    Example: radar-hooks token add laptop
    """
    issued = tokens.issue(machine)
    output.report({"machine": machine, "token": issued}, [issued])


@token.command("list")
@output.json_option
def list_tokens() -> None:
    """List the machines that have a token.

    Example: radar-hooks token list
    """
    output.report({"machines": tokens.machines()}, tokens.machines() or ["No machine has a token."])


@token.command("revoke")
@click.argument("machine")
@output.json_option
def revoke_token(machine: str) -> None:
    """Shut a machine out, at once.

    Example: radar-hooks token revoke laptop
    """
    tokens.revoke(machine)
    output.report({"machine": machine}, [f"Revoked the token of {machine}."])


@click.command()
@click.argument("url")
@output.json_option
def login(url: str) -> None:
    """Send this machine's writes through a service. The token comes on stdin.

    Example: radar-hooks login https://notes.example.org
    """
    url = service_client.checked_url(url)
    given = (
        click.prompt("Token", hide_input=True) if sys.stdin.isatty() else output.read_stdin("token")
    ).strip()
    if not given.isascii() or not given.isprintable() or not given:
        raise Refused(
            "that is no token", "Make one on the serving machine with `radar-hooks token add NAME`."
        )
    machine = service_client.call(url, "/whoami", None, given, 10)["machine"]
    binding = _compare_vaults(url, given)
    local.write_bytes(service_client.token_path(), given.encode(), durable=True)
    routing.forget()
    if binding:
        routing.bind(binding)
    config.save({**config.stored(), "service": url, "machine": machine})
    if url.startswith("http:") and urlsplit(url).hostname not in ("localhost", "127.0.0.1", "::1"):
        click.echo(
            "Warning: without https, the token and the notes cross the network in the clear.",
            err=True,
        )
    output.report({"service": url, "machine": machine}, [f"Logged in to {url} as {machine}."])


def _compare_vaults(url: str, token: str) -> routing.Binding | None:
    """Refuse a service that holds another vault. If that cannot be told yet, the first write does."""
    try:
        settings = config.load()
    except BadConfig:
        return None
    root = settings["vault"]
    held = routing.ask(url, token, settings)
    try:
        same = routing.holds(root, held)
    except Unreachable as error:
        if not config.stored().get("vault"):  # a machine without a mount has no other vault to mean
            return routing.Binding(url, root, held, None)
        click.echo(
            f"Warning: writes wait until the two vaults can be compared: {error.message}", err=True
        )
        return None
    if not same:
        fix = f"Run `radar-hooks install --vault FOLDER` with its vault first. {routing.SYNCED_COPY_FIX}"
        raise Refused(f"cannot log in: the service at {url} holds another vault than {root}", fix)
    return routing.Binding(url, root, held, routing.id_in_folder(root))


@click.command()
@output.json_option
def logout() -> None:
    """Write through the folder again.

    Example: radar-hooks logout
    """
    config.save({**config.stored(), "service": ""})
    local.remove(service_client.token_path())
    routing.forget()
    output.report({"service": ""}, ["Writes go through the folder."])
