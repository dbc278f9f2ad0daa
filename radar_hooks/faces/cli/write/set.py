import click

from radar_hooks.faces.cli.shared import calls, options, output
from radar_hooks.knowledge.notes.set_key import set_key


@click.command("set")
@click.argument("note")
@click.argument("key")
@click.argument("value")
@options.allow_secret
def command(note: str, key: str, value: str) -> None:
    """Change one header key of a note, and no other byte.

    Example: radar-hooks set projects/backup next_action "test a restore"
    """
    result = calls.perform(set_key, note=note, key=key, value=value)
    output.report_write(result, f"Set {key} in")
