"""Bring the hosts' memory files on this machine into the vault, or say what that would bring."""

from typing import TypedDict

from radar_hooks import hosts
from radar_hooks.base import actor
from radar_hooks.base.actor import Actor
from radar_hooks.base.errors import Refused
from radar_hooks.base.records import Config
from radar_hooks.digest import import_memory, memories
from radar_hooks.digest.memories import Memory, Problem
from radar_hooks.operations.caller import Caller
from radar_hooks.operations.target import Target


class Item(TypedDict):
    host: str
    origin: str
    project: str
    title: str
    text: str  # only what the vault lacked
    new: bool  # it makes a note, and is not appended to one
    path: str  # empty for a note that is not written yet


class Report(TypedDict):
    written: bool
    items: list[Item]
    unchanged: int
    problems: list[Problem]
    warnings: list[str]


def run(config: Config, write: bool) -> Report:
    target = Target.from_config(config)
    machine = actor.label(config["machine"])
    found = memories.find()
    report = Report(written=write, items=[], unchanged=0, problems=found.problems, warnings=[])
    changes = target.look(import_memory.changes, machine, found.memories)
    for memory, change in zip(found.memories, changes, strict=True):
        item = _item(memory, change)
        adds_text = bool(change["text"])
        if write and (adds_text or not change["recorded"]):
            caller = Caller(target, _author(memory, machine))
            try:
                result = caller.perform(import_memory.import_memory, **memory)
            except Refused as error:
                report["problems"].append({"origin": memory["origin"], "cause": error.message})
                continue
            item["path"] = result["path"]
            adds_text = result["changed"]
            report["warnings"] += result.get("warnings", [])
        if adds_text:
            report["items"].append(item)
        else:
            report["unchanged"] += 1
    return report


def _author(memory: Memory, machine: str) -> Actor:
    """An agent wrote the text, whoever runs the import."""
    host = hosts.load(memory["host"])
    return Actor(host.wire.actor_name or host.name, machine)


def _item(memory: Memory, change: import_memory.Change) -> Item:
    return {
        "host": memory["host"],
        "origin": memory["origin"],
        "project": memory["project"],
        "title": memory["title"],
        "text": change["text"],
        "new": not change["note"],
        "path": change["note"],
    }
