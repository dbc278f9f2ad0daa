import json
import os
import subprocess
import sys
import time

import pytest
from support.git import commit, git
from support.machine import snapshot, write_notes
from support.tools import with_tools

from radar_hooks.handover.projects.collectors import orders as order_collector
from radar_hooks.handover.projects.collectors import pages
from radar_hooks.vault.names import names

PAGE = """---
type: project
status: {status}
next_action: Test the refund
waiting_on: the bank's sandbox
---
# Shop

- [x] Deploy checkout
- [ ] Write the manual

## Offene Fragen
- Who pays the fees?
"""


@pytest.fixture
def sha(machine):
    first = commit(machine.project, {"a.py": "1"}, "Add the login")
    git(machine.project, "remote", "add", "origin", "https://me:hunter2@example.org/team/Shop.git")
    machine.run("project", "add", ".")
    return first


def point(machine):
    return machine.json("resume", "shop")["points"][0]


def said(statement):
    return statement["text"], statement["status"]


def test_the_first_briefing_on_another_machine_has_last_nights_work(
    machine, second_machine, vault, sha
):
    git(second_machine.project, "init")
    git(second_machine.project, "remote", "add", "origin", "git@example.org:team/shop")
    result = machine.json(
        "checkpoint", "Login works", "--commit", sha[:7], "--next", "Add the logout"
    )
    assert [result[key] for key in ("status", "confidence", "source_type", "reference")] == [
        "confirmed",
        0.98,
        "git",
        sha,
    ]
    card = machine.json(
        "board", "add", "Logout", "--finding", "f", "--done-when", "d", "--for", "beta"
    )["id"]
    briefing = second_machine.briefing()
    assert "Checkpoint [confirmed]: Login works" in briefing and "was not checked" in briefing
    assert "Next step [inferred]: Add the logout" in briefing and f"{card} [open]" in briefing
    assert second_machine.json("board", "claim", card)["claimed_by"] == "beta"
    assert point(second_machine)["task"]["machine"] == "beta"
    assert not any(
        b"hunter2" in data for data in [*snapshot(vault).values(), machine.config.read_bytes()]
    )


def test_a_checkpoint_is_inferred_until_its_commit_turns_up_or_a_person_vouches(
    machine, tmp_path, sha
):
    git(tmp_path, "clone", machine.project, "elsewhere")
    later = commit(tmp_path / "elsewhere", {"b.py": "2"})
    assert machine.json("checkpoint", "Nearly", "--commit", later)["status"] == "inferred"
    git(machine.project, "fetch", tmp_path / "elsewhere")
    assert said(point(machine)["checkpoint"]) == ("Nearly", "confirmed")
    guess = machine.json("checkpoint", "Surely")
    assert guess["status"] == "inferred"
    machine.run("confirm", guess["id"], code=1)
    machine.as_person("confirm", guess["id"])
    assert said(point(machine)["checkpoint"]) == ("Surely", "confirmed")


def test_sync_lets_others_answer_and_a_repeat_changes_no_byte(machine, second_machine, vault, sha):
    write_notes(machine.project, {"a.py": "changed"})
    assert machine.json("sync")["added"] == 3
    before = snapshot(vault)
    assert (
        machine.json("sync")["added"] == second_machine.json("sync")["added"] == 0
        and snapshot(vault) == before
    )
    assert said(point(second_machine)["work"]) == ("1 uncommitted file on main: a.py", "confirmed")
    (page,) = vault.glob("reports/project-shop-*.md")
    assert "uncommitted" in page.read_text() and second_machine.search("uncommitted") == []
    page.write_text("mine")
    assert "own note" in machine.run("sync").stderr and page.read_text() == "mine"


