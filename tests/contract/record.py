"""Write the files in `released/`, given the first release's installed command (commit e211f77).

Example, in `tests/`: python -m contract.record /path/to/release/bin/radar-hooks
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from support.machine import write_notes

from contract import outside, stored, tour
from contract.promises import RELEASED

# No route lists the parameters of /write, so the release is asked, whose modules never move.
_OPERATIONS = """
import inspect, json
from radar_hooks.service.operations import OPERATIONS, function_of
found = {}
for name in OPERATIONS:
    parameters = list(inspect.signature(function_of(name)).parameters.values())[1:]
    required = [one.name for one in parameters if one.default is one.empty]
    found[name] = {"offers": [one.name for one in parameters], "requires": required}
print(json.dumps(found))
"""
_PROJECT_PAGE = "---\ntype: project\nnext_action: Write the manual\n---\n# shop\n\nThe web shop.\n"


def save(name, value):
    (RELEASED / f"{name}.json").write_text(json.dumps(value, indent=1, sort_keys=True) + "\n")


def record_surfaces(cli, folder):
    machine = outside.new_machine(folder / "home", "alpha", cli)
    asked = subprocess.check_output(
        [outside.python_of(machine), "-I", "-c", _OPERATIONS], env=machine.env
    )
    save("operations", json.loads(asked))
    save("commands", outside.command_tree(machine))
    for name, surface in tour.take(machine, folder / "vault", first_release=True).items():
        save(name, surface)


def record_stored(cli, folder):
    machine = outside.new_machine(folder / "home", "alpha", cli)
    vault = write_notes(folder / "vault", {**tour.NOTES, "projects/shop.md": _PROJECT_PAGE})
    tour.make_repository(machine.project)
    machine.run("config", "deadline_ms", 8000)
    machine.run("config", "machine", "alpha")
    machine.run("config", "recall", "eager")
    machine.run("install", "--vault", vault, *outside.ALL_HOSTS)
    machine.run("project", "add", ".", "--name", "shop")
    machine.add(
        "Media mount",
        "The media server reads /srv/media.",
        "--cite",
        "infra/nas.md",
        "--topic",
        "storage",
    )
    machine.run(
        "append",
        "infra/nas.md",
        "--heading",
        "Log",
        "--id",
        "remount",
        stdin="Remounted after the update.",
    )
    machine.run("correct", "infra/router.md", "--reason", "The guest network is off")
    sha = machine.json("read", "plans/backup.md")["sha256"]
    machine.run(
        "revise", "plans/backup.md", "--expect-sha", sha, stdin="# Backup\n\nRestic runs hourly.\n"
    )
    machine.as_person("set", "projects/shop.md", "waiting_on", "the tax number")
    machine.run("set", "projects/shop.md", "status", "paused")
    machine.run("supersede", "infra/smb.md", "--by", "infra/nas.md", "--reason", "NFS now")
    conflict = machine.json(
        "conflict", "infra/smb.md", "infra/router.md", "--reason", "Rejected for good"
    )
    machine.as_person("review", "reject", conflict["id"])
    card = machine.json(
        "board", "add", "Repair the mount", "--finding", "fstab is old", "--done-when", "it mounts"
    )
    machine.run("board", "claim", card["id"])
    machine.run("checkpoint", "Login works", "--commit", "HEAD", "--next", "Add the logout")
    machine.run("sync")
    machine.settle()
    away = vault.rename(folder / "unmounted")
    machine.run(
        "append", "infra/drucker.md", "--heading", "Log", stdin="Toner für März bestellt.", code=3
    )
    machine.run(
        "add", "Scanner", "--kind", "durable", stdin="The scanner sends to the share.", code=3
    )
    away.rename(vault)
    save("stored", stored.pack(machine, vault))


if __name__ == "__main__":
    for record in (record_stored, record_surfaces):
        with tempfile.TemporaryDirectory() as scratch:
            record(Path(sys.argv[1]).absolute(), Path(scratch).resolve())
