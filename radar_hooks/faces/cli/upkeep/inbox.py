import click

from radar_hooks.core import text
from radar_hooks.faces.cli.shared import calls, options, output
from radar_hooks.knowledge.upkeep import inbox


@click.command("inbox")
@click.option(
    "-n",
    "limit",
    type=click.IntRange(1),
    default=50,
    show_default=True,
    help="How many notes, oldest first.",
)
@options.as_json
def command(limit: int) -> None:
    """Suggest a folder for each note in the inbox.

    Example: radar-hooks inbox -n 10
    """
    result = calls.look(inbox.suggestions, limit)
    lines = []
    for note in result["notes"]:
        lines.append(note["path"])
        for suggestion in note["folders"]:
            lines.append(f"  {suggestion['folder']}/ (like {', '.join(suggestion['like'])})")
        if not note["folders"]:
            lines.append("  no similar note is filed yet")
    waiting = text.count(result["inbox"], "note")
    lines.append(f"{waiting} in the inbox. File one with `radar-hooks move`.")
    output.report(result, lines)
