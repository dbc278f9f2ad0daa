"""A machine on the release and one on this build share a vault and a write service."""

import os
import sys

import pytest
from support.machine import CLI, paths_in, write_notes

from contract import outside, release, tour

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(os.name == "nt", reason="the release is started by a POSIX script"),
    pytest.mark.skipif(
        sys.version_info >= (3, 15), reason="the release does not run on this Python"
    ),
]


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shared")
    commands = {"old": release.build(folder), "new": CLI}
    vault = write_notes(folder / "vault", tour.NOTES)
    machines = {}
    # This build goes first, so that the release has to accept today's marker.
    for name in ("new", "old"):
        machine = machines[name] = outside.new_machine(folder / name, name, commands[name])
        machine.install(vault)
        tour.make_repository(machine.project)
        machine.run("project", "add", ".", "--name", "shop")
    yield vault, machines
    for machine in machines.values():
        machine.settle()


def test_the_release_understands_what_this_build_writes(shared):
    """The other direction is in test_stored.py."""
    vault, machines = shared
    old, new = machines["old"], machines["new"]
    write_notes(vault, {"projects/shop.md": "---\ntype: project\n---\n# shop\n"})
    new.run("set", "projects/shop.md", "waiting_on", "the tax number")
    new.run("append", "infra/nas.md", "--id", "remount", stdin="Remounted with nconnect.")
    proposal = new.json("supersede", "infra/smb.md", "--by", "infra/nas.md", "--reason", "NFS now")
    card = new.json(
        "board", "add", "Repair the mount", "--finding", "fstab is old", "--done-when", "it mounts"
    )
    new.run("board", "claim", card["id"])
    new.run("checkpoint", "Login works")
    new.run("sync")

    old.run("append", "infra/nas.md", "--id", "remount", stdin="Remounted with nconnect.")
    assert (vault / "infra/nas.md").read_text().count("nconnect") == 1
    assert "infra/nas.md" in paths_in(old.ask("why is /srv/media remounted with nconnect?"))
    assert [item["id"] for item in old.json("review")["items"]] == [proposal["id"]]
    new.as_person("review", "accept", proposal["id"], "--reason", "Checked")
    assert old.json("review")["items"] == []
    new.as_person("review", "undo", proposal["id"])
    assert [item["notes"] for item in old.json("review")["items"]] == [proposal["notes"]]
    assert "new" in old.json("board", "claim", card["id"], code=1)["error"]
    assert len(old.json("versions", "projects/shop.md")["versions"]) == 1
    (point,) = old.json("resume")["points"]
    assert point["unreadable"] == []
    status = {one["text"]: one["status"] for one in point["statements"]}
    assert "Login works" in status
    assert status["the tax number"] != "confirmed"


@pytest.mark.parametrize(("serving", "calling"), [("old", "new"), ("new", "old")])
def test_one_writes_through_the_service_of_the_other(shared, serving, calling):
    vault, machines = shared
    caller = machines[calling]
    with outside.Service(machines[serving]) as service:
        caller.run("login", service.url, stdin=service.token)
        try:
            note = caller.add(
                f"From {calling}", "The proxy has port 8080.", "--cite", "infra/router.md"
            )
            caller.run("append", note, stdin=f"Entry by {calling}.")
            caller.run("set", note, "status", "active")
            caller.run("checkpoint", f"Served by {serving}", "--commit", "HEAD")
            caller.run("sync")
            caller.run("append", "no-such-note", stdin="Refused.", code=1)
            service.process.kill()
            # Nothing above can have gone through the folder, since this does not.
            caller.run("set", note, "status", "done", code=3)
        finally:
            caller.run("logout")
    text = (vault / note).read_text()
    assert (text.count(f"Entry by {calling}."), text.count("status: active")) == (1, 1)
    (point,) = machines[serving].json("resume")["points"]
    assert point["checkpoint"]["text"] == f"Served by {serving}"
