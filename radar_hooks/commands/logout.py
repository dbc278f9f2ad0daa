import click

from radar_hooks.base import config, local
from radar_hooks.commands.shared import options, output
from radar_hooks.operations import routing, service_client


@click.command("logout")
@options.as_json
def command() -> None:
    """Write through the folder again.

    Example: radar-hooks logout
    """
    config.save({**config.stored(), "service": ""})
    local.remove(service_client.token_path())
    routing.forget()
    output.report({"service": ""}, ["Writes go through the folder."])
