"""Choosing a board, telling its lanes apart, and taking back what was done to a card."""

import pytest
from support.machine import write_notes

from radar_hooks.vault import marker

KANBAN = "---\nkanban-plugin: basic\n---\n\n"


def test_the_vaults_own_boards_are_offered(desk, vault):
    write_notes(vault, {"plans/Küche.md": KANBAN + "## Todo\n\n- [ ] Paint the wall\n"})
    offer = desk.get("/board")
    assert "No cards yet" not in offer.text
    chosen = desk.submit(offer, "/board/choose")
    assert "Paint the wall" in chosen.text
    assert marker.reach(str(vault)).settings["board"] == "plans/Küche.md"
    assert "no other board" in desk.get("/board/others").text
    assert "Use this board" in desk.undo(chosen).text
    assert marker.reach(str(vault)).settings["board"] == "board.md"
    assert "leaves the vault" in desk.submit(offer, "/board/choose", path="../out.md").text


@pytest.mark.parametrize("box", ["-", "/", " "])
@pytest.mark.parametrize("action", ["/board/move", "/board/done"])
def test_undo_gives_the_box_back(desk, vault, box, action):
    write_notes(vault, {"board.md": f"## Open\n\n- [{box}] Paint ^a1\n\n## Done\n"})
    moved = desk.submit(desk.get("/board", card="a1"), action, lane="Done")
    assert "- [x] Paint" in (vault / "board.md").read_text()
    desk.undo(moved)
    assert f"## Open\n\n- [{box}] Paint" in (vault / "board.md").read_text()


def test_namesakes_keep_their_own_labels(desk, vault):
    lanes = "## Sprint (1)\n\n- [ ] Paint ^a1\n\n## Sprint (2)\n\n## Later\n\n## Later\n"
    write_notes(vault, {"board.md": lanes})
    moved = desk.submit(desk.get("/board", card="a1"), "/board/move", lane="Sprint (2)")
    assert "Moved “Paint” to Sprint (2)." in moved.text
    assert all(label in moved.text for label in ("Sprint (1)", "Later · 3", "Later · 4"))


def test_a_card_for_a_mistyped_machine_is_undone_or_mended(desk, vault):
    before = "## Open\n\n- [ ] Paint ^a1\n\n## Done\n"
    write_notes(vault, {"board.md": before})
    typed = {"title": "Oil", "finding": "squeaks", "done_when": "quiet", "machine": "alhpa"}
    desk.undo(desk.submit(desk.get("/board/new"), "/board/add", **typed))
    assert (vault / "board.md").read_text() == before

    added = desk.submit(desk.get("/board/new"), "/board/add", **typed)
    card = desk.get([link for link in added.links if "card=" in link][-1])
    mended = desk.submit(card, "/board/machine", machine="alpha")
    assert "- [ ] Oil #for/alpha ^" in (vault / "board.md").read_text()
    assert "has changed" in desk.undo(added).text
    desk.submit(mended, "/board/machine", machine="")
    assert "- [ ] Oil ^" in (vault / "board.md").read_text()


def test_many_lanes_stay_in_sight(page, vault):
    cards = "".join(f"- [ ] Card {number}\n" for number in range(20))
    lanes = "".join(f"## Step {number}\n\n" for number in range(2, 11))
    write_notes(vault, {"board.md": f"## Step 1\n\n{cards}\n{lanes}"})
    page.goto("/board")
    sixth = page.locator("#lane-6").bounding_box()
    assert sixth["y"] < 800
    assert sixth["x"] + sixth["width"] <= 1280
    page.click(".lane-links a:last-child")
    page.wait_for_function(
        "() => document.querySelector('#lane-10').getBoundingClientRect().right <= 1280"
    )
