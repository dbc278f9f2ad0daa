"""The page Review, against a running desk."""

import pytest
from support.machine import write_notes

OLD = "---\ngenerated: {by: codex, at: 2026-01-05T10:00:00Z, machine: nas}\n---\n"
OLD += "The proxy listens on port 8443. <script>alert(1)</script>\n"
NEW = "The proxy listens on port 9443.\n"


@pytest.fixture
def waiting(machine, vault):
    write_notes(vault, {"a.md": OLD, "b.md": NEW})
    machine.run("supersede", "api", "--by", "upgrade", "--reason", "Merged")
    machine.run("conflict", "a", "b", "--reason", "Which <b>port</b>?")


def test_a_conflict_comes_first_and_is_decided_and_undone(waiting, desk, vault):
    shown = desk.get("/review")
    assert "Which <b>port</b>?" in shown.text and "Written by codex on nas" in shown.text
    assert "<mark>9443</mark>" in shown.html and "<script>alert" not in shown.html

    (vault / "b.md").write_text(NEW + "Or so.\n")
    refused = desk.submit(shown, "/review/decide", choice="keep:b.md", reason="Measured it")
    assert "has changed since it was shown" in refused.text and "Or so." in refused.text
    assert (vault / "a.md").read_text() == OLD

    following = desk.submit(refused, "/review/decide", choice="keep:b.md")
    assert "> Measured it" in (vault / "a.md").read_text()
    assert "b supersedes a." in following.text and "Should note 2 replace" in following.text

    again = desk.undo(following)
    assert (vault / "a.md").read_text() == OLD
    assert "Which note is right?" in again.text and "no longer waiting" not in again.text


def test_notes_go_by_their_titles_unless_they_share_one(machine, desk, vault):
    titles = {"a": "Old port", "b": "New port", "c": "Proxy", "d": "Proxy"}
    write_notes(vault, {f"x/{name}.md": f"# {title}\n\n{NEW}" for name, title in titles.items()})
    machine.run("conflict", "x/a", "x/b", "--reason", "Which?")
    machine.run("supersede", "x/c", "--by", "x/d", "--reason", "Merged")
    shown = desk.get("/review")
    assert "Old port ↔ New port" in shown.text and "x/c → x/d" in shown.text
    assert "<mark>" not in shown.html.partition("legend")[0]
    done = desk.submit(shown, "/review/decide", choice="keep:x/a.md")
    assert done.text.count("Old port supersedes New port.") == 2  # the message, and the list


def test_a_stale_note_stands_beside_its_sources_change(machine, desk, vault):
    assert "Nothing to decide" in desk.get("/review").text
    path = machine.add("Mounts", "Mount it as the export says.", "--cite", "nas-export")
    machine.run("append", "nas-export", stdin="Now it is NFS 4.2.")
    before = (vault / path).read_text()
    shown = desk.get("/review")
    assert "The source has changed" in shown.text
    assert "<mark>Now it is NFS 4.2.</mark>" in shown.html
    done = desk.submit(shown, "/review/decide", choice="accept", reason="Same command")
    assert "Nothing to decide" in done.text and "Same command" in done.text
    assert "human:owner" in (vault / path).read_text()
    assert "Does this note still hold?" in desk.submit(done, "/review/undo").text
    assert (vault / path).read_text() == before


@pytest.mark.slow
def test_by_keyboard(waiting, page, vault):
    page.goto("/review")
    page.keyboard.press("e")
    page.keyboard.type("Checked 1 and 2")
    page.keyboard.press("Enter")  # it must not decide
    page.keyboard.press("Escape")
    with page.expect_navigation():
        page.keyboard.press("2")
    assert "> Checked 1 and 2" in (vault / "a.md").read_text()
    with page.expect_navigation():
        page.keyboard.press("u")
    assert (vault / "a.md").read_text() == OLD
