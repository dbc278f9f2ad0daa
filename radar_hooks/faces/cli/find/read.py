import click

from radar_hooks.core import text
from radar_hooks.faces.cli.shared import calls, output
from radar_hooks.knowledge.notes.read import read


@click.command("read")
@click.argument("note")
def command(note: str) -> None:
    """Print a note, and its triggers on stderr. --json adds the SHA-256 for `revise`.

    Example: radar-hooks read nas-export --json
    """
    result = calls.look(read, note)
    if output.wants_json():
        output.report(result, [])
    else:
        click.echo(result["text"], nl=False)
        if result["when"]:
            label = "Triggers, guessed from the text" if result["when_guessed"] else "Triggers"
            click.echo(text.printable(f"{label}: {'; '.join(result['when'])}"), err=True)
