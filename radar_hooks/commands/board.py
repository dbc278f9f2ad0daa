import os
import select
import stat
import sys

import click

from radar_hooks.base import config, text
from radar_hooks.board import overview
from radar_hooks.commands import options, output
from radar_hooks.commands.output import Json
from radar_hooks.projects import registry

_id_argument = click.argument("name", metavar="ID")
_take_over_option = click.option(
    "--take-over", is_flag=True, help="Although someone else has claimed it."
)
_DONE_SHOWN = 5
_PIPE_SECONDS = 10


@click.group()
def board() -> None:
    """Hand work over between machines: add, list, claim, release, move, done.

    Example: radar-hooks board list
    """


def _act(verb: str, allow_secret: bool = False, **arguments: object) -> None:
    result = options.perform(f"board_{verb}", allow_secret, **arguments)
    output.report(result, [f"{result['lane']}: {_line(result)}"])
    options.warn(result)


def _line(card: Json) -> str:
    notes = [f"for {card['for']}"] if card["for"] else []
    if card["claimed_by"] and not card["done"]:
        notes.append(
            f"{'OLD claim' if card['old_claim'] else 'claimed'} by {card['claimed_by']} {card['claimed_at'] or ''}"
        )
    return f"{card['id']} {card['title']}" + (f" ({', '.join(notes).strip()})" if notes else "")


@board.command()
@click.argument("title")
@click.option("--finding", required=True, help="What is known so far.")
@click.option("--done-when", required=True, help="How to tell that it is done.")
@click.option(
    "--for", "machine", default="", metavar="MACHINE", help="The machine it is meant for."
)
@click.option("--project", default="", help="Default: the registered project around this folder.")
@options.secret_option
@output.json_option
def add(
    title: str, finding: str, done_when: str, machine: str, project: str, allow_secret: bool
) -> None:
    """Leave a card.

    Example: radar-hooks board add "Repair the mount" --finding "fstab is old" --done-when "backup runs" --for nas
    """
    here = registry.around(config.load(), os.getcwd())
    project = project or (here["name"] if here else "")
    _act(
        "add",
        allow_secret,
        title=title,
        finding=finding,
        done_when=done_when,
        machine=machine,
        project=project,
    )


@board.command("list")
@output.json_option
def list_command() -> None:
    """Show the lanes and their cards.

    Example: radar-hooks board list
    """
    result = output.look(overview.cards)
    if sys.stdout.isatty() and result["cards"] and not output.wants_json():
        _draw(result)
        lines = []
    else:
        lines = [
            line
            for card in result["cards"]
            for line in (f"{card['lane']}: {_line(card)}", *_details(card))
        ]
    problems = [f"Problem: {problem}" for problem in result["problems"]]
    output.report(result, (lines if result["cards"] else ["The board has no cards."]) + problems)


def _details(card: Json) -> list[str]:
    keys = ("result",) if card["done"] else ("finding", "done_when")
    return [f"  {key.replace('_', ' ')}: {card[key]}" for key in keys if card[key]]


def _draw(result: Json) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table, cells = Table(expand=True), []
    by_lane: dict[str, list[Json]] = {lane: [] for lane in result["lanes"]}
    for card in result["cards"]:
        by_lane[card["lane"]].append(card)
    for lane, cards in by_lane.items():
        table.add_column(Text(text.printable(f"{lane} ({len(cards)})")), ratio=2 if cards else 1)
        cell = Text()
        for card in cards[-_DONE_SHOWN:] if all(card["done"] for card in cards) else cards:
            cell.append(
                text.printable(_line(card)) + "\n",
                style="bold red" if card["old_claim"] else "bold",
            )
            cell.append(
                "".join(text.printable(line) + "\n" for line in _details(card)) + "\n", style="dim"
            )
        cells.append(cell)
    table.add_row(*cells)
    Console().print(table)


@board.command()
@_id_argument
@_take_over_option
@click.option("--any-machine", is_flag=True, help="Although it is meant for another machine.")
@output.json_option
def claim(name: str, take_over: bool, any_machine: bool) -> None:
    """Move a card and sign it, before any work starts.

    Example: radar-hooks board claim 3fa9c0
    """
    _act("claim", id=name, take_over=take_over, any_machine=any_machine)


@board.command()
@_id_argument
@_take_over_option
@output.json_option
def release(name: str, take_over: bool) -> None:
    """Give a claimed card back.

    Example: radar-hooks board release 3fa9c0
    """
    _act("release", id=name, take_over=take_over)


@board.command()
@_id_argument
@click.argument("lane")
@_take_over_option
@output.json_option
def move(name: str, lane: str, take_over: bool) -> None:
    """Move a card to another lane.

    Example: radar-hooks board move 3fa9c0 "Waiting On"
    """
    _act("move", id=name, lane=lane, take_over=take_over)


@board.command()
@_id_argument
@click.option("--result", default="", help="What came of it. It may also be piped in.")
@click.option(
    "--stdin",
    "from_stdin",
    is_flag=True,
    help="Wait for the result on stdin, however long it takes.",
)
@_take_over_option
@options.secret_option
@output.json_option
def done(name: str, result: str, from_stdin: bool, take_over: bool, allow_secret: bool) -> None:
    """Finish a card, and record the result.

    Example: radar-hooks board done 3fa9c0 --result "Mounted by UUID now"
    """
    if not result and (from_stdin or _result_arrives(name)):
        result = output.read_stdin("result")
    _act("done", allow_secret, id=name, result=result, take_over=take_over)


def _result_arrives(name: str) -> bool:
    """The result is optional, so a stdin that merely stands open is not waited for without end."""
    if sys.stdin is None or sys.stdin.isatty():
        return False
    mode = os.fstat(sys.stdin.fileno()).st_mode
    if stat.S_ISREG(mode):
        return True
    if stat.S_ISCHR(mode):  # the null device
        return False
    # A shell's `|` is a pipe, while hosts often leave a socket open. Windows cannot wait for either.
    seconds = _PIPE_SECONDS if stat.S_ISFIFO(mode) else 0.2
    if sys.platform != "win32" and select.select([sys.stdin], [], [], seconds)[0]:
        return True
    hint = f"no result was read from stdin. To record one, run `board done {name}` again with --result or --stdin."
    options.warn({"warnings": [hint]})
    return False
