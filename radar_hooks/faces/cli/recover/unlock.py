import click

from radar_hooks.core import text
from radar_hooks.faces.cli.shared import calls, output
from radar_hooks.operations import maintenance


@click.command("unlock")
def command() -> None:
    """Clear locks whose holder has died. A write does this by itself.

    Example: radar-hooks unlock
    """
    cleared = calls.look(maintenance.unlock)
    output.report({"cleared": cleared}, [f"Cleared {text.count(cleared, 'stuck lock')}."])
