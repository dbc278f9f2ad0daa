"""Text side by side at a terminal, for the board and for review."""

import itertools
import os
import shutil
import textwrap
import unicodedata
from dataclasses import dataclass

import click

from radar_hooks.core import text

_GAP = " │ "
_NARROWEST = 10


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
    keep_styles = None  # click decides by the stream
    if os.environ.get("NO_COLOR"):
        keep_styles = False
    for line in draw(columns, shutil.get_terminal_size().columns):
        click.echo(line, color=keep_styles)


def draw(columns: list[Column], width: int) -> list[str]:
    """Return the lines. Columns that would be too narrow to read stand below each other."""
    room = width - len(_GAP) * (len(columns) - 1)
    shares = sum(column.share for column in columns)
    widths = [room * column.share // shares for column in columns]
    if len(columns) > 1 and min(widths) < _NARROWEST:
        lines = []
        for column in columns:
            lines += draw([column], width)
        return lines
    headings = []
    for column in columns:
        headings.append([Paragraph(line, bold=True) for line in column.heading])
    rule = "─┼─".join("─" * column_width for column_width in widths)
    bodies = [column.body for column in columns]
    return [*_side_by_side(headings, widths), rule, *_side_by_side(bodies, widths)]


def _side_by_side(cells: list[list[Paragraph]], widths: list[int]) -> list[str]:
    filled = [_fill(cell, width) for cell, width in zip(cells, widths, strict=True)]
    lines = []
    for row in itertools.zip_longest(*filled, fillvalue=""):
        parts = [part or " " * width for part, width in zip(row, widths, strict=True)]
        lines.append(_GAP.join(parts).rstrip())
    return lines


def _fill(cell: list[Paragraph], width: int) -> list[str]:
    lines = []
    for paragraph in cell:
        for line in _wrap(text.printable(paragraph.text), width):
            styled = click.style(line, fg=paragraph.colour, bold=paragraph.bold, dim=paragraph.dim)
            lines.append(styled + " " * (width - cells_taken(line)))
    return lines


def _wrap(paragraph: str, width: int) -> list[str]:
    # textwrap counts characters, but an emoji takes two cells.
    for characters in range(width, 0, -1):
        lines = textwrap.wrap(paragraph, characters) or [""]
        if all(cells_taken(line) <= width for line in lines):
            return lines
    return [paragraph]


def cells_taken(line: str) -> int:
    cells = 0
    for character in line:
        if unicodedata.east_asian_width(character) in ("W", "F"):
            cells += 2
        elif unicodedata.category(character) not in ("Mn", "Cf"):  # accents and joiners take none
            cells += 1
    return cells