def test_the_author_decides_the_status_of_what_a_note_says(machine, vault, sha):
    write_notes(
        vault,
        {
            "shop.md": PAGE.format(status="active"),
            "d.md": "---\ntype: decision\n---\n# Use SQLite\n[[Shop]]",
        },
    )
    found = point(machine)
    assert [
        said(found[part]) for part in ("next_step", "blocker", "task", "open_question", "decision")
    ] == [
        (text, "confirmed")
        for text in (
            "Test the refund",
            "the bank's sandbox",
            "Write the manual",
            "Who pays the fees?",
            "Use SQLite",
        )
    ]
    machine.run("set", "shop", "next_action", "Ship it")
    machine.run("append", "shop", stdin="## Decisions\n- Drop the tests")
    machine.run("append", "d.md", stdin="And Redis.")
    statuses = dict(map(said, point(machine)["statements"]))
    assert [statuses[text] for text in ("Ship it", "Drop the tests", "Use SQLite")] == [
        "inferred"
    ] * 3
    assert (
        statuses["Write the manual"] == "confirmed"
        and "Next step [inferred]: Ship it" in machine.briefing()
    )
    (vault / ".radar/vault.toml").write_text('unsigned_notes = "unverified"')
    assert point(machine)["task"]["status"] == "unverified"


def test_sources_that_disagree_or_cannot_be_read_are_shown_as_such(machine, vault, sha):
    write_notes(vault, {"shop.md": PAGE.format(status="active")})
    orders = [
        {"id": "7", "title": "Deploy checkout", "status": status}
        for status in ("running", "FAILED")
    ]
    write_notes(
        machine.project,
        {
            ".radar-orders.jsonl": ("\r\n".join(map(json.dumps, orders)) + "\n{oops").encode(
                "utf-16"
            )
        },
    )
    found = point(machine)
    assert sorted(one["source_type"] for one in found["conflicts"]) == ["vault", "work_order"]
    assert "line 3" in found["unreadable"][0]
    machine.run("sync")
    (machine.project / ".git").rename(machine.home / "gone")
    next(machine.cache.glob("project-notes-*")).write_bytes(b"damaged" * 999)
    shown = machine.run("resume", "--explain").stdout
    assert "Could not read git on alpha" in shown and "current_folder" in shown


def test_work_in_progress_goes_stale_and_settled_facts_do_not(machine, vault, monkeypatch):
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2020-01-01T00:00:00Z")
    commit(machine.project, {"a.py": "1"})
    write_notes(machine.project, {"a.py": "2"})
    write_notes(vault, {"shop.md": PAGE.format(status="in progress")})
    machine.run("project", "add", ".", "--name", "shop")
    assert point(machine)["work"]["status"] == "confirmed"
    for path in (machine.project / "a.py", vault / "shop.md"):
        os.utime(path, (0, path.stat().st_mtime - 660))
    found = point(machine)
    assert [found[part]["status"] for part in ("work", "workstream", "next_step")] == [
        "stale",
        "stale",
        "confirmed",
    ]


@pytest.mark.parametrize("event", ["SessionEnd", "PreCompact"])
def test_the_end_of_a_session_is_recorded_and_its_chat_stays_here(
    machine, second_machine, vault, sha, event
):
    lines = [
        ("user", "Why is ghp_" + "a1B2" * 9 + " refused?"),
        ("assistant", [{"type": "text", "text": "Wombat."}]),
    ]
    lines.append(("user", [{"type": "tool_result", "content": "noise"}]))
    transcript = machine.home / "transcript.jsonl"
    transcript.write_text(
        "\n".join(json.dumps({"message": {"role": role, "content": c}}) for role, c in lines)
    )
    assert machine.hook(event, transcript_path=str(transcript), cwd=str(machine.home)).stdout == b""
    machine.settle()
    assert not (vault / ".radar/activity").exists()
    machine.run("checkpoint", "Deliberate", "--next", "Mine")
    assert machine.hook(event, transcript_path=str(transcript)).stdout == b""
    machine.settle()
    found = point(second_machine)
    assert (found["checkpoint"]["text"], found["next_step"]["text"], found["chat"]) == (
        "Deliberate",
        "Mine",
        None,
    )
    assert found["statements"][0]["kind"] == "automatic" != found["last_activity"]["kind"]
    assert said(point(machine)["chat"]) == (
        "Asked: Why is [secret] refused? Answered: Wombat.",
        "inferred",
    )
    assert not any(b"Wombat" in data for data in snapshot(vault).values())
    machine.run("config", "share_chat", "true")
    machine.run("sync")
    assert "Wombat" in point(second_machine)["chat"]["text"]


