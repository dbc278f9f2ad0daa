from collections.abc import Mapping

import click

from radar_hooks.faces.cli.shared import calls, output
from radar_hooks.handover.projects import confirm as of_statement
from radar_hooks.handover.projects import statements
from radar_hooks.knowledge.review import confirm as of_note


@click.command("confirm")
@click.argument("target", metavar="NOTE|ID")
@click.option("--undo", is_flag=True, help="Take the confirmation back.")
def command(target: str, undo: bool) -> None:
    """Vouch for a note, or for something that has an id. People only.

    Example: radar-hooks confirm nas-export
    """
    result: Mapping[str, object]
    is_statement = statements.ID.fullmatch(target)
    if is_statement and undo:
        result = calls.perform(of_statement.take_back, target=target)
    elif is_statement:
        result = calls.perform(of_statement.confirm, target=target)
    elif undo:
        result = calls.perform(of_note.take_back, target=target)
    else:
        result = calls.perform(of_note.confirm, target=target)
    done = "Took back the confirmation of" if undo else "Confirmed"
    output.report(result, [f"{done} {result.get('id') or result.get('path')}."])
