import json
from typing import BinaryIO

import click

from radar_hooks.core import text
from radar_hooks.core.errors import Refused
from radar_hooks.faces.cli.shared import calls, output
from radar_hooks.knowledge.upkeep import filing, inbox


@click.command("inbox")
@click.option(
    "-n",
    "limit",
    type=click.IntRange(1),
    default=50,
    show_default=True,
    help="How many notes, oldest first.",
)
@click.option("--page", type=click.IntRange(1), default=1, help="Which page of that many notes.")
@click.option(
    "--propose",
    type=click.File("rb"),
    metavar="FILE",
    help='Propose folders, from JSON such as {"inbox/nas.md": "infra"}. - reads stdin.',
)
def command(limit: int, page: int, propose: BinaryIO | None) -> None:
    """Suggest a folder for each note in the inbox.

    --propose moves nothing: a person accepts or changes the folders at the desk.

    Example: radar-hooks inbox -n 10
    """
    if propose:
        _propose(propose.read())
        return
    result = calls.look(inbox.suggestions, limit, page)
    lines = []
    for note in result["notes"]:
        lines.append(note["path"])
        if note["proposed"]:
            lines.append(f"  proposed: {note['proposed']}")
        for suggestion in note["folders"]:
            lines.append(f"  {suggestion['folder']}/ (like {', '.join(suggestion['like'])})")
        if not note["folders"]:
            lines.append("  no similar note is filed yet")
    waiting = text.count(result["inbox"], "note")
    lines.append(f"{waiting} in the inbox. File one with `radar-hooks move`.")
    if page < result["pages"]:
        lines.append(f"This is page {page} of {result['pages']}. See the next with --page.")
    output.report(result, lines)


def _propose(data: bytes) -> None:
    fix = 'Give JSON such as {"inbox/nas.md": "infra"}.'
    try:
        folders = json.loads(data)
    except ValueError as error:
        raise Refused(f"cannot read the proposal: {error}", fix) from error
    if not isinstance(folders, dict) or not all(isinstance(one, str) for one in folders.values()):
        raise Refused("the proposal does not give a folder for each note", fix)
    folders = calls.choose_vault({"folders": folders})["folders"]
    result = calls.perform(filing.propose_filing, list(folders), list(folders.values()))
    lines = []
    if result["proposed"]:
        notes = text.count(result["proposed"], "note")
        lines.append(f"Proposed a folder for {notes}. A person files them in `radar-hooks desk`.")
    if result["withdrawn"]:
        lines.append(f"Withdrew {text.count(result['withdrawn'], 'proposal')}.")
    output.report(result, lines)
