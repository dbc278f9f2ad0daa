import click

from radar_hooks.faces.cli.shared import calls, options, output
from radar_hooks.knowledge.notes.read import read


@click.command("read")
@click.argument("note")
@options.as_json
def command(note: str) -> None:
    """Print a note. With --json, also the SHA-256 that `revise` asks for.

    Example: radar-hooks read nas-export --json
    """
    result = calls.look(read, note)
    if output.wants_json():
        output.report(result, [])
    else:
        click.echo(result["text"], nl=False)
