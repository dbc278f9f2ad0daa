import click
import pytest

from radar_hooks.faces.cli.shared.columns import Column, Paragraph, show


@pytest.fixture
def drawn(monkeypatch, capsys):
    def draw(texts, width):
        monkeypatch.setenv("COLUMNS", str(width))
        show([Column(["Lane"], [Paragraph(text)]) for text in texts])
        return [line.rstrip() for line in click.unstyle(capsys.readouterr().out).splitlines()]

    return draw


def test_columns_stand_side_by_side(drawn):
    assert drawn(["costs 20 euros", "[b]25[/b] :x:"], 29) == [
        "Lane          │ Lane",
        "──────────────┼──────────────",
        "costs 20      │ [b]25[/b] :x:",
        "euros         │",
    ]


@pytest.mark.parametrize("width", [12, 40, 80])
def test_nothing_is_lost_or_too_wide(drawn, width):
    lines = drawn(["🦘" * 30, "x" * 100, "a bell\a rings"], width)
    assert max(len(line) + line.count("🦘") for line in lines) <= width
    assert "".join(lines).count("🦘") == 30
    assert "".join(lines).count("x") == 100
    assert "\a" not in "".join(lines)


def test_an_accent_takes_no_cell(drawn):
    heading, _, row = drawn(["Bu\u0308ro", "a"], 29)
    assert row.index("│") == heading.index("│") + 1