@pytest.mark.slow
def test_the_tools_hand_over_too(machine, sha):
    async def scenario(call):
        card = (await call("board_add", title="T", finding="f", done_when="d"))["id"]
        await call("board_claim", id=card)
        assert "claimed by alpha" in await call.error("board_claim", id=card)
        assert (await call("checkpoint", text="Half", commit=sha, project="shop"))[
            "status"
        ] == "confirmed"
        (found,) = (await call("resume", project="shop"))["points"]
        assert found["checkpoint"]["text"] == "Half"

    with_tools(machine, scenario)


def orders_in(folder, *orders):
    write_notes(folder, {".radar-orders.jsonl": "\n".join(map(json.dumps, orders))})
    return str(folder / ".radar-orders.jsonl")


def test_the_newest_statement_keeps_its_label_and_state(machine, vault, sha):
    assert machine.run("checkpoint", "Half").stdout.count("agent") == 1
    secret = "https://u:hunter2secret@ci.example.org/1"
    orders_in(
        machine.project,
        {"id": secret, "title": "\x1b[32mDeploy\x1b[0m", "status": "failed", "at": "2099-01-01"},
    )
    shown = machine.run("resume").stdout
    assert (
        "Blocker [confirmed]: Deploy (failed; work_order https://" in shown
        and shown.count("Deploy") == 1
    )
    assert "Last activity" not in shown
    machine.run("sync")
    assert not any(b"hunter2" in data for data in [*snapshot(vault).values(), shown.encode()])


def test_a_failure_stays_until_the_same_work_succeeds(tmp_path):
    def failures(*orders):
        found, _ = order_collector.collect(orders_in(tmp_path, *orders), "alpha")
        return [order.reference for order in found if order.state == "failed"]

    failed, again = (
        {"id": "a", "title": "Deploy", "status": "failed"},
        {"id": "b", "title": "deploy", "status": "done"},
    )
    others = [{"id": number, "status": "done"} for number in range(55)]
    assert failures(failed, *others) == failures(again, failed) == ["a"]
    assert failures(failed, again) == failures(failed, again, *others) == []
    assert failures(failed | {"at": "2026-02-01"}, again | {"at": "2026-01-01"}) == ["a"]
    assert failures(again | {"at": "2026-02-01"}, failed | {"at": "2026-01-01"}) == []
    assert (
        len(failures(*({"id": "ghp_" + end * 9, "status": "failed"} for end in ("a1B2", "c3D4"))))
        == 2
    )


@pytest.mark.parametrize(
    ("head", "body", "expected"),
    [
        ("type: decision\nstatus: accepted", "", [("decision", "open")]),
        ("type: decision\nstatus: Rejected", "", [("proposal", "rejected")]),
        ("type: decision\nstatus: abgelehnt", "", [("proposal", "rejected")]),
        ("type: decision\nstatus: draft", "", [("proposal", "proposed")]),
        ("type: decision\nstatus: Vorschlag", "", [("proposal", "proposed")]),
        (
            "type: project",
            "## Decisions\n- [ ] A\n- [x] B",
            [("proposal", "proposed"), ("decision", "done")],
        ),
        ("type: project", "## Offene Entscheidungen\n- A", [("proposal", "proposed")]),
        (
            "type: project",
            "## Open questions\n### Payment\n- Which PSP?\n## Links\n- A",
            [("question", "open")],
        ),
        ("type: project", "## Questions\n### Answered\n- Which PSP?", [("question", "done")]),
        ("type: project", "## Blockchain ideas\n- A\n## Anfragen\n- B\n## Blockers\n- None.", []),
        ("waiting_on: none\nnext_action: '-'", "", []),
        ("waiting_on: Keine", "## Blocked by\n- No access", [("blocker", "open")]),
    ],
)
def test_what_a_note_says(head, body, expected):
    note = names.parse_note("shop.md", f"---\n{head}\n---\n# Shop\n{body}\n".encode())
    found = pages.read(note, 1.0, {}, {"unsigned_notes": "person"})["statements"]
    assert [(one["kind"], one["state"]) for one in found] == expected


