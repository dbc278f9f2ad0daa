import os
import select
import stat
import sys

import click

from radar_hooks.faces.cli.shared import calls, columns, options, output, stdin
from radar_hooks.faces.cli.shared.columns import Column, Paragraph
from radar_hooks.handover.board import overview
from radar_hooks.handover.board.add import add
from radar_hooks.handover.board.claim import claim
from radar_hooks.handover.board.done import done
from radar_hooks.handover.board.draft import CardWritten
from radar_hooks.handover.board.move import move
from radar_hooks.handover.board.note import note
from radar_hooks.handover.board.overview import BoardView, CardView
from radar_hooks.handover.board.release import release
from radar_hooks.operations import note_project

_id_argument = click.argument("name", metavar="ID")
_take_over_option = click.option(
    "--take-over", is_flag=True, help="Although someone else has claimed it."
)
_version_option = click.option(
    "--expect-version",
    default="",
    metavar="VERSION",
    help="Only if the card still has this version, which `board list --json` shows.",
)
_DONE_SHOWN = 5
_PIPE_SECONDS = 10.0
_SOCKET_SECONDS = 0.2


@click.group("board")
def command() -> None:
    """Hand work over between machines: add, list, claim, note, release, move, done.

    Example: radar-hooks board list
    """


@command.command("add")
@click.argument("title")
@click.option("--finding", required=True, help="What is known so far.")
@click.option("--done-when", required=True, help="How to tell that it is done.")
@click.option(
    "--for", "machine", default="", metavar="MACHINE", help="The machine it is meant for."
)
@click.option(
    "--project",
    default="",
    help="Default: the project around this folder. `none` is for all projects.",
)
@options.allow_secret
def add_card(title: str, finding: str, done_when: str, machine: str, project: str) -> None:
    """Leave a card.

    Example: radar-hooks board add "Repair the mount" --finding "fstab is old" \
--done-when "backup runs" --for nas
    """
    project = note_project.for_card(calls.context(), project)
    card = calls.perform(
        add, title=title, finding=finding, done_when=done_when, machine=machine, project=project
    )
    _report(card)


@command.command("list")
def list_cards() -> None:
    """Show the lanes and their cards.

    Example: radar-hooks board list
    """
    board = calls.look(overview.cards)
    lines = []
    if not board["cards"]:
        lines.append("The board has no cards.")
    elif sys.stdout.isatty() and not output.wants_json():
        columns.show(_lanes(board))
    else:
        for card in board["cards"]:
            lines += [f"{card['lane']}: {_headline(card)}", *_details(card)]
    lines += [f"Problem: {problem}" for problem in board["problems"]]
    output.report(board, lines)


@command.command("claim")
@_id_argument
@_take_over_option
@click.option("--any-machine", is_flag=True, help="Although it is meant for another machine.")
def claim_card(name: str, take_over: bool, any_machine: bool) -> None:
    """Move a card and sign it, before any work starts.

    Example: radar-hooks board claim 3fa9c0
    """
    _report(calls.perform(claim, id=name, take_over=take_over, any_machine=any_machine))


@command.command("note")
@_id_argument
@click.argument("text")
@options.allow_secret
def note_card(name: str, text: str) -> None:
    """Add a dated progress note to a card.

    Example: radar-hooks board note 3fa9c0 "The disk mounts, but only by hand"
    """
    _report(calls.perform(note, id=name, text=text))


@command.command("release")
@_id_argument
@_take_over_option
@_version_option
def release_card(name: str, take_over: bool, expect_version: str) -> None:
    """Give a claimed card back.

    Example: radar-hooks board release 3fa9c0
    """
    _report(calls.perform(release, id=name, take_over=take_over, expect_version=expect_version))


@command.command("move")
@_id_argument
@click.argument("lane")
@_take_over_option
@_version_option
def move_card(name: str, lane: str, take_over: bool, expect_version: str) -> None:
    """Move a card to another lane.

    Example: radar-hooks board move 3fa9c0 "Waiting On"
    """
    card = calls.perform(
        move, id=name, lane=lane, take_over=take_over, expect_version=expect_version
    )
    _report(card)


@command.command("done")
@_id_argument
@click.option("--result", default="", help="What came of it. It may also be piped in.")
@click.option(
    "--stdin",
    "from_stdin",
    is_flag=True,
    help="Wait for the result on stdin, however long it takes.",
)
@_take_over_option
@_version_option
@options.allow_secret
def finish_card(
    name: str,
    result: str,
    from_stdin: bool,
    take_over: bool,
    expect_version: str,
) -> None:
    """Finish a card, and record the result.

    Example: radar-hooks board done 3fa9c0 --result "Mounted by UUID now"
    """
    if not result and (from_stdin or _result_arrives(name)):
        result = stdin.read("result")
    card = calls.perform(
        done, id=name, result=result, take_over=take_over, expect_version=expect_version
    )
    _report(card)


def _result_arrives(name: str) -> bool:
    """The result is optional, so a stdin that merely stands open is not waited for without end."""
    if sys.stdin is None or sys.stdin.isatty():
        return False
    mode = os.fstat(sys.stdin.fileno()).st_mode
    if stat.S_ISREG(mode):
        return True
    if stat.S_ISCHR(mode):  # the null device
        return False
    # A shell's `|` is a pipe, while hosts often leave a socket open. Windows can wait for neither.
    seconds = _SOCKET_SECONDS
    if stat.S_ISFIFO(mode):
        seconds = _PIPE_SECONDS
    if sys.platform != "win32":
        readable, _, _ = select.select([sys.stdin], [], [], seconds)
        if readable:
            return True
    output.warn(
        "no result was read from stdin. "
        f"To record one, run `board done {name}` again with --result or --stdin."
    )
    return False


def _report(card: CardWritten) -> None:
    output.report(card, [f"{card['lane']}: {_headline(card)}"])


def _headline(card: CardView) -> str:
    remarks = []
    if card["for"]:
        remarks.append(f"for {card['for']}")
    if card["claimed_by"] and not card["done"]:
        state = "claimed"
        if card["old_claim"]:
            state = "OLD claim"
        remarks.append(f"{state} by {card['claimed_by']} {card['claimed_at'] or ''}".strip())
    headline = f"{card['id']} {card['title']}"
    if remarks:
        headline += f" ({', '.join(remarks)})"
    return headline


def _details(card: CardView) -> list[str]:
    if card["done"]:
        details = {"result": card["result"]}
    else:
        details = {"finding": card["finding"], "done when": card["done_when"]}
    lines = [f"  {label}: {value}" for label, value in details.items() if value]
    for progress in card["notes"]:
        lines.append(f"  {overview.note_label(progress)}: {progress['text']}")
    return lines


def _lanes(board: BoardView) -> list[Column]:
    lanes = []
    for lane in dict.fromkeys(board["lanes"]):  # two lanes may have one name
        cards = [card for card in board["cards"] if card["lane"] == lane]
        heading = [f"{lane} ({len(cards)})"]
        if not cards:
            lanes.append(Column(heading, []))
            continue
        if all(card["done"] for card in cards):
            cards = cards[-_DONE_SHOWN:]
        body = []
        for card in cards:
            body += _paragraphs(card)
        lanes.append(Column(heading, body, share=2))
    return lanes


def _paragraphs(card: CardView) -> list[Paragraph]:
    colour = None
    if card["old_claim"]:
        colour = "red"
    details = [Paragraph(line, dim=True) for line in _details(card)]
    return [Paragraph(_headline(card), bold=True, colour=colour), *details, Paragraph("")]
