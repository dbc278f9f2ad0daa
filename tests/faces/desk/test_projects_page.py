"""The page Projects, over HTTP against the real desk, and once in a browser."""

import os
import time

import pytest
from support.git import commit, git
from support.machine import snapshot, write_notes

PAGE = (
    "---\ntype: project\nwaiting_on: the <b>bank</b>\n---\n# Shop\n\n## Decisions\n- Use SQLite\n"
)


def clone(machine, files):
    commit(machine.project, files, f"Work of {machine.env['RADAR_MACHINE']}")
    git(machine.project, "remote", "add", "origin", "https://example.org/team/shop.git")
    machine.run("project", "add", ".")


def test_the_page_says_what_resume_says_and_writes_only_when_asked(
    machine, second_machine, desk, vault
):
    assert "No project is known yet" in desk.get("/projects").text
    clone(machine, {"app.py": "one\n"})
    address = "/projects?id=example.org/team/shop"
    assert "Only this machine knows this project" in desk.get(address).text
    clone(second_machine, {"app.py": "two\n"})
    second_machine.run("checkpoint", "Login works", "--next", "Add the logout")
    write_notes(vault, {"C#/shop.md": PAGE, "board.md": "## Open\n- [ ] Pay #shop ^a1\n"})
    write_notes(machine.project, {".radar-orders.jsonl": "no JSON\n"})
    (point,) = machine.json("resume")["points"]

    before = snapshot(vault)
    listed = desk.get("/projects")
    page = desk.get(address)
    assert snapshot(vault) == before
    assert address in listed.links
    assert "Add the logout inferred" in listed.text
    assert "not fully read" in listed.text
    for statement in point["statements"]:
        said = page.text.partition(statement["text"])[2].removeprefix(" (open)")
        assert said.split()[0] == statement["status"]
    assert "the <b>bank</b>" in page.text
    assert ".radar-orders.jsonl" in point["unreadable"][0]
    assert point["unreadable"][0][1:] in page.text
    assert "The machines last saw different commits" in page.text
    assert "alpha this machine, read just now Latest commit Work of alpha" in page.text
    assert "beta as it last published Latest commit Work of beta" in page.text
    evidence = {"/board?card=a1", "/note?path=C%23/shop.md", "/note?path=C%23/shop.md&line=8#here"}
    assert evidence <= set(page.links)

    offered = {fields["form"][0] for action, fields in page.forms if action == "/projects/confirm"}
    assert offered == {point["checkpoint"]["id"], point["next_step"]["id"]}
    confirmed = desk.submit(page, "/projects/confirm", point["next_step"]["id"])
    assert "Confirmed “Add the logout”" in confirmed.text
    (after,) = second_machine.json("resume")["points"]
    assert (after["next_step"]["status"], after["checkpoint"]["status"]) == (
        "confirmed",
        "inferred",
    )
    taken_back = desk.submit(confirmed, "/projects/take-back", point["next_step"]["id"])
    assert "Took back the confirmation of “Add the logout”" in taken_back.text
    assert second_machine.json("resume")["points"][0]["next_step"]["status"] == "inferred"


def test_many_tasks_hide_neither_the_checkpoint_nor_unshared_work(
    machine, second_machine, desk, vault
):
    clone(second_machine, {"app.py": "one\n"})
    write_notes(second_machine.project, {"app.py": "two\n"})
    checkpoint = second_machine.json("checkpoint", "Login works")
    second_machine.run("sync")
    write_notes(vault, {"shop.md": PAGE + "".join(f"- [x] Task {n}\n" for n in range(150))})
    later = time.time() + 60
    os.utime(vault / "shop.md", (later, later))
    machine.run("index")
    page = desk.get("/projects", id="example.org/team/shop")
    on_beta = page.text.partition("as it last published")[2]
    assert "1 uncommitted file" in on_beta
    assert "Login works" in on_beta
    assert (
        "Confirmed “Login works”" in desk.submit(page, "/projects/confirm", checkpoint["id"]).text
    )


def test_a_statement_that_was_reworded_is_not_confirmed(machine, desk, vault):
    card = "## Open\n- [ ] Pay {} #shop ^a1\n\tadded-by:: nas (codex) 2026-05-14T09:00:00Z\n"
    write_notes(vault, {"shop.md": PAGE, "board.md": card.format("10 euros")})
    machine.run("index")
    page = desk.get("/projects", id="page-shop")
    write_notes(vault, {"board.md": card.format("1000 euros")})
    before = snapshot(vault)
    stopped = desk.submit(page, "/projects/confirm")
    assert "has changed since it was shown" in stopped.text
    assert "Pay 1000 euros" in stopped.text
    assert snapshot(vault) == before

    write_notes(vault, {".radar/activity/0123456789abcdef/nas.json": "{"})
    missing = desk.get("/projects", id="example.org/other")
    assert missing.status == 404
    assert "could not be read" in missing.text


@pytest.mark.slow
def test_a_checkpoint_is_confirmed_by_keyboard(page, machine):
    clone(machine, {"app.py": "one\n"})
    machine.run("checkpoint", "Login works")
    page.goto("/projects")
    for key in ("Enter", "a"):
        page.keyboard.press("j")
        with page.expect_navigation():
            page.keyboard.press(key)
    assert machine.json("resume")["points"][0]["checkpoint"]["status"] == "confirmed"