def test_an_agent_that_moves_a_persons_card_confirms_nothing(machine, vault, sha):
    write_notes(vault, {"board.md": "## Open\n- [ ] Pay #shop ^a1\n"})

    def card():
        return next(
            (one["state"], one["status"])
            for one in point(machine)["statements"]
            if one["kind"] == "task"
        )

    assert card() == ("open", "confirmed")
    for command, state in ((["claim"], "running"), (["done"], "done"), (["move", "open"], "open")):
        machine.run("board", command[0], "a1", *command[1:])
        assert card() == (state, "inferred")
    machine.as_person("board", "move", "a1", "done")
    assert card() == ("done", "confirmed")


def test_an_unchanged_next_action_hides_no_checkpoints_next_step(machine, vault, sha, monkeypatch):
    start = int(time.time()) + 2

    def steps():
        found = point(machine)
        return [found[part]["text"] for part in ("next_step", "page_step") if found[part]]

    def set_clock(seconds):
        monkeypatch.setattr(time, "time", lambda: start + seconds)

    write_notes(vault, {"shop.md": PAGE.format(status="active")})
    machine.run("checkpoint", "Half", "--next", "Add the logout")
    machine.run("append", "shop", stdin="More.")
    assert steps() == ["Add the logout", "Test the refund"]
    set_clock(0)
    machine.run("set", "shop", "next_action", "Ship it")
    assert steps() == ["Ship it"]
    set_clock(1.2)
    machine.run("checkpoint", "Nearly", "--next", "Polish")
    machine.run("append", "shop", stdin="Still more.")
    assert steps() == ["Polish"]
    set_clock(1.7)  # a header holds whole seconds, so nothing tells which came first
    machine.run("set", "shop", "next_action", "Announce it")
    assert steps() == ["Polish", "Announce it"]


def test_remembered_notes_reach_the_briefing(machine, vault, sha):
    write_notes(vault, {"shop.md": PAGE.format(status="active")})
    script = (
        "import sys; from radar_hooks.handover.projects import resume; "
        "from radar_hooks.vault.context import Context; resume.remember_notes(Context.load())"
    )
    subprocess.run([sys.executable, "-c", script, vault], env=machine.env, check=True)
    assert "Next step [confirmed]: Test the refund" in machine.briefing()


@pytest.mark.parametrize("plain_folder", [False, True])
def test_a_repository_that_gains_a_remote_stays_one_project(
    machine, second_machine, vault, tmp_path, plain_folder
):
    if plain_folder:
        machine.run("project", "add", ".", "--name", "shop")
        machine.run("sync")
    commit(machine.project, {"a.py": "1"})
    machine.run("project", "add", ".", "--name", "shop")
    write_notes(machine.project, {"b.py": "2"})
    machine.run("checkpoint", "Before the remote")
    machine.run("sync")
    commit(machine.project, {})
    git(machine.project, "remote", "add", "origin", "https://example.org/team/shop")
    for folder, name in ((second_machine.project, "shop"), (tmp_path / "fork", "fork")):
        git(tmp_path, "clone", machine.project, folder)
        git(folder, "remote", "set-url", "origin", f"git@example.org:team/{name}.git")
    assert "Before the remote" in second_machine.briefing()
    second_machine.run("project", "add", ".")
    second_machine.run("checkpoint", "From the clone")
    assert "From the clone" in machine.briefing()
    machine.run("project", "add", ".")
    machine.run("sync")
    second_machine.run("project", "add", str(tmp_path / "fork"))
    second_machine.run("sync")
    found = {one["id"]: one for one in second_machine.json("resume")["points"]}
    assert {
        name: [
            one["text"]
            for one in point["statements"]
            if one["kind"] == "checkpoint" or one["state"] == "running"
        ]
        for name, point in found.items()
    } == {
        "example.org/team/shop": ["From the clone", "Before the remote"],
        "example.org/team/fork": [],
    }
    before = snapshot(vault)
    assert (
        machine.json("sync")["added"] == second_machine.json("sync")["added"] == 0
        and snapshot(vault) == before
    )
    assert not any("uncommitted" in page.read_text() for page in vault.glob("reports/project-*.md"))
