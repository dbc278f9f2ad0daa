import click

from radar_hooks.faces.cli.shared import calls, output
from radar_hooks.knowledge.notes import mute


@click.command("mute")
@click.argument("note", required=False)
@click.option("--undo", is_flag=True, help="Let the hook show the note again, as `unmute` does.")
def command(note: str | None, undo: bool) -> None:
    """Keep a note out of the prompt hook, or list the muted notes.

    It holds on every machine of the vault. The note is not changed, and `search` still finds it.

    Example: radar-hooks mute journal/2025.md
    """
    if note is None:
        if undo:
            raise click.UsageError("Name the note to unmute.")
        listed = calls.look(mute.muted_notes)
        output.report(listed, listed["muted"] or ["No note is muted."])
    elif undo:
        report(calls.perform(mute.unmute, note=note))
    else:
        report(calls.perform(mute.mute, note=note))


def report(result: mute.Muting) -> None:
    path = result["path"]
    if result["muted"] and result["changed"]:
        line = f"Muted {path} on every machine. `radar-hooks unmute` undoes it."
    elif result["muted"]:
        line = f"{path} is muted already."
    elif result["changed"]:
        line = f"Unmuted {path}."
    else:
        line = f"{path} is not muted."
    output.report(result, [line])
