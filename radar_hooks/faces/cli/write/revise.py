import click

from radar_hooks.core.fastjson import Json
from radar_hooks.faces.cli.shared import calls, options, output, stdin
from radar_hooks.knowledge.notes.revise import revise


@click.command("revise")
@click.argument("note")
@click.option(
    "--expect-sha", required=True, metavar="SHA", help="The note's SHA-256 as you last read it."
)
@options.cite
@options.allow_secret
def command(note: str, expect_sha: str, cites: list[Json]) -> None:
    """Replace the body of a project page, topic summary, finding or draft with stdin.

    Example: radar-hooks revise projects/backup --expect-sha 3fa9c0de11b2 < new.md
    """
    body = stdin.read("text")
    result = calls.perform(revise, note=note, text=body, expect_sha=expect_sha, cites=cites)
    output.report_write(result, "Revised")
