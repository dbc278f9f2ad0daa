"""Contradictions, and the person's queue."""

import sys

import click

from radar_hooks.base import actor, config, text
from radar_hooks.base.errors import Refused
from radar_hooks.commands import options, output
from radar_hooks.commands.output import Json
from radar_hooks.projects import statements
from radar_hooks.review import queue

_KEYS = {
    "supersede": {"a": "accept", "r": "reject"},
    "conflict": {"1": "keep the left", "2": "keep the right", "r": "no conflict"},
    "due": {"a": "it still holds"},
}


@click.command()
@click.argument("old")
@click.option("--by", required=True, metavar="NEW", help="The note that replaces it.")
@click.option("--reason", required=True)
@options.secret_option
@output.json_option
def supersede(old: str, by: str, reason: str, allow_secret: bool) -> None:
    """Propose that a note replaces an older one. A person decides.

    Example: radar-hooks supersede nas-smb --by nas-export --reason "Switched to NFS"
    """
    result = options.perform("supersede", allow_secret, old=old, by=by, reason=reason)
    output.report(
        result,
        [f"Proposed as {result['id']}. Nothing changes until a person accepts it in `review`."],
    )


@click.command()
@click.argument("a")
@click.argument("b")
@click.option("--reason", required=True)
@options.secret_option
@output.json_option
def conflict(a: str, b: str, reason: str, allow_secret: bool) -> None:
    """Flag two notes that contradict each other, until a person decides.

    Example: radar-hooks conflict nas-smb nas-export --reason "SMB or NFS?"
    """
    result = options.perform("conflict", allow_secret, a=a, b=b, reason=reason)
    output.report(result, [f"Flagged both as conflicted ({result['id']})."])


@click.group(invoke_without_command=True)
@click.option("--list", "only_list", is_flag=True, help="Only list, even at a terminal.")
@output.json_option
@click.pass_context
def review(ctx: click.Context, only_list: bool) -> None:
    """Show proposals, conflicts and what is due. At a terminal, decide each with one key.

    Example: radar-hooks review
    """
    if ctx.invoked_subcommand:
        return
    result = output.look(queue.pending)
    at_terminal = (
        sys.stdin.isatty()
        and sys.stdout.isatty()
        and actor.current(config.load()["machine"]).is_person
    )
    if only_list or output.wants_json() or not at_terminal or not result["items"]:
        return output.report(
            result, list(map(_summary, result["items"])) or ["Nothing awaits review."]
        )
    for number, item in enumerate(result["items"], 1):
        _show(item, f"{number}/{len(result['items'])}")
        if not _ask(item):
            break


def _summary(item: Json) -> str:
    joint = {"supersede": " superseded by ", "conflict": " against ", "due": ""}[item["kind"]]
    return f"{item['id']}  {item['kind']:<9}  {joint.join(item['notes'])}: {item['reason']}"


def _show(item: Json, place: str) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(
        title=Text(text.printable(f"{place}  {_summary(item)}")), expand=True, title_justify="left"
    )
    for path in item["notes"]:
        merits = [
            name.replace("_", " ") for name in ("newer", "better_sourced") if item.get(name) == path
        ]
        table.add_column(
            Text(text.printable(path) + (f"\n{', '.join(merits)}" if merits else "")), ratio=1
        )
    excerpts = output.look(queue.excerpts, item["notes"])
    table.add_row(
        *(Text("\n".join(map(text.printable, excerpt.split("\n")))) for excerpt in excerpts)
    )
    Console().print(table)


def _ask(item: Json) -> bool:
    keys = {**_KEYS[item["kind"]], "s": "skip", "q": "quit"}
    click.echo(", ".join(f"[{key}] {meaning}" for key, meaning in keys.items()) + "? ", nl=False)
    while (key := click.getchar()[:1].lower() or "q") not in keys:
        pass
    click.echo(keys[key])
    if key not in "sq":
        try:
            _decide(item["id"], key != "r", item["notes"][int(key) - 1] if key.isdigit() else "")
        except Refused as error:
            click.echo(error)
    return key != "q"


def _decide(name: str, accept: bool, keep: str = "") -> None:
    result = options.perform("decide", id=name, accept=accept, keep=keep)
    output.report(result, [f"{result['state'].capitalize()}: {', '.join(result['notes'])}"])
    options.warn(result)


@review.command()
@click.argument("name", metavar="ID")
@click.option(
    "--keep", default="", metavar="NOTE", help="For a conflict: the note that supersedes the other."
)
@output.json_option
def accept(name: str, keep: str) -> None:
    """Accept a proposal, settle a conflict, or say that a due note holds. People only.

    Example: radar-hooks review accept 3fa9c0de
    """
    _decide(name, True, keep)


@review.command()
@click.argument("name", metavar="ID")
@output.json_option
def reject(name: str) -> None:
    """Reject a proposal or a conflict, for good. People only.

    Example: radar-hooks review reject 3fa9c0de
    """
    _decide(name, False)


@click.command()
@click.argument("target", metavar="NOTE|ID")
@output.json_option
def confirm(target: str) -> None:
    """Vouch for a note, or for something that has an id. People only.

    Example: radar-hooks confirm nas-export
    """
    result = options.perform(
        "confirm_statement" if statements.ID.fullmatch(target) else "confirm", target=target
    )
    output.report(result, [f"Confirmed {result.get('id') or result['path']}."])
