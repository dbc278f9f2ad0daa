import click

from radar_hooks.faces.cli.review.stale import statement_line
from radar_hooks.faces.cli.shared import calls, output
from radar_hooks.knowledge.review.stale import uses


@click.command("uses")
@click.argument("note")
def command(note: str) -> None:
    """List what rests on a note, through any number of levels.

    Example: radar-hooks uses nas-export
    """
    result = calls.look(uses, note)
    lines = []
    for row in result["items"]:
        indent = "  " * (row["level"] - 1)
        line = indent + statement_line(row)
        if row["stale"]:
            line += " [stale]"
        lines.append(line)
    output.report(result, lines or [f"Nothing cites {result['path']}."])
