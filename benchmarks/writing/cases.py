"""One use of each writing operation: what it needs in the vault, and how its work shows there.

Each function is named after its operation. All of them can also be used in one vault, in turn.
"""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from radar_hooks.operations import registry
from radar_hooks.vault import marker
from writing.machines import Machine

BOARD = "board.md"
NOTES = "**/*.md"
MUTED = ".radar/muted.txt"
REVIEW = ".radar/review/*.json"
ACTIVITY = ".radar/activity/*/*.json"
PROJECT = {"id": "example.org/garden", "name": "garden"}
# Each note has a line that starts like this. No operation may lose it.
OWN_TEXT = "Own text of"


@dataclass(frozen=True)
class Mark:
    """After the operation, the pattern matches `change` times more in these files."""

    files: str
    pattern: str
    change: int = 1


@dataclass(frozen=True)
class Case:
    arguments: dict[str, Any]
    marks: list[Mark]
    note: str = ""  # the one that it changes, and that a person may be editing
    replaces: bool = False  # it is asked to put the note's text into a version
    # Another machine's write to the same file, if that is no note.
    rival: tuple[str, "Case"] | None = None


CASES: dict[str, Callable[[Machine], Case]] = {}


def case(prepare: Callable[[Machine], Case]) -> Callable[[Machine], Case]:
    CASES[prepare.__name__.removesuffix("_")] = prepare
    return prepare


def uncovered() -> set[str]:
    return set(registry.every_operation()) - set(CASES)


def rival_of(one: Case) -> tuple[str, Case] | None:
    text = "Written on the other machine."
    if one.note == BOARD:
        card = {"title": text, "finding": "none", "done_when": "never"}
        return "board_add", Case(card, [Mark(BOARD, text)], BOARD)
    if one.note:
        return "append", Case({"note": one.note, "text": text}, [Mark(NOTES, text)], one.note)
    return one.rival


def start_vault(machine: Machine, format: int = marker.FORMAT) -> None:
    machine.path(".radar").mkdir(parents=True)
    machine.path(".radar/vault.toml").write_text(f"format = {format}\n")


def new_note(machine: Machine, name: str, more: str = "") -> str:
    header = "---\ntype: topic\nkind: durable\n---\n"
    machine.path(f"{name}.md").write_text(f"{header}# {name}\n\n{OWN_TEXT} {name}.\n{more}")
    return f"{name}.md"


def _on_note(machine: Machine, name: str, pattern: str, **arguments: Any) -> Case:
    note = new_note(machine, name)
    return Case({"note": note, **arguments}, [Mark(note, pattern)], note)


def _sha256(machine: Machine, note: str) -> str:
    return hashlib.sha256(machine.path(note).read_bytes()).hexdigest()


@case
def add(machine: Machine) -> Case:
    arguments = {"title": "Kettle", "text": "Descale it monthly.", "kind": "durable"}
    return Case(arguments, [Mark(NOTES, "Descale it monthly")])


@case
def append(machine: Machine) -> Case:
    return _on_note(machine, "log", "A new entry", text="A new entry.")


@case
def correct(machine: Machine) -> Case:
    return _on_note(machine, "port", "It has moved", reason="It has moved.")


@case
def set_(machine: Machine) -> Case:
    return _on_note(machine, "shelf", "colour: green", key="colour", value="green")


@case
def recheck(machine: Machine) -> Case:
    return _on_note(machine, "router", "rechecked:")


@case
def recite(machine: Machine) -> Case:
    cited = "sources:\n  - id: leaflet\n    resource: https://example.org/leaflet\n"
    machine.path("boiler.md").write_text(f"---\n{cited}---\n# boiler\n\n{OWN_TEXT} boiler.\n")
    marks = [Mark("boiler.md", "example.org/leaflet", -1)]
    return Case({"note": "boiler.md", "source": "leaflet"}, marks, "boiler.md")


@case
def confirm(machine: Machine) -> Case:
    note = new_note(machine, "fuse")
    return Case({"target": note}, [Mark(note, "verified:")], note)


@case
def unconfirm(machine: Machine) -> Case:
    note = new_note(machine, "valve")
    machine.perform("confirm", {"target": note})
    return Case({"target": note}, [Mark(note, "verified:", -1)], note)


@case
def revise(machine: Machine) -> Case:
    note = new_note(machine, "summary")
    arguments = {"note": note, "text": "A better text.", "expect_sha": _sha256(machine, note)}
    return Case(arguments, [Mark(note, "A better text")], note, replaces=True)


