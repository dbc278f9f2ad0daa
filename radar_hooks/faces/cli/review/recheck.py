import click

from radar_hooks.faces.cli.shared import calls, output
from radar_hooks.knowledge.review.recheck import recheck


@click.command("recheck")
@click.argument("note")
@click.option("--until", default="", metavar="DATE", help="A new stale_after.")
def command(note: str, until: str) -> None:
    """Record that a note still holds: renew it and pin its sources again.

    Example: radar-hooks recheck nas-export
    """
    result = calls.perform(recheck, note=note, until=until)
    output.report_write(result, "Rechecked")
