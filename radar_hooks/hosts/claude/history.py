"""Read what was run in the old conversations of Claude Code."""

from collections.abc import Iterator
from pathlib import Path

from radar_hooks.core.fastjson import Json
from radar_hooks.hosts.past import Edited, Ran, Said, Step, children
from radar_hooks.hosts.transcript import object_field, objects_field, records, text_field

_SHELLS = ("Bash", "PowerShell")
_EDITORS = ("Edit", "MultiEdit", "Write")
_EXIT = "Exit code "


def transcripts(folder: Path) -> Iterator[Path]:
    for project in children(folder / "projects"):
        yield from (path for path in children(project) if path.suffix == ".jsonl")


def steps(path: str) -> Iterator[Step]:
    calls: dict[str, Json] = {}
    for record in records(path, None, containing=(b'"assistant"', b'"tool_result"')):
        for block in objects_field(object_field(record, "message"), "content"):
            kind = block.get("type")
            if kind == "text" and record.get("type") == "assistant":
                yield Said(text_field(block, "text"))
            elif kind == "tool_use":
                calls[text_field(block, "id")] = block
            elif kind == "tool_result":
                call = calls.pop(text_field(block, "tool_use_id"), {})
                step = _step(call, block, text_field(record, "timestamp"))
                if step:
                    yield step


def _step(call: Json, result: Json, at: str) -> Step | None:
    given = object_field(call, "input")
    failed = bool(result.get("is_error"))
    if call.get("name") in _EDITORS and not failed:
        return Edited(text_field(given, "file_path"))
    if call.get("name") not in _SHELLS:
        return None
    parts = [text_field(part, "text") for part in objects_field(result, "content")]
    output = text_field(result, "content") or "\n".join(parts)
    if failed:
        if not output.removeprefix("Error: ").startswith(_EXIT):  # it was not allowed to run
            return None
        output = output.partition("\n")[2]
    return Ran(text_field(call, "id"), text_field(given, "command"), output, failed, at)
