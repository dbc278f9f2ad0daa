"""Read what was run in the old conversations of Pi."""

import os
from collections.abc import Iterator
from pathlib import Path

from radar_hooks.core.fastjson import Json
from radar_hooks.core.store import local
from radar_hooks.hosts.past import Edited, Ran, Said, Step, children
from radar_hooks.hosts.pi.wire import WIRE, command_result, file_path
from radar_hooks.hosts.transcript import object_field, objects_field, records, text_field


def transcripts(folder: Path) -> Iterator[Path]:
    for project in dict.fromkeys([*children(folder / "sessions"), *_chosen_folders(folder)]):
        yield from (path for path in children(project) if path.suffix == ".jsonl")


def _chosen_folders(folder: Path) -> list[Path]:
    """A relative one is another folder for each project, so it cannot be found from here."""
    settings = local.read_json(str(folder / "settings.json"))
    given = [os.environ.get("PI_CODING_AGENT_SESSION_DIR", ""), text_field(settings, "sessionDir")]
    paths = [Path(os.path.expanduser(path)) for path in given]
    return [path for path in paths if path.is_absolute()]


def steps(path: str) -> Iterator[Step]:
    arguments: dict[str, Json] = {}
    for record in records(path, None, containing=(b'"assistant"', b'"toolResult"')):
        message = object_field(record, "message")
        if message.get("role") == "toolResult":
            step = _step(record, arguments.pop(text_field(message, "toolCallId"), {}))
            if step:
                yield step
        elif message.get("role") == "assistant":
            for block in objects_field(message, "content"):
                if block.get("type") == "text":
                    yield Said(text_field(block, "text"))
                elif block.get("type") == "toolCall":
                    arguments[text_field(block, "id")] = object_field(block, "arguments")


def _step(record: Json, given: Json) -> Step | None:
    result = object_field(record, "message")
    tool = result.get("toolName")
    if tool in WIRE.write_tools and not result.get("isError"):
        return Edited(file_path(text_field(given, "path")))
    if tool not in WIRE.shell_tools:
        return None
    ending, output = command_result(result)
    if ending == "unknown":
        return None
    at = text_field(record, "timestamp")
    # A fork copies the records with their ids, which are short and unique only in one file.
    identity = f"{text_field(record, 'id')} {at}"
    return Ran(identity, text_field(given, "command"), output, ending == "failed", at)
