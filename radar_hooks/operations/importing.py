"""Bring the hosts' memory files on this machine into the vault, or say what that would bring."""

from typing import TypedDict

from radar_hooks import hosts
from radar_hooks.core import actor, text
from radar_hooks.core.actor import Actor
from radar_hooks.core.errors import Refused
from radar_hooks.knowledge.capture import import_memory, memories, redacted
from radar_hooks.knowledge.capture.memories import Memory, Problem
from radar_hooks.knowledge.notes.past.eraser import Eraser
from radar_hooks.operations.perform import perform
from radar_hooks.vault import migrating
from radar_hooks.vault.context import Context


class Item(TypedDict):
    host: str
    origin: str
    project: str
    title: str
    text: str  # only what the vault lacked
    taken_back: list[str]  # what the note is told of the lines that the file has dropped
    new: bool  # it makes a note, and is not appended to one
    path: str  # empty for a note that is not written yet


class Report(TypedDict):
    written: bool
    items: list[Item]
    unchanged: int
    problems: list[Problem]
    warnings: list[str]


def run(context: Context, write: bool) -> Report:
    context = context.but(actor=None)  # what it brings is agents' text, whoever runs it
    machine = actor.label(context.machine)
    if write:
        context.look(_migrate)  # the plans rest on the records, and come before any write
    earlier = context.look(import_memory.imported, machine, list(hosts.NAMES))
    roots = {context.installed_root, *(vault.root for vault in context.vaults())}
    found = memories.find(*filter(None, roots))
    gone = [memory for memory in earlier if memories.is_taken_back(memory["origin"], found)]
    report = Report(written=write, items=[], unchanged=0, problems=found.problems, warnings=[])
    if found.in_vault:
        files = text.count(len(found.in_vault), "memory file")
        report["warnings"].append(f"left {files} alone inside the vault: {found.in_vault[0]}")
    plans = context.look(import_memory.plans, machine, found.memories, gone)
    # A secret that was redacted from one note must not arrive by another file either.
    from_notes = {secret for plan in plans for secret in plan["redacted"]}
    for plan in plans:
        memory = plan["memory"]
        if plan["withheld"]:
            report["warnings"].append(f"left {memory['origin']} alone: `ignore` covers its note")
            continue
        change = plan["change"]
        plan["redacted"] = _secrets_in(plan, from_notes)
        item = _item(plan)
        adds_text = bool(change["text"] or change["taken_back"])
        if write and (adds_text or not change["recorded"]):
            author = context.but(actor=_author(memory, machine))
            try:
                result = perform(
                    author,
                    import_memory.import_memory,
                    **memory,
                    links=plan["links"],
                    redacted=plan["redacted"],
                )
            except Refused as error:
                report["problems"].append({"origin": memory["origin"], "cause": error.message})
                continue
            item["path"] = result["path"]
            adds_text = result["changed"]
            report["warnings"] += result.get("warnings", [])
        if adds_text:
            report["items"].append(item)
        elif memory["text"]:
            report["unchanged"] += 1
    return report


def _migrate(context: Context) -> None:
    migrating.migrate(context.vault)


def _author(memory: Memory, machine: str) -> Actor:
    """An agent wrote the text, whoever runs the import."""
    host = hosts.load(memory["host"])
    return Actor(host.wire.actor_name or host.name, machine)


def _secrets_in(plan: import_memory.Plan, from_notes: set[str]) -> list[str]:
    memory = plan["memory"]
    if not plan["change"]["text"]:
        return []
    held = {secret for secret in from_notes if secret in memory["title"] + memory["text"]}
    return sorted(held | redacted.remembered_in(memory))


def _item(plan: import_memory.Plan) -> Item:
    memory = plan["memory"]
    change = plan["change"]
    eraser = Eraser(plan["redacted"])
    return {
        "host": memory["host"],
        "origin": memory["origin"],
        "project": memory["project"],
        "title": eraser.text(memory["title"]),
        "text": eraser.text(change["text"]),
        "taken_back": change["taken_back"],
        "new": not change["note"],
        "path": change["note"],
    }
