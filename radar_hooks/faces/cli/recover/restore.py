import click

from radar_hooks.faces.cli.shared import calls, output
from radar_hooks.knowledge.notes.past.restore import restore


@click.command("restore")
@click.argument("note")
@click.argument("version")
def command(note: str, version: str) -> None:
    """Bring back an earlier version. The present one is kept too.

    Example: radar-hooks restore nas-export 3fa9c0de11b2
    """
    result = calls.perform(restore, note=note, version=version)
    output.report_write(result, "Restored")
