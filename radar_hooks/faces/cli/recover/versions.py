import click

from radar_hooks.core.store import copy_status, kinds
from radar_hooks.faces.cli.shared import calls, output
from radar_hooks.knowledge.notes.past.versions import list_versions, mark_versions_seen
from radar_hooks.vault import choice


@click.command("versions")
@click.argument("note")
def command(note: str) -> None:
    """List a note's earlier versions, newest first.

    Example: radar-hooks versions nas-export
    """
    result = calls.look(list_versions, note)
    if kinds.is_copy(calls.context().named(result["path"])[0].root):
        raise copy_status.refusal("list earlier versions")
    lines = []
    for version in result["versions"]:
        line = f"{version['id']}  {version['saved']}  {version['bytes']:,} bytes"
        if version["rescued"]:
            line += f"  rescued: {version['file']}"
        lines.append(line)
    output.report(result, lines or [f"{result['path']} has no earlier versions."])
    rescued = any(version["rescued"] for version in result["versions"])
    if rescued and calls.context().is_person:
        calls.look(mark_versions_seen, choice.own(calls.context(), result["path"]))
