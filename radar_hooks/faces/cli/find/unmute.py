import click

from radar_hooks.faces.cli.find.mute import report
from radar_hooks.faces.cli.shared import calls
from radar_hooks.knowledge.notes.mute import unmute


@click.command("unmute")
@click.argument("note")
def command(note: str) -> None:
    """Let the prompt hook show a muted note again.

    Example: radar-hooks unmute journal/2025.md
    """
    report(calls.perform(unmute, note=note))
