"""Every write by name. The command line, the MCP tools and the outbox all come through here."""

import contextlib
import importlib
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from radar_hooks.base.actor import Actor
from radar_hooks.base.errors import Refused
from radar_hooks.catalog import index
from radar_hooks.operations import applied, note_arguments
from radar_hooks.vault import marker
from radar_hooks.vault import writer as writing
from radar_hooks.vault.writer import Writer

Json = dict[str, Any]
# Each takes a Writer and its own arguments.
OPERATIONS = {
    "add": "notes.add.add",
    "append": "notes.add.append",
    "correct": "notes.add.correct",
    "set": "notes.edit.set_key",
    "revise": "notes.edit.revise",
    "restore": "notes.edit.restore",
    "move": "notes.move.move",
    "redact": "notes.redact.redact",
    "supersede": "review.proposals.supersede",
    "conflict": "review.proposals.conflict",
    "decide": "review.queue.decide",
    "recheck": "review.recheck.recheck",
    "confirm": "review.queue.confirm",
    "capture": "digest.work_list.capture",
    **{
        f"board_{verb}": f"board.actions.{verb}"
        for verb in ("add", "claim", "release", "move", "done")
    },
    "publish": "projects.publish.publish",
    "checkpoint": "projects.publish.checkpoint",
    "confirm_statement": "projects.publish.confirm",
    "ingest": "projects.publish.ingest",
    "janitor": "upkeep.janitor.run",
    "machine_status": "upkeep.machines.publish",
    "report": "upkeep.status_page.publish",
}
# The service cannot know a person, so these always go through the folder.
FOR_PEOPLE = ("redact", "decide", "confirm", "confirm_statement")
# A second run of these does no harm, so no record of the first is kept.
REPEATABLE = ("redact", "publish", "ingest", "janitor", "machine_status", "report")
# These add something. The others set a state, which a later request can set again.
ADDING = ("add", "append", "correct", "capture", "board_add", "checkpoint")
# These take free text, so their commands and tools offer --allow-secret.
WITH_TEXT = (*ADDING, "set", "revise", "supersede", "conflict", "board_done")


def screen(operation: str, given: Json, allow_secret: bool) -> None:
    """Refuse text that is too long or looks like a secret. A name that exists already adds none."""
    new = {
        name: value for name, value in given.items() if name not in note_arguments.EXISTING_NOTES
    }
    writing.screen(new, allow_secret=True)
    if allow_secret:
        return
    if operation in WITH_TEXT:
        writing.screen(new, allow_secret=False)
    elif operation in ("move", "ingest"):
        try:
            writing.screen(new, allow_secret=False)
        except Refused as error:
            raise Refused(error.message, "Word it differently.") from error


def function_of(operation: str) -> Callable[..., Json]:
    module, _, name = OPERATIONS[operation].rpartition(".")
    function: Callable[..., Json] = getattr(
        importlib.import_module(f"radar_hooks.{module}"), name
    ).function
    return function


def execute(request: Json) -> Json:
    writer = writer_for(request)
    answer = run(writer, request)
    index.catch_up(writer.vault, writer.touched)
    return answer


def writer_for(request: Json) -> Writer:
    return Writer(
        marker.reach(request["root"]), Actor(**request["actor"]), request["now"], request["id"]
    )


def run(writer: Writer, request: Json) -> Json:
    """The operation's result, and a receipt for each file that it wrote."""
    operation = request["operation"]
    result = _apply(writer, operation, request["arguments"])
    if operation == "redact":
        with contextlib.suppress(OSError):  # the next write tries again
            applied.tidy(writer.vault)
    return {
        "result": result,
        "receipts": [asdict(receipt) for receipt in writer.receipts],
        "touched": writer.touched,
    }


def _apply(writer: Writer, operation: str, given: Json) -> Json:
    def apply() -> Json:
        result = function_of(operation)(writer, **given)
        if writer.warnings:  # an operation with warnings of its own would drop these
            result["warnings"] = list(
                dict.fromkeys([*result.get("warnings", []), *writer.warnings])
            )
        return result

    if operation in REPEATABLE:
        return apply()
    return applied.once(writer, operation, given, apply)


def catch_up(root: str, paths: list[str]) -> None:
    index.catch_up(marker.reach(root), paths)
