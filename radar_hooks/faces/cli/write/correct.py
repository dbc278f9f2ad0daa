import click

from radar_hooks.faces.cli.shared import calls, options, output
from radar_hooks.knowledge.notes.correct import correct


@click.command("correct")
@click.argument("note")
@click.option("--reason", required=True, help="What is wrong, and what is right instead.")
@click.option("--see", default="", metavar="NOTE", help="The note that is valid now.")
@click.option("--measured", default="", help="What was measured.")
@click.option("--heading", default="", help="Correct only the section with this heading.")
@options.allow_secret
def command(note: str, reason: str, see: str, measured: str, heading: str) -> None:
    """Put a dated notice on a note or section that is no longer right. Its text stays.

    Example: radar-hooks correct nas-export --reason "It is NFS 4.2 now" --measured "nfsstat -m"
    """
    result = calls.perform(correct, note, reason, see, measured, heading)
    others = [
        f"Check {one['path']} too: it also names {one['place']}"
        for one in result.get("also_named_in", [])
    ]
    output.report_write(result, "Corrected", others)