@case
def restore(machine: Machine) -> Case:
    note = new_note(machine, "recipe", "With salt.\n")
    version = _sha256(machine, note)[:12]
    later = {"note": note, "text": f"{OWN_TEXT} the later recipe.", "expect_sha": version}
    machine.perform("revise", later)
    return Case({"note": note, "version": version}, [Mark(note, "With salt")], note, replaces=True)


@case
def redact(machine: Machine) -> Case:
    note = new_note(machine, "door", "The word is rhubarb-quince.\n")
    machine.perform("set", {"note": note, "key": "floor", "value": "first"})  # for a version
    arguments = {"note": note, "texts": ["rhubarb-quince"]}
    return Case(arguments, [Mark(note, "rhubarb-quince", -1)], note)


@case
def move(machine: Machine) -> Case:
    note = new_note(machine, "draft")
    machine.perform("append", {"note": note, "text": f"{OWN_TEXT} the draft's entry."})
    arguments = {"note": note, "destination": "filed/plan.md"}
    return Case(arguments, [Mark("filed/plan.md", "# draft"), Mark(note, "# draft", -1)], note)


@case
def move_notes(machine: Machine) -> Case:
    notes = [new_note(machine, "north"), new_note(machine, "south")]
    linking = new_note(machine, "map", "See [it](north.md) and [it](south.md).\n")
    arguments = {"notes": notes, "destinations": ["places", "places"], "update_links": True}
    marks = [Mark("places/*.md", "# (north|south)", 2), Mark(linking, r"\((north|south)", -2)]
    return Case(arguments, marks, linking)


@case
def propose_filing(machine: Machine) -> Case:
    machine.path("inbox").mkdir(exist_ok=True)
    earlier = new_note(machine, "inbox/sow")
    machine.perform("propose_filing", {"notes": [earlier], "folders": ["garden"]})
    arguments = {"notes": [new_note(machine, "inbox/receipt")], "folders": ["papers"]}
    return Case(arguments, [Mark(".radar/filing/*.json", '"papers"')])


def _muting(machine: Machine, name: str) -> Case:
    note = new_note(machine, name)
    return Case({"note": note}, [Mark(MUTED, note)])


@case
def mute(machine: Machine) -> Case:
    noisy = _muting(machine, "noisy")
    return Case(noisy.arguments, noisy.marks, rival=("mute", _muting(machine, "loud")))


@case
def unmute(machine: Machine) -> Case:
    quiet = _muting(machine, "quiet")
    machine.perform("mute", quiet.arguments)
    rival = ("mute", _muting(machine, "shrill"))
    return Case(quiet.arguments, [Mark(MUTED, "quiet.md", -1)], rival=rival)


@case
def capture(machine: Machine) -> Case:
    arguments = {"title": "A page", "text": "Tides follow the moon."}
    return Case(arguments, [Mark(NOTES, "Tides follow the moon")])


@case
def import_(machine: Machine) -> Case:
    arguments = {"host": "claude", "origin": "memory/bike.md", "project": "", "title": "Bike"}
    arguments |= {"text": "The chain needs oil.", "as_of": "2025-01-01"}
    return Case(arguments, [Mark(NOTES, "The chain needs oil")])


@case
def conflict(machine: Machine) -> Case:
    arguments = {"a": new_note(machine, "yes"), "b": new_note(machine, "no"), "reason": "At odds."}
    return Case(arguments, [Mark(REVIEW, "At odds")])


def _succession(machine: Machine, name: str) -> dict[str, str]:
    old = new_note(machine, f"old-{name}")
    return {"old": old, "by": new_note(machine, f"new-{name}"), "reason": f"A new {name}."}


@case
def supersede(machine: Machine) -> Case:
    return Case(_succession(machine, "lamp"), [Mark(REVIEW, "A new lamp")])


@case
def decide(machine: Machine) -> Case:
    item = machine.perform("supersede", _succession(machine, "desk"))
    marks = [Mark("old-desk.md", "A new desk"), Mark(REVIEW, '"accepted"')]
    return Case({"id": item["id"], "accept": True}, marks, "old-desk.md")


@case
def undo_decision(machine: Machine) -> Case:
    item = machine.perform("supersede", _succession(machine, "chair"))
    machine.perform("decide", {"id": item["id"], "accept": True})
    marks = [Mark("old-chair.md", "superseded_by", -1), Mark(REVIEW, '"reopened"')]
    return Case({"id": item["id"]}, marks, "old-chair.md")


def _card(machine: Machine, name: str) -> str:
    arguments = {"title": f"{OWN_TEXT} the card to {name}.", "finding": "some", "done_when": "soon"}
    return machine.perform("board_add", arguments)["id"]


