import click

from radar_hooks.core.settings import config
from radar_hooks.core.store import local
from radar_hooks.faces.cli.shared import options, output
from radar_hooks.operations.delivery import routing, service_client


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
