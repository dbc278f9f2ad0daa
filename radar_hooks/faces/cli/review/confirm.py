from collections.abc import Mapping

import click

from radar_hooks.faces.cli.shared import calls, options, output
from radar_hooks.handover.projects import publish, statements
from radar_hooks.knowledge.review.confirm import confirm


@click.command("confirm")
@click.argument("target", metavar="NOTE|ID")
@options.as_json
def command(target: str) -> None:
    """Vouch for a note, or for something that has an id. People only.

    Example: radar-hooks confirm nas-export
    """
    result: Mapping[str, object]
    if statements.ID.fullmatch(target):
        result = calls.perform(publish.confirm, target=target)
    else:
        result = calls.perform(confirm, target=target)
    output.report(result, [f"Confirmed {result.get('id') or result.get('path')}."])
