import click

from radar_hooks.faces.cli.shared import options, output
from radar_hooks.faces.cli.shared.session import Session
from radar_hooks.knowledge.notes.set_key import set_key


@click.command("set")
@click.argument("note")
@click.argument("key")
@click.argument("value")
@options.allow_secret
@options.as_json
def command(note: str, key: str, value: str, allow_secret: bool) -> None:
    """Change one header key of a note, and no other byte.

    Example: radar-hooks set projects/backup next_action "test a restore"
    """
    result = Session(allow_secret).perform(set_key, note=note, key=key, value=value)
    output.report_write(result, f"Set {key} in")
