"""The page Board, over HTTP against the real desk, and once in a browser."""

import pytest
from support.machine import snapshot, write_notes

from radar_hooks.handover.board.parse import Board
from radar_hooks.handover.projects.collectors.cards import NamedCard, statement
from radar_hooks.vault import marker

END = """

***

## Archive

- [x] Old plan

%% kanban:settings
```
{"kanban-plugin":"board","list-collapse":[false,false,false,false]}
```
%%"""
BOARD = f"""---

kanban-plugin: board

---

## To Do

- [ ] Buy <script>alert(1)</script><br>**toner** for [[nas-export|it]]
\tThe **black** one, see [[drucker]] %%hidden%%
\tpassword = hunter2hunter2X9
- [ ] Renew the certificate #for/nas ^cert01
\tfinding:: it ends in May


## Doing (2)

- [ ] Repair the mount ^mount1
\tclaimed-by:: nas (codex) 2020-05-14T09:00:00Z
\tnote:: nas (codex) 2020-05-14T10:00:00Z: mounts by hand


## Waiting On



## Done

**Complete**
- [x] Rotate the logs ^logs01
\tresult:: weekly now{END}"""


def cards(vault):
    return {card.id: card for card in Board((vault / "board.md").read_text()).cards}


def test_cards_are_shown_moved_released_and_finished_and_the_rest_survives(desk, vault):
    write_notes(vault, {"board.md": BOARD})
    before = snapshot(vault)
    board = desk.get("/board")
    for words in ("for nas", "Stale claim by nas", "mounts by hand", "weekly now", "Archive (1)"):
        assert words in board.text
    toner = desk.get(next(link for link in board.links if "card=" in link))
    assert "<strong>black</strong>" in toner.html
    assert {"/note?path=infra/drucker.md", "/note?path=infra/nas-export.md"} <= set(toner.links)
    for page in (board, toner):
        assert "Buy <script>alert(1)</script> toner for it" in page.text
        assert "hunter2" not in page.html
        assert "%%" not in page.html
    assert snapshot(vault) == before

    (toner_id,) = toner.form("/board/move")["card"]
    moved = desk.submit(toner, "/board/move", lane="Waiting On")
    assert cards(vault)[toner_id].lane.name == "Waiting On"
    assert cards(vault)[toner_id].lines == Board(BOARD).cards[0].lines
    assert "is back in To Do" in desk.undo(moved).text
    assert cards(vault)[toner_id].lane.name == "To Do"

    released = desk.submit(desk.get("/board", card="mount1"), "/board/release")
    assert "Released “Repair the mount”" in released.text
    assert "/undo" not in dict(released.forms)
    assert not cards(vault)["mount1"].claims

    finished = desk.submit(desk.get("/board", card="cert01"), "/board/done", result="Until 2028")
    assert cards(vault)["cert01"].is_done
    assert cards(vault)["cert01"].detail("result") == "Until 2028"
    assert cards(vault)["cert01"].signatures("done-by")[0].actor == "human:owner"
    assert "Earlier result Until 2028" in desk.undo(finished).text
    assert not cards(vault)["cert01"].is_done

    reopened = desk.submit(desk.get("/board", card="logs01"), "/board/move", lane="Doing (2)")
    assert cards(vault)["logs01"].lane.name == "Doing"
    assert "/undo" not in dict(reopened.forms)  # a move back would not bring back its result
    text = (vault / "board.md").read_text()
    assert text.startswith(BOARD[: BOARD.index("- [ ]")])
    assert text.endswith(END)


def test_only_a_change_to_the_card_itself_stops_an_action_or_its_undo(desk, machine, vault):
    write_notes(vault, {"board.md": BOARD})
    certificate = desk.get("/board", card="cert01")
    mount = desk.get("/board", card="mount1")
    machine.run("board", "claim", "cert01", "--any-machine")
    claimed = (vault / "board.md").read_bytes()
    stopped = desk.submit(certificate, "/board/done", result="Until 2028")
    assert "has changed since it was shown" in stopped.text
    assert "now claimed by alpha" in stopped.text
    assert stopped.form("/board/done")["result"] == ["Until 2028"]
    assert (vault / "board.md").read_bytes() == claimed

    finished = desk.submit(mount, "/board/done")
    assert "without the claim of nas" in finished.text
    machine.run("board", "note", "mount1", "It broke again")
    assert "has changed since it was shown" in desk.undo(finished).text
    assert cards(vault)["mount1"].is_done

    write_notes(vault, {"board.md": "## To Do\n"})
    gone = desk.submit(stopped, "/board/note", text="Asked the registrar")
    assert "not on the board" in gone.text
    assert "Asked the registrar" in gone.text


