"""Text side by side at a terminal, for the board and for review."""

import os
from dataclasses import dataclass

from radar_hooks.core import text

_NARROWEST = 12  # cells, with the gap


@dataclass(frozen=True)
class Paragraph:
    text: str
    bold: bool = False
    dim: bool = False
    colour: str | None = None


@dataclass(frozen=True)
class Column:
    heading: list[str]
    body: list[Paragraph]
    share: int = 1  # of the width, in proportion to the other columns


def show(columns: list[Column]) -> None:
    """Columns that would be too narrow to read stand below each other."""
    # These are slow imports, and an agent's call has no use for them.
    from rich import box
    from rich.console import Console, Group
    from rich.style import Style
    from rich.table import Table
    from rich.text import Text

    def styled(paragraph: Paragraph) -> Text:
        style = Style(color=paragraph.colour, bold=paragraph.bold, dim=paragraph.dim)
        return Text(text.printable(paragraph.text), style)

    console = Console()
    if os.environ.get("NO_COLOR"):
        console = Console(color_system=None)  # the library would keep bold and dim
    rows = [columns]
    shares = [column.share for column in columns]
    if console.width * min(shares) < _NARROWEST * sum(shares):
        rows = [[column] for column in columns]
    for row in rows:
        table = Table(box=box.MINIMAL, expand=True, show_edge=False, pad_edge=False)
        for column in row:
            heading = Group(*(styled(Paragraph(line, bold=True)) for line in column.heading))
            table.add_column(heading, ratio=column.share, overflow="fold")
        table.add_row(*(Group(*map(styled, column.body)) for column in row))
        console.print(table)
