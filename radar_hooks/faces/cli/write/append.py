import click

from radar_hooks.faces.cli.shared import calls, options, output, stdin
from radar_hooks.knowledge.notes.append import append


@click.command("append")
@click.argument("note")
@click.option(
    "--heading", default="", help="Add at the end of this section, which is made if it is missing."
)
@click.option("--id", "key", default="", metavar="KEY", help="The same key twice gives one entry.")
@options.allow_secret
def command(note: str, heading: str, key: str) -> None:
    """Add a dated entry to a note. The text comes on stdin.

    Whoever gets the note gets the entry. For text that must stay in a project, use `add --scope`.

    Example: echo "Remounted after the update" | radar-hooks append nas-export --heading Log
    """
    entry = stdin.read("text")
    result = calls.perform(append, note=note, text=entry, heading=heading, id=key)
    output.report_write(result, "Added to")