def test_no_undo_vouches_for_an_agents_card(desk, vault):
    added = "- [ ] Tune the pool #shop ^pool01\n\tadded-by:: nas (codex) 2020-05-14T09:00:00Z\n"
    done = "- [x] Drop the cache #shop ^drop01\n\tdone-by:: nas (codex) 2020-05-14T09:00:00Z\n"
    write_notes(vault, {"board.md": f"## To Do\n\n{added}\n## Done\n\n{done}"})

    def trust():
        named = NamedCard(cards(vault)["pool01"], {"shop"})
        return statement(named, marker.reach(str(vault)).settings).status

    finished = desk.submit(desk.get("/board", card="pool01"), "/board/move", lane="Done")
    assert trust() == "confirmed"
    desk.undo(finished)
    assert trust() == "inferred"
    reopened = desk.submit(desk.get("/board", card="drop01"), "/board/move", lane="To Do")
    assert not cards(vault)["drop01"].is_done
    assert "/undo" not in dict(reopened.forms)


def test_a_missing_a_damaged_and_a_long_board(desk, vault):
    assert "No cards yet" in desk.get("/board").text
    typed = {"title": "Tür", "finding": "password = hunter2hunter2X9", "done_when": "it shuts"}
    refused = desk.submit(desk.get("/board/new"), "/board/add", **typed)
    assert refused.form("/board/add")["title"] == ["Tür"]
    assert not (vault / "board.md").exists()
    added = desk.submit(refused, "/board/add", finding="it sticks", machine="alhpa")
    assert "the nearest is alpha" in added.text
    assert [card.title for card in cards(vault).values()] == ["Tür"]

    merged = "## Open\n<<<<<<< HEAD\n- [ ] Ours ^a1\n=======\n- [ ] Theirs ^b1\n>>>>>>> other\n"
    write_notes(vault, {"board.md": merged})
    board = desk.get("/board")
    assert all(words in board.text for words in ("merge marks", "Ours", "Theirs"))
    assert 'action="/board/' not in desk.get("/board", card="b1").html
    write_notes(vault, {"board.md": "- [ ] No heading above me\n"})
    assert "board.md has no lanes" in desk.get("/board").text
    write_notes(vault, {"board.md": bytes(range(256)) * 4})
    assert "board.md cannot be read as text" in desk.get("/board").text

    done = "".join(f"- [x] Job {number}.\n" for number in range(400))
    write_notes(vault, {"board.md": f"# Plan\n## Open\n### May\n## Done\n### May\n{done}"})
    board = desk.get("/board")
    assert board.text.count("Job ") == 5
    assert "Job 399." in board.text
    (whole_lane,) = [link for link in board.links if "lane=" in link]
    last_page = desk.get(f"{whole_lane}&page=8")
    assert last_page.text.count("Job ") == 50
    oldest = desk.get([link for link in last_page.links if "card=" in link][-1])
    assert "Job 0." in oldest.text
    # A move back to "May" would end in the other lane of that name.
    assert "/undo" not in dict(desk.submit(oldest, "/board/move", lane="Open").forms)


@pytest.mark.slow
def test_a_card_goes_its_way_by_keyboard(page, vault):
    def press(*keys):
        for key in keys[:-1]:
            page.keyboard.press(key)
        with page.expect_navigation():
            page.keyboard.press(keys[-1])

    page.goto("/board")
    press("n")
    page.wait_for_selector("[name=title]:focus")
    for text in ("Oil the door", "It squeaks", "It is quiet"):
        page.keyboard.type(text)
        page.keyboard.press("Tab")
    press("Enter")
    press("j", "Enter")
    press("2")
    assert [card.lane.name for card in cards(vault).values()] == ["Doing"]
    press("u")
    assert [card.lane.name for card in cards(vault).values()] == ["Open"]
    press("e", *"Oiled", "Escape", "d")
    (card,) = cards(vault).values()
    assert (card.lane.name, card.detail("result")) == ("Done", "Oiled")
