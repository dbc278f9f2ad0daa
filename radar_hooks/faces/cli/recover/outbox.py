import click

from radar_hooks.core.errors import NotWritten
from radar_hooks.faces.cli.shared import calls, output
from radar_hooks.operations import maintenance


@click.command("outbox")
def command() -> None:
    """Deliver the text that could not be written earlier.

    Example: radar-hooks outbox
    """
    result = maintenance.empty_outbox(calls.context())
    lines = [f"Delivered to {path}" for path in result["delivered"]]
    lines += [f"Still waiting: {waiting}" for waiting in result["waiting"]]
    output.report(result, lines or ["The outbox is empty."])
    output.warn_now(result)
    if result["waiting"]:
        click.get_current_context().exit(NotWritten.code)
