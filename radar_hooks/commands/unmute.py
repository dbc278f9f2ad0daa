import click

from radar_hooks.commands.mute import report
from radar_hooks.commands.shared import options
from radar_hooks.commands.shared.session import Session
from radar_hooks.notes.mute import unmute


@click.command("unmute")
@click.argument("note")
@options.as_json
def command(note: str) -> None:
    """Let the prompt hook show a muted note again.

    Example: radar-hooks unmute journal/2025.md
    """
    report(Session().perform(unmute, note=note))
