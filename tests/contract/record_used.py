"""Write `released/used.json`: a vault in format 1 that commit 668ff30 has used for everything.

`used_answers.json` holds what that release said about the vault, which later ones must repeat.
Example, in `tests/`: python -m contract.record_used /path/to/release/bin/radar-hooks
"""

import sys
import tempfile
from pathlib import Path

from support.machine import write_notes

from contract import outside, stored, tour
from contract.record import save

MEMORY = ".codex/memories/MEMORY.md"
RESCUED = "The toner is in the cellar."
OVERWRITTEN = "The guest network is on channel six."
WAITING = ("Toner für März bestellt.", "The scanner sends to the share.")
_KEPT_IN_HOME = (".claude", ".codex", ".gemini", ".config", ".local/state")
_PASSING_SOURCES = ("git", "checkpoint")  # what is said of these changes with time
_NOTES = {
    **tour.NOTES,
    "projects/shop.md": "---\ntype: project\n---\n# shop\n\nThe web shop.\n",
    "infra/wlan.md": "# WLAN\n\nThere are two access points.\n",
    "infra/proxy.md": "# Proxy\n\nThe proxy has port 80.\n\n## Logs\n\nThey are kept a week.\n",
    "journal/2025.md": "# Journal\n\nThe sourdough needs rye.\n",
}


def write(machine):
    machine.add("Media mount", "The media server reads /srv/media.", "--cite", "infra/nas.md")
    machine.run("append", "infra/nas.md", "--heading", "Log", "--id", "remount", stdin="Remounted.")
    machine.run("correct", "infra/proxy.md", "--heading", "Logs", "--reason", "A month now")
    sha = machine.json("read", "plans/backup.md")["sha256"]
    machine.run("revise", "plans/backup.md", "--expect-sha", sha, stdin="# Backup\n\nHourly.\n")
    machine.as_person("set", "projects/shop.md", "waiting_on", "the tax number")
    machine.run("set", "projects/shop.md", "status", "paused")
    machine.run("capture", "-", "--title", "On locks", stdin="# On locks\n\nLocks expire.\n")
    machine.run("mute", "journal/2025.md")
    write_notes(machine.home, {MEMORY: "The plotter needs A1 paper.\n"})
    machine.run("import", "--yes")


def review(machine):
    accepted = machine.json("supersede", "infra/smb.md", "--by", "infra/nas.md", "--reason", "NFS")
    machine.as_person("review", "accept", accepted["id"], "--reason", "Checked")
    rejected = machine.json("conflict", "infra/nas.md", "infra/router.md", "--reason", "Unrelated")
    machine.as_person("review", "reject", rejected["id"])
    machine.run("conflict", "infra/proxy.md", "infra/router.md", "--reason", "Which port?")
    machine.as_person("confirm", "infra/nas.md")


def hand_over(machine):
    for title in ("Repair the mount", "Order paper"):
        card = machine.json("board", "add", title, "--finding", "It is due", "--done-when", "done")
        machine.run("board", "claim", card["id"])
        machine.run("board", "note", card["id"], "Begun")
    machine.run("board", "done", card["id"], "--result", "Ordered")
    machine.run("checkpoint", "Login works", "--commit", "HEAD", "--next", "Add the logout")
    machine.run("sync")


def save_over(machine, vault, note, entry):
    """An editor saves its older buffer over our entry."""
    machine.run("append", note, stdin=entry)
    machine.settle()
    write_notes(vault, {note: _NOTES[note] + "\nTyped in the editor.\n"})


def leave_text_waiting(machine, vault):
    entry, note = WAITING
    away = vault.rename(vault.with_name("unmounted"))
    machine.run("append", "infra/drucker.md", "--heading", "Log", stdin=entry, code=3)
    machine.run("add", "Scanner", "--kind", "durable", stdin=note, code=3)
    away.rename(vault)


def answers(machine):
    """Ask what only reads, and keep what does not depend on the day."""
    (point,) = machine.json("resume")["points"]
    stated = [one for one in point["statements"] if one["source_type"] not in _PASSING_SOURCES]
    raised = [item for item in machine.json("review")["items"] if item["kind"] != "due"]
    return {
        "versions": {
            note: _fields(machine.json("versions", note)["versions"], "id")
            for note in ("plans/backup.md", "infra/drucker.md", "infra/smb.md", "projects/shop.md")
        },
        "open": _fields(raised, "id", "kind", "notes", "reason"),
        "decided": _fields(machine.json("review", "decided")["decisions"], "id", "kind", "notes"),
        "cards": _fields(machine.json("board", "list")["cards"], "id", "lane", "claimed_by"),
        "statements": sorted([one["text"], one["status"] == "confirmed"] for one in stated),
        "checkpoint": point["checkpoint"]["text"],
        "muted": machine.json("mute")["muted"],
        "uses": _fields(machine.json("uses", "infra/nas.md")["items"], "path"),
        "projects": _fields(machine.json("project", "list")["projects"], "id", "name"),
    }


def _fields(records, *names):
    return sorted([record[name] for name in names] for record in records)


def record(cli, folder):
    machine = outside.new_machine(folder / "home", "alpha", cli)
    vault = write_notes(folder / "vault", _NOTES)
    tour.make_repository(machine.project)
    for key, value in {"deadline_ms": 8000, "machine": "alpha", "recall": "eager"}.items():
        machine.run("config", key, value)
    machine.run("install", "--vault", vault, *outside.ALL_HOSTS)
    machine.run("project", "add", ".", "--name", "shop")
    write(machine)
    review(machine)
    hand_over(machine)
    save_over(machine, vault, "infra/drucker.md", RESCUED)
    machine.run("janitor")
    machine.briefing()
    machine.ask("how is /srv/media mounted on the NAS?")
    save("used_answers", answers(machine))
    save_over(machine, vault, "infra/wlan.md", OVERWRITTEN)  # only `.radar/recent/` has this one
    leave_text_waiting(machine, vault)
    machine.settle()
    save("used", stored.pack(machine, vault, _KEPT_IN_HOME))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        record(Path(sys.argv[1]).absolute(), Path(scratch).resolve())
