import shlex

import click

from radar_hooks.faces.cli.shared import calls, output
from radar_hooks.knowledge.review.recite import recite
from radar_hooks.knowledge.sources import pin


@click.command("recite")
@click.argument("note")
@click.argument("source")
@click.option("--to", default="", metavar="REF", help="The new source, as --cite takes it.")
@click.option("--drop", is_flag=True, help="Remove the source.")
def command(note: str, source: str, to: str, drop: bool) -> None:
    """Replace or drop one source of a note. SOURCE is its id, or its name in `stale`.

    Example: radar-hooks recite login-limit limit --to src/auth.py:10-20
    """
    if drop == bool(to):
        raise click.UsageError("Give either --to REF or --drop.")
    cites = [] if drop else pin.prepare(calls.context(), [to])
    result = calls.perform(recite, note=note, source=source, cites=cites)
    path = shlex.quote(result["path"])
    lines = [f"{'Dropped' if drop else 'Replaced'} the source {source} of {result['path']}."]
    if result["differs"]:
        lines.append(f"Its text is not what was cited. Read it, then `radar-hooks recheck {path}`.")
    lines.append(f"`radar-hooks restore {path} {result['before']}` takes it back.")
    output.report(result, lines)
