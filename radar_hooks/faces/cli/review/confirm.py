from collections.abc import Mapping

import click

from radar_hooks.faces.cli.shared import options, output
from radar_hooks.faces.cli.shared.session import Session
from radar_hooks.handover.projects import publish, statements
from radar_hooks.knowledge.review.confirm import confirm


@click.command("confirm")
@click.argument("target", metavar="NOTE|ID")
@options.as_json
def command(target: str) -> None:
    """Vouch for a note, or for something that has an id. People only.

    Example: radar-hooks confirm nas-export
    """
    session = Session()
    result: Mapping[str, object]
    if statements.ID.fullmatch(target):
        result = session.perform(publish.confirm, target=target)
    else:
        result = session.perform(confirm, target=target)
    output.report(result, [f"Confirmed {result.get('id') or result.get('path')}."])
