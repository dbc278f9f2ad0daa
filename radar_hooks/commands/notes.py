"""Commands that add to the vault."""

import click

from radar_hooks.commands import options, output
from radar_hooks.commands.output import Json
from radar_hooks.notes.add import KINDS


@click.command()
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
@click.option("--as-of", default="", metavar="DATE", help="When this was observed. Default: today.")
@click.option("--topic", "topics", multiple=True, help="May be repeated.")
@options.cite_option
@options.secret_option
@output.json_option
def add(
    title: str,
    kind: str,
    type_: str,
    as_of: str,
    topics: tuple[str, ...],
    cites: list[Json],
    allow_secret: bool,
) -> None:
    """Write a new note in the inbox. The text comes on stdin.

    Example: echo "NFS 4.1, since SMB lost locks" | radar-hooks add "NAS export" --kind dated
    """
    fields = {
        "title": title,
        "text": output.read_stdin("text"),
        "kind": kind,
        "type": type_,
        "as_of": as_of,
    }
    result = options.perform("add", allow_secret, **fields, topics=list(topics), cites=cites)
    close = [
        "; ".join([f"Close to {note['path']}", *note["differs"]])
        for note in result.get("close", [])
    ]
    if any(note["differs"] for note in result.get("close", [])):
        close.append(
            "If they contradict each other, propose with `radar-hooks supersede` or `radar-hooks conflict`."
        )
    options.report(result, "Wrote", close)


@click.command()
@click.argument("note")
@click.option(
    "--heading", default="", help="Add at the end of this section, which is made if it is missing."
)
@click.option("--id", "key", default="", metavar="KEY", help="The same key twice gives one entry.")
@options.secret_option
@output.json_option
def append(note: str, heading: str, key: str, allow_secret: bool) -> None:
    """Add a dated entry to a note. The text comes on stdin.

    Example: echo "Remounted after the update" | radar-hooks append nas-export --heading Log
    """
    text = output.read_stdin("text")
    options.report(
        options.perform("append", allow_secret, note=note, text=text, heading=heading, id=key),
        "Added to",
    )


@click.command()
@click.argument("note")
@click.option("--reason", required=True, help="What is wrong, and what is right instead.")
@click.option("--see", default="", metavar="NOTE", help="The note that is valid now.")
@click.option("--measured", default="", help="What was measured.")
@options.secret_option
@output.json_option
def correct(note: str, reason: str, see: str, measured: str, allow_secret: bool) -> None:
    """Put a dated notice on a note that is no longer right. Its text stays.

    Example: radar-hooks correct nas-export --reason "It is NFS 4.2 now" --measured "nfsstat -m"
    """
    result = options.perform(
        "correct", allow_secret, note=note, reason=reason, see=see, measured=measured
    )
    options.report(result, "Corrected")
