"""What the release stored opens whole, with no new `install` and without the release's index."""

import json
import os
import subprocess

import pytest
from support.machine import (
    CLI,
    NAS_PROMPT,
    InProcessMachine,
    context_of,
    paths_in,
    snapshot,
    write_notes,
)

from contract import installed, outside, stored, tour

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the release was recorded on POSIX")
WAITING_ENTRY = "Toner für März bestellt."
WAITING_NOTE = "The scanner sends to the share."


@pytest.fixture
def vault(tmp_path):
    return tmp_path / "vault"


@pytest.fixture
def upgraded(tmp_path, vault):
    machine = outside.new_machine(tmp_path / "home", "alpha", CLI, InProcessMachine)
    del machine.env["RADAR_MACHINE"]  # the stored config names it
    tour.make_repository(machine.project)
    stored.unpack(machine, vault)
    yield machine
    machine.settle()


def times_in(vault, text):
    return sum(path.read_text(encoding="utf-8").count(text) for path in vault.rglob("*.md"))


def run_hook(machine, host, event, **fields):
    (handler,) = installed.hook_groups(machine, host)[event][0]["hooks"]
    argv = ["/bin/sh", "-c", handler["command"]]
    if "args" in handler:
        argv = [handler["command"], *handler["args"]]
    payload = {
        "session_id": os.urandom(8).hex(),
        "cwd": str(machine.project),
        "hook_event_name": event,
        **fields,
    }
    data = json.dumps(payload).encode()
    return context_of(
        subprocess.run(argv, input=data, env=machine.env, cwd=machine.project, capture_output=True)
    )


def test_the_vault_and_the_config_open_whole(upgraded, vault):
    before = snapshot(vault)
    settings = upgraded.json("config")
    assert (settings["vault"], settings["machine"], settings["recall"]) == (
        str(vault),
        "alpha",
        "eager",
    )

    hits = {hit["path"]: hit for hit in upgraded.json("search", "guest network")["hits"]}
    assert "corrected" in hits["infra/router.md"]["flags"]
    (use,) = upgraded.json("uses", "infra/nas.md")["items"]
    assert use["path"].startswith("inbox/media-mount")

    item, due = upgraded.json("review")["items"]  # the rejected conflict stays rejected
    assert (due["kind"], due["notes"]) == (
        "due",
        [use["path"]],
    )  # its source changed after it was pinned
    assert (item["kind"], item["notes"], item["reason"]) == (
        "supersede",
        ["infra/smb.md", "infra/nas.md"],
        "NFS now",
    )

    (card,) = upgraded.json("board", "list")["cards"]
    assert (card["title"], card["finding"], card["claimed_by"]) == (
        "Repair the mount",
        "fstab is old",
        "alpha",
    )

    (point,) = upgraded.json("resume")["points"]
    assert (point["checkpoint"]["text"], point["unreadable"]) == ("Login works", [])
    status = {one["text"]: one["status"] for one in point["statements"]}
    assert "Add the logout" in status
    # One page, but a person set one key and an agent the other.
    assert status["the tax number"] == "confirmed"
    assert status["shop: paused"] != "confirmed"

    after = snapshot(vault)
    assert {name: after.get(name) for name in before} == before

    (version,) = upgraded.json("versions", "plans/backup.md")["versions"]
    upgraded.run("restore", "plans/backup.md", version["id"])
    assert "Restic runs every night." in (vault / "plans/backup.md").read_text()


def test_the_outbox_is_delivered_exactly_once(upgraded, vault):
    waiting = snapshot(upgraded.state / "outbox")
    result = upgraded.json("outbox")
    assert (len(result["delivered"]), result["waiting"]) == (2, [])
    assert WAITING_ENTRY in (vault / "infra/drucker.md").read_text(encoding="utf-8")

    # The caller retries, and the files come back as if the machine had died before it removed them.
    upgraded.run("append", "infra/drucker.md", "--heading", "Log", stdin=WAITING_ENTRY)
    write_notes(upgraded.state / "outbox", waiting)
    assert upgraded.json("outbox")["waiting"] == []
    assert (times_in(vault, WAITING_ENTRY), times_in(vault, WAITING_NOTE)) == (1, 1)


def test_a_retry_is_known_as_the_text_that_the_release_kept(upgraded, vault):
    upgraded.run("append", "infra/drucker.md", "--heading", "Log", stdin=WAITING_ENTRY)
    assert (times_in(vault, WAITING_ENTRY), times_in(vault, WAITING_NOTE)) == (1, 1)
    assert snapshot(upgraded.state / "outbox") == {}


def test_the_installed_hooks_recover_by_themselves_and_answer(upgraded):
    run_hook(
        upgraded, "claude", "UserPromptSubmit", prompt=NAS_PROMPT
    )  # finds no index, and has one built
    upgraded.settle()
    for host, event in (
        ("claude", "UserPromptSubmit"),
        ("codex", "UserPromptSubmit"),
        ("gemini", "BeforeAgent"),
    ):
        assert "infra/nas.md" in paths_in(run_hook(upgraded, host, event, prompt=NAS_PROMPT)), host
    assert "Login works" in run_hook(upgraded, "claude", "SessionStart", source="startup")
