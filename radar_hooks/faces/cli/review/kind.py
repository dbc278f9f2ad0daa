import click

from radar_hooks.faces.cli.shared import calls, output
from radar_hooks.knowledge.notes.checks import KINDS
from radar_hooks.knowledge.notes.kind import without_kind
from radar_hooks.knowledge.notes.set_key import set_key


@click.command("kind")
@click.argument("kind", required=False, type=click.Choice(KINDS))
@click.argument("notes", nargs=-1)
def command(kind: str | None, notes: tuple[str, ...]) -> None:
    """Set the kind of existing notes. Alone, list the notes that have none.

    Example: radar-hooks kind durable principles/backups principles/naming
    """
    if kind and not notes:
        raise click.UsageError("Name at least one note.")
    if not kind:
        result = calls.look(without_kind)
        output.report(result, result["notes"] or ["Every note has a kind."])
        return
    paths = []
    for note in notes:
        written = calls.perform(set_key, note=note, key="kind", value=kind)
        paths.append(written["path"])
    output.report({"notes": paths}, [f"{path} is {kind}" for path in paths])
