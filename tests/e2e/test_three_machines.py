"""One vault, reached by its folder, by git and through the service."""

import subprocess

import pytest
from support.machine import InProcessMachine, write_notes
from support.service import Service

TRAPS = {
    "desk": ("Never run `./rotate.sh`, it drops the zebrafish logs.", "./rotate.sh"),
    "laptop": ("Never run `./migrate.sh`, it locks the wombat table.", "./migrate.sh"),
    "box": ("Never run `./deploy.sh`, it deletes the quokka uploads.", "./deploy.sh"),
}


def git(folder, *args):
    person = ["-c", "user.name=Person", "-c", "user.email=person@example.org"]
    subprocess.run(["git", *person, "-C", folder, *args], check=True, capture_output=True)


@pytest.fixture
def machines(tmp_path):
    desk, laptop, box = (InProcessMachine(tmp_path / name, name) for name in TRAPS)
    folder = write_notes(tmp_path / "drive", {"nas.md": "# NAS\n\nIt has four disks.\n"})
    git(tmp_path, "init", "--bare", "-b", "main", "origin.git")
    git(folder, "init", "-b", "main")
    git(folder, "add", ".")
    git(folder, "commit", "-m", "First")
    git(folder, "remote", "add", "origin", tmp_path / "origin.git")
    git(folder, "push", "-u", "origin", "main")
    desk.install(folder, "--git-sync")

    git(laptop.home, "clone", tmp_path / "origin.git", "notes")
    laptop.install(laptop.home / "notes", "--git-sync")

    service = Service(desk)
    try:
        box.run("login", service.url, stdin=service.token("box"))
        box.allow_time()
        box.run("install", "--host", "claude")
        yield desk, laptop, box
    finally:
        service.kill()
        desk.settle()


def add_card(machine, title):
    return machine.json("board", "add", title, "--finding", "due", "--done-when", "done")["id"]


def test_each_trap_is_recalled_everywhere_and_a_card_is_claimed_once(machines):
    desk, laptop, box = machines
    desk.add("Rotating", TRAPS["desk"][0])
    box.add("Deploying", TRAPS["box"][0])
    first, second = add_card(box, "Feed the fish"), add_card(box, "Swap a disk")
    desk.run("sync")
    laptop.add("Migrating", TRAPS["laptop"][0])
    box.run("sync")  # the desk is idle, so the service has to pull

    for machine in (box, laptop, desk):
        for trap, command in TRAPS.values():
            call = {"tool_name": "Bash", "tool_input": {"command": command}}
            assert trap in machine.hook("PreToolUse", **call).stdout.decode()

    laptop.run("board", "claim", first)
    assert "claimed by laptop" in box.run("board", "claim", first, code=1).stderr
    assert "claimed by laptop" in box.run("board", "list").stdout
    assert "claimed by laptop" in desk.run("board", "claim", first, code=1).stderr
    box.run("board", "claim", second)
    assert "claimed by box" in laptop.run("board", "claim", second, code=1).stderr

    # A repository around the copy, such as a home folder in git, does not make it a git vault.
    for top in (box.home, box.state):
        git(top, "init")
        git(top, "remote", "add", "origin", top / "nowhere.git")
        git(top, "add", ".")
        assert "Git:" not in box.briefing()


def test_the_copy_is_not_up_to_date_while_the_service_cannot_pull(machines, tmp_path):
    desk, laptop, box = machines
    laptop.add("Migrating", TRAPS["laptop"][0])
    origin = tmp_path / "origin.git"
    away = origin.rename(tmp_path / "away")
    path = desk.add("Rotating", TRAPS["desk"][0])
    done = box.run("sync", code=3)
    assert "up to date" not in done.stdout and "cannot pull" in done.stderr
    assert "cannot pull" in box.briefing() and "copy: " in box.failed_checks()
    assert "zebrafish" in box.run("read", path).stdout

    away.rename(origin)
    refusing = origin / "hooks/pre-receive"  # a push that fails keeps nothing from the copy
    refusing.write_text("#!/bin/sh\nexit 1\n")
    refusing.chmod(0o755)
    assert "up to date" in box.run("sync").stdout
    assert "cannot pull" not in box.briefing()
