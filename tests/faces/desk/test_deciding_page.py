"""The answers of the page Review say what they do, and no key gives one by accident."""

import re
from pathlib import Path

import pytest
from support.machine import write_notes

from radar_hooks.faces.desk import templating

SERVER = "# Server\n\n## Mail\n\nIt relays.\n\n## Proxy\n\nThe proxy listens on port 8443.\n"


@pytest.fixture
def waiting(machine, vault):
    write_notes(vault, {"a.md": SERVER, "b.md": "The proxy listens on port 9443.\n"})
    machine.run("conflict", "a", "b", "--reason", "Which port?")


def keys_of(macro):
    found = set()
    for path in (Path(templating.__file__).parent / "templates").glob("*.html"):
        calls = re.findall(rf"\b{macro}\((.*?)(?:}}}}|$)", path.read_text("utf-8"), re.MULTILINE)
        found.update(key for call in calls for key in re.findall(r'\bkey="(.)"', call))
    return found


def test_no_key_both_leads_somewhere_and_writes():
    places = re.findall(r'Destination\(.*"(.)"\)', Path(templating.__file__).read_text("utf-8"))
    leading = {*places, *keys_of("link_button"), "v"}
    writing = keys_of("button")
    assert "t" in places and {"r", "s"} <= leading and {"a", "x", "u"} <= writing
    assert not leading & writing


def test_retiring_a_whole_note_is_announced(waiting, desk, vault):
    shown = desk.get("/review")
    assert "All of note 2 is retired." in shown.text
    desk.submit(shown, "/review/decide", choice="keep:b.md", **{"loses:a.md": "#"})
    assert "superseded_by" in (vault / "a.md").read_text()


def test_an_overdue_note_no_longer_holds(desk, vault):
    text = "---\nstale_after: 2020-01-01\n---\n# Price\n\nIt costs 5 euros.\n"
    write_notes(vault, {"price.md": text})
    shown = desk.get("/review")
    assert "It no longer holds" in shown.text
    done = desk.submit(shown, "/review/decide", choice="reject")
    assert "Price no longer holds." in done.text and "Nothing to decide" in done.text
    desk.undo(done)
    assert (vault / "price.md").read_text() == text


@pytest.mark.slow
def test_r_twice_decides_nothing_and_2_corrects_the_section(waiting, page, vault):
    page.goto("/")
    with page.expect_navigation():
        page.keyboard.press("r")
    page.keyboard.press("r")
    assert page.locator("option:checked").inner_text().startswith("Only “Server > Proxy”")
    with page.expect_navigation():
        page.keyboard.press("2")
    assert "corrects the section “Server > Proxy”" in page.locator(".message").inner_text()
    assert "superseded_by" not in (vault / "a.md").read_text()
