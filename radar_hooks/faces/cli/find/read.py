import click

from radar_hooks.faces.cli.shared import options, output
from radar_hooks.faces.cli.shared.session import Session
from radar_hooks.knowledge.notes.read import read


@click.command("read")
@click.argument("note")
@options.as_json
def command(note: str) -> None:
    """Print a note. With --json, also the SHA-256 that `revise` asks for.

    Example: radar-hooks read nas-export --json
    """
    session = Session()
    result = session.look(read, note, session.actor.is_person)
    if output.wants_json():
        output.report(result, [])
    else:
        click.echo(result["text"], nl=False)
