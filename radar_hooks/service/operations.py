"""Every write by name. The command line, the MCP tools and the outbox all come through here."""

import importlib
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from radar_hooks.base.actor import Actor
from radar_hooks.knowledge import finding
from radar_hooks.vault import marker
from radar_hooks.vault.writer import Writer

Json = dict[str, Any]
# Each takes a Writer and its own arguments.
OPERATIONS = {
    "add": "knowledge.writing.add",
    "append": "knowledge.writing.append",
    "correct": "knowledge.writing.correct",
    "set": "knowledge.editing.set_key",
    "revise": "knowledge.editing.revise",
    "restore": "knowledge.editing.restore",
    "move": "knowledge.moving.move",
    "redact": "knowledge.redaction.redact",
    "supersede": "knowledge.review.supersede",
    "conflict": "knowledge.review.conflict",
    "decide": "knowledge.queue.decide",
    "recheck": "knowledge.checking.recheck",
    "confirm": "knowledge.queue.confirm",
    "capture": "knowledge.digest.capture",
    **{f"board_{verb}": f"board.actions.{verb}" for verb in ("add", "claim", "release", "move", "done")},
    "publish": "continuity.publishing.publish",
    "checkpoint": "continuity.publishing.checkpoint",
    "confirm_statement": "continuity.publishing.confirm",
    "ingest": "continuity.publishing.ingest",
    "janitor": "service.janitor.run",
    "machine_status": "doctor.machines.publish",
    "report": "service.report.publish",
}
# The service cannot know a person, so these always go through the folder.
FOR_PEOPLE = ("redact", "decide", "confirm", "confirm_statement")


def function_of(operation: str) -> Callable[..., Json]:
    module, _, name = OPERATIONS[operation].rpartition(".")
    function: Callable[..., Json] = getattr(importlib.import_module(f"radar_hooks.{module}"), name)
    return function


def execute(request: Json) -> Json:
    writer = writer_for(request)
    answer = run(writer, request)
    finding.catch_up(writer.vault, writer.touched)
    return answer


def writer_for(request: Json) -> Writer:
    return Writer(marker.reach(request["root"]), Actor(**request["actor"]), request["now"], request["id"])


def run(writer: Writer, request: Json) -> Json:
    """The operation's result, and a receipt for each file that it wrote."""
    result = function_of(request["operation"])(writer, **request["arguments"])
    return {"result": result, "receipts": [asdict(receipt) for receipt in writer.receipts], "touched": writer.touched}


def catch_up(root: str, paths: list[str]) -> None:
    finding.catch_up(marker.reach(root), paths)
