import click

from radar_hooks.core.fastjson import Json
from radar_hooks.faces.cli.shared import calls, options, output, stdin
from radar_hooks.knowledge.notes.add import add
from radar_hooks.knowledge.notes.checks import KINDS
from radar_hooks.operations import note_project
from radar_hooks.vault.scope import PROJECT


@click.command("add")
@click.argument("title")
@click.option(
    "--kind",
    required=True,
    type=click.Choice(KINDS),
    help="dated can go out of date; durable cannot.",
)
@click.option(
    "--type", "type_", default="note", help="note, decision, project, finding, topic, draft, ..."
)
@click.option(
    "--as-of",
    default="",
    metavar="DATE",
    help="When this was observed. Default: the date of the oldest cited note, or today.",
)
@click.option("--topic", "topics", multiple=True, help="May be repeated.")
@click.option(
    "--when",
    multiple=True,
    metavar="TRIGGER",
    help="A command or path that brings the note, or always for a rule. May be repeated.",
)
@click.option(
    "--project",
    default="",
    metavar="NAME",
    help="Or none. Default: the project around this folder, but none for a standing rule.",
)
@click.option(
    "--scope",
    type=click.Choice([PROJECT], case_sensitive=False),
    help="Keep the note from agents in other projects. Text appended to a shared note is shared.",
)
@click.option(
    "--expires", default="", metavar="DATE", help="From then on it is flagged as expired."
)
@options.cite
@options.allow_secret
def command(
    title: str,
    kind: str,
    type_: str,
    as_of: str,
    topics: tuple[str, ...],
    when: tuple[str, ...],
    project: str,
    scope: str | None,
    expires: str,
    cites: list[Json],
) -> None:
    """Write a new note in the inbox. The text comes on stdin.

    Example: echo "NFS 4.1, since SMB lost locks" | radar-hooks add "NAS export" --kind dated
    """
    body = stdin.read("text")
    chosen = note_project.choose(calls.context(), project, body, type_, list(when))
    result = calls.perform(
        add,
        title=title,
        text=body,
        kind=kind,
        type=type_,
        as_of=as_of,
        topics=list(topics),
        cites=cites,
        when=list(when),
        project=chosen.project,
        expires=expires,
        scope=scope or "",
        written_in=chosen.written_in,
    )
    close = result.get("close", [])
    advice = ["; ".join([f"Close to {note['path']}", *note["differs"]]) for note in close]
    queued = {conflict["path"]: conflict["id"] for conflict in result.get("conflicts", [])}
    for path, item_id in queued.items():
        advice.append(f"It seems to contradict {path}, so a person will review that ({item_id}).")
    if any(note["differs"] and note["path"] not in queued for note in close):
        advice.append(
            "If they contradict each other, propose with `radar-hooks supersede` "
            "or `radar-hooks conflict`."
        )
    output.report_write(result, "Wrote", advice)
