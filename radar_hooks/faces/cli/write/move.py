import click

from radar_hooks.core import text
from radar_hooks.faces.cli.shared import calls, output
from radar_hooks.knowledge.notes.moves.links import BrokenLink
from radar_hooks.knowledge.notes.moves.move import move, move_notes, with_only_note


@click.command("move")
@click.argument("notes", metavar="NOTE...", nargs=-1, required=True)
@click.argument("destination", metavar="DEST")
@click.option("--update-links", is_flag=True, help="Rewrite the links that the move would break.")
def command(notes: tuple[str, ...], destination: str, update_links: bool) -> None:
    """File notes, and list or update the links that this breaks.

    DEST is a folder or, for one note, a path that ends in .md. Without --update-links no other
    note is rewritten. If a move is interrupted, run the same command again.

    Example: radar-hooks move --update-links inbox/nas-export-3fa9c0.md infra/nas-export.md
    """
    if len(notes) == 1 and not update_links:
        moved = calls.perform(move, note=notes[0], destination=destination)
        output.report_write(moved, "Moved to", _broken(moved["broken_links"]))
        return
    result = calls.perform(move_notes, list(notes), [destination] * len(notes), update_links)
    lines = [output.written_line(note, "Moved to") for note in result["moved"]]
    for note in result["updated"]:
        lines.append(f"Updated {text.count(note['links'], 'link')} in {note['path']}")
    lines += output.delivered_lines(result)
    output.report(with_only_note(result), [*lines, *_broken(result["broken_links"])])


def _broken(links: list[BrokenLink]) -> list[str]:
    return [
        f"This breaks the link to {link['link']} in {link['path']}:{link['line']}" for link in links
    ]
