"""Read what was run in the old conversations of Copilot CLI."""

from collections.abc import Iterator
from pathlib import Path

from radar_hooks.core.fastjson import Json
from radar_hooks.hosts.copilot.transcript import SHELL_TOOLS
from radar_hooks.hosts.copilot.wire import SESSIONS, TRANSCRIPT
from radar_hooks.hosts.past import Edited, Ran, Said, Step, children
from radar_hooks.hosts.transcript import (
    object_field,
    objects_field,
    records,
    spoken_text,
    text_field,
)

_WANTED = (b'"assistant.message"', b'"tool.execution_start"', b'"tool.execution_complete"')


def transcripts(folder: Path) -> Iterator[Path]:
    for session in children(folder / SESSIONS):
        if (session / TRANSCRIPT).is_file():
            yield session / TRANSCRIPT


def steps(path: str) -> Iterator[Step]:
    commands: dict[str, str] = {}
    for record in records(path, None, containing=_WANTED):
        kind = record.get("type")
        data = object_field(record, "data")
        call = text_field(data, "toolCallId")
        if kind == "assistant.message":
            yield Said(spoken_text(data.get("content")))
        elif kind == "tool.execution_start" and data.get("toolName") in SHELL_TOOLS:
            commands[call] = text_field(object_field(data, "arguments"), "command")
        elif kind == "tool.execution_complete":
            command = commands.pop(call, "")
            exit_code = object_field(data, "shellExecution").get("exitCode")
            if command and isinstance(exit_code, int):
                at = text_field(record, "timestamp")
                yield Ran(text_field(record, "id"), command, _output(data), exit_code != 0, at)
            elif data.get("success"):
                for edit in objects_field(data, "fileEdits"):
                    yield Edited(text_field(edit, "path"))


def _output(data: Json) -> str:
    """The command's output is followed by a line in angle brackets, and then by hooks' text."""
    result = text_field(object_field(data, "result"), "content")
    return result.rsplit("<shellId:", maxsplit=1)[0].rstrip()
