"""Read what was run in the old conversations of Qwen Code."""

from collections.abc import Iterator
from pathlib import Path

from radar_hooks.core.fastjson import Json
from radar_hooks.hosts.past import Edited, Ran, Said, Step, children
from radar_hooks.hosts.qwen import folders, shell_report
from radar_hooks.hosts.qwen.transcript import parts_of, turn_of
from radar_hooks.hosts.transcript import object_field, records, text_field

_EDITORS = ("edit", "write_file")


def transcripts(folder: Path) -> Iterator[Path]:
    for project in children(folders.runtime(folder) / "projects"):
        yield from (path for path in children(project / "chats") if path.suffix == ".jsonl")


def steps(path: str) -> Iterator[Step]:
    calls: dict[str, Json] = {}
    for record in records(path, None, containing=(b'"assistant"', b'"tool_result"')):
        turn = turn_of(record)
        if turn and turn.role == "assistant":
            yield Said(turn.text)
        for part in parts_of(record):
            call = object_field(part, "functionCall")
            result = object_field(part, "functionResponse")
            if call:
                calls[text_field(call, "id")] = call
            elif result:
                step = _step(calls.pop(text_field(result, "id"), {}), result, record)
                if step:
                    yield step


def _step(call: Json, result: Json, record: Json) -> Step | None:
    given = object_field(call, "args")
    response = object_field(result, "response")
    if call.get("name") in _EDITORS and "error" not in response:
        return Edited(text_field(given, "file_path"))
    if call.get("name") != "run_shell_command":
        return None
    command = text_field(given, "command")
    report = text_field(response, "error") or text_field(response, "output")
    ending, output = shell_report.read(report, command)
    if ending == "unknown":
        return None
    # Some providers number their calls anew in each conversation, so the record's id tells a copy.
    identity = f"{text_field(record, 'uuid')} {text_field(call, 'id')}"
    return Ran(identity, command, output, ending == "failed", text_field(record, "timestamp"))
