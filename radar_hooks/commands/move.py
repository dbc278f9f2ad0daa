import click

from radar_hooks.commands.shared import options, output
from radar_hooks.commands.shared.session import Session
from radar_hooks.notes.move import move


@click.command("move")
@click.argument("note")
@click.argument("destination", metavar="DEST")
@options.as_json
def command(note: str, destination: str) -> None:
    """File one note, and list the links that this breaks.

    DEST is a folder, or a path that ends in .md. No other note is rewritten.

    Example: radar-hooks move inbox/nas-export-3fa9c0.md infra/nas-export.md
    """
    result = Session().perform(move, note=note, destination=destination)
    broken = [
        f"This breaks the link to {link['link']} in {link['path']}:{link['line']}"
        for link in result["broken_links"]
    ]
    output.report_write(result, "Moved to", broken)
