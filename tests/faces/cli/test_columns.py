import click
import pytest

from radar_hooks.faces.cli.shared.columns import Column, Paragraph, cells_taken, draw


def drawn(texts, width):
    columns = [Column(["Lane"], [Paragraph(text)]) for text in texts]
    return [click.unstyle(line) for line in draw(columns, width)]


def test_columns_stand_side_by_side():
    assert drawn(["costs 20 euros", "costs 25"], 23) == [
        "Lane       │ Lane",
        "───────────┼───────────",
        "costs 20   │ costs 25",
        "euros      │",
    ]


@pytest.mark.parametrize("width", [12, 40, 80])
def test_nothing_is_lost_or_too_wide(width):
    lines = drawn(["🦘" * 30, "x" * 100, "a bell\a rings"], width)
    assert max(len(line) + line.count("🦘") for line in lines) <= width
    assert "".join(lines).count("🦘") == 30
    assert "".join(lines).count("x") == 100
    assert "\a" not in "".join(lines)


def test_an_accent_takes_no_cell():
    assert cells_taken("Bu\u0308ro") == 4