@case
def board_add(machine: Machine) -> Case:
    _card(machine, "keep")
    arguments = {"title": "Order toner", "finding": "empty", "done_when": "delivered"}
    return Case(arguments, [Mark(BOARD, "Order toner")], BOARD)


@case
def board_claim(machine: Machine) -> Case:
    return Case({"id": _card(machine, "claim")}, [Mark(BOARD, "claimed-by")], BOARD)


@case
def board_release(machine: Machine) -> Case:
    card = _card(machine, "release")
    machine.perform("board_claim", {"id": card})
    return Case({"id": card, "take_over": True}, [Mark(BOARD, "claimed-by", -1)], BOARD)


@case
def board_note(machine: Machine) -> Case:
    arguments = {"id": _card(machine, "annotate"), "text": "Half way."}
    return Case(arguments, [Mark(BOARD, "Half way")], BOARD)


@case
def board_move(machine: Machine) -> Case:
    arguments = {"id": _card(machine, "move"), "lane": "done"}
    return Case(arguments, [Mark(BOARD, "(?s)## Done.*the card to move")], BOARD)


@case
def board_done(machine: Machine) -> Case:
    arguments = {"id": _card(machine, "finish"), "result": "It works."}
    return Case(arguments, [Mark(BOARD, "It works")], BOARD)


def _shown_card(machine: Machine, title: str) -> dict[str, str]:
    card = machine.perform("board_add", {"title": title, "finding": "some", "done_when": "soon"})
    return {"id": card["id"], "expect_version": card["version"]}


@case
def board_move_back(machine: Machine) -> Case:
    arguments = {**_shown_card(machine, "Dropped"), "lane": "doing", "box": "-"}
    return Case(arguments, [Mark(BOARD, r"\[-\] Dropped")], BOARD)


@case
def board_readdress(machine: Machine) -> Case:
    arguments = {**_shown_card(machine, "Misaddressed"), "machine": "cellar"}
    return Case(arguments, [Mark(BOARD, "#for/cellar")], BOARD)


@case
def board_withdraw(machine: Machine) -> Case:
    _card(machine, "leave")
    return Case(_shown_card(machine, "A mistake"), [Mark(BOARD, "A mistake", -1)], BOARD)


@case
def board_choose(machine: Machine) -> Case:
    return Case({"path": BOARD}, [Mark(marker.MARKER, f'board = "{BOARD}"')])


def _checkpoint(machine: Machine, name: str) -> str:
    arguments = {"project": PROJECT, "text": f"{OWN_TEXT} the checkpoint {name}."}
    return machine.perform("checkpoint", arguments)["id"]


@case
def checkpoint(machine: Machine) -> Case:
    _checkpoint(machine, "before")
    return Case({"project": PROJECT, "text": "Beds are dug."}, [Mark(ACTIVITY, "Beds are dug")])


@case
def confirm_statement(machine: Machine) -> Case:
    target = _checkpoint(machine, "to confirm")
    return Case({"target": target}, [Mark(ACTIVITY, rf'"confirmed": \[\s*"{target}@')])


@case
def unconfirm_statement(machine: Machine) -> Case:
    target = _checkpoint(machine, "to take back")
    machine.perform("confirm_statement", {"target": target})
    return Case({"target": target}, [Mark(ACTIVITY, rf'"taken_back": \[\s*"{target}@')])


@case
def ingest(machine: Machine) -> Case:
    _checkpoint(machine, "before the orders")
    orders = [{"id": "7", "status": "done", "title": "Water the beans"}]
    return Case({"project": "garden", "orders": orders}, [Mark(ACTIVITY, "Water the beans")])


@case
def publish(machine: Machine) -> Case:
    _checkpoint(machine, "before the sync")
    observed = {"garden": {"project": PROJECT, "known_commits": ["c0ffee00"]}}
    marks = [
        Mark(ACTIVITY, "c0ffee00"),
        Mark("reports/project-*.md", "Checkpoint .*before the sync"),
    ]
    return Case({"observed": observed}, marks)


@case
def janitor(machine: Machine) -> Case:
    note = new_note(machine, "untidy", "\n## Twice\n\n## Twice\n\nText.\n")
    return Case({}, [Mark(note, "## Twice", -1)], note)


@case
def machine_status(machine: Machine) -> Case:
    arguments = {"version": "0.0.1", "mode": "plain", "failed": ["example"]}
    return Case(arguments, [Mark(".radar/machines/*.json", '"example"')])


@case
def report(machine: Machine) -> Case:
    return Case({"hooks": {"days": []}}, [Mark("reports/status.html", 'name="generator"')])
